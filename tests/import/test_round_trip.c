// Seeded properties: an imported song plays the file's notes, and no damage gets past the reader.
#include "files.h"

#include "base/random.h"
#include "base/ticks.h"
#include "core/cases.h"

#include <stdlib.h>
#include <string.h>

enum {
    NOTE_COUNT = 120,
    SEEDS = 150,
    MUTANTS = 1500,
};

typedef struct Onset {
    int channel;
    int key;
    Tick tick;
    int velocity;
    Tick length;
} Onset;

static File file;
static FileNote notes[NOTE_COUNT];

static int draw(uint64_t *state, int bound)
{
    *state = wend_hash(*state, 1);
    return (int)wend_random_below(*state, (uint32_t)bound);
}

static bool is_double(const FileNote *note)
{
    for (const FileNote *other = notes; other < note; other++) {
        if (other->start == note->start && other->key == note->key &&
            other->channel == note->channel) {
            return true;
        }
    }
    return false;
}

// Chords, tuplets and overlaps on three channels, over a few bars or many. With `played`, a note
// may be at any tick.
static void compose(uint64_t state, int division, bool played)
{
    static const int divisions[] = {1, 2, 4, 3, 8, 6};
    static const int channels[] = {0, 0, 3, 9};
    const int beats = 8 << draw(&state, 6);
    const int variety = 1 + draw(&state, COUNT_OF(divisions));
    for (FileNote *note = notes; note < notes + NOTE_COUNT; note += !is_double(note)) {
        const int parts = played ? division : divisions[draw(&state, variety)];
        note->start = draw(&state, beats) * division;
        note->start += draw(&state, parts) * division / parts;
        note->start = note > notes && draw(&state, 4) == 0 ? note[-1].start : note->start;
        const int longest = division << draw(&state, 4);
        note->length = 1 + draw(&state, longest);
        note->channel = channels[draw(&state, 4)];
        note->key = 30 + draw(&state, 60);
        note->velocity = 1 + draw(&state, 127);
    }
}

static int compare_onsets(const void *a, const void *b)
{
    const Onset *first = a;
    const Onset *second = b;
    const Tick order = first->channel != second->channel ? first->channel - second->channel
                       : first->key != second->key       ? first->key - second->key
                                                         : first->tick - second->tick;
    return (order > 0) - (order < 0);
}

// A note that shares its key with another may have been cut short, and most drums have no length.
static bool has_same_length(const Onset *written, size_t i, const Onset *played)
{
    const bool is_alone = (i == 0 || written[i - 1].key != written[i].key) &&
                          (i + 1 == NOTE_COUNT || written[i + 1].key != written[i].key);
    const bool one_shot = played->channel == 10 && played->key != 72 && played->key != 88;
    return !is_alone || one_shot || strstr(import_messages(), "ends of notes") ||
           llabs(played->length - written[i].length) <= MAX(BEAT / 96, written[i].length / 50);
}

static void expect_same_notes(const char *song, int division)
{
    ck_assert_msg(song, "refused: %s", import_messages());
    Onset written[NOTE_COUNT];
    Onset played[NOTE_COUNT];
    Tick last = 0;
    for (size_t i = 0; i < NOTE_COUNT; i++) {
        written[i] = (Onset){notes[i].channel + 1, notes[i].key, notes[i].start * BEAT / division,
                             notes[i].velocity, notes[i].length * BEAT / division};
        last = MAX(last, written[i].tick);
    }
    Take take = perform(song, "", (double)(last + 1) / BEAT);
    size_t count = 0;
    for (const WendEvent *event = take.events; event < take.events + take.count; event++) {
        if (event->type == WEND_EVENT_NOTE && count++ < NOTE_COUNT) {
            played[count - 1] = (Onset){event->note.channel, event->note.key, event->tick,
                                        event->note.velocity, llround(event->note.beats * BEAT)};
        }
    }
    take_free(&take);
    ck_assert_uint_eq(count, NOTE_COUNT);
    qsort(written, NOTE_COUNT, sizeof(Onset), compare_onsets);
    qsort(played, NOTE_COUNT, sizeof(Onset), compare_onsets);
    for (size_t i = 0; i < NOTE_COUNT; i++) {
        if (compare_onsets(&played[i], &written[i]) != 0) {
            ck_abort_msg("key %d at tick %ld became key %d at %ld in:\n%.2500s", written[i].key,
                         (long)written[i].tick, played[i].key, (long)played[i].tick, song);
        }
        if (played[i].velocity != written[i].velocity || !has_same_length(written, i, &played[i])) {
            ck_abort_msg("key %d at tick %ld has another velocity or length in:\n%.2500s",
                         written[i].key, (long)written[i].tick, song);
        }
    }
}

START_TEST(the_song_plays_the_same_notes_on_the_same_ticks)
{
    static const int divisions[] = {480, 96, 960, 120, 192};
    static const char *const scales[] = {NULL, NULL, "F# minor pentatonic", "Bb 0 7 14"};
    static const char *const meters[] = {"", "00 FF 58 02 03 02", "00 FF 58 02 07 03",
                                         "00 FF 58 02 25 05"};
    for (int seed = 0; seed < SEEDS; seed++) {
        const int division = divisions[seed % 5];
        compose((uint64_t)seed, division, seed % 3 == 0);
        file_of_notes(&file, division, meters[seed / 4 % 4], notes, NOTE_COUNT);
        if (seed % 2) {
            file_add(&file, "'MTrk' {8B20 FF 58 02 0502 9E00 FF 58 02 0303 8740 FF 51 03 050000 "
                            "F800 FF 58 02 0402}");
        }
        expect_same_notes(imported(&file, scales[seed % 4], NULL), division);
    }
}
END_TEST

// 3/4 at 120, then from beat 6 7/8 at 60 with a change halfway through its second bar, a bar that
// the next meter cuts to an eighth, and 2/4.
START_TEST(changes_of_tempo_and_meter_keep_every_bar_line)
{
    file.length = 0;
    file_add(&file,
             "'MThd' {0001 0002 0004} 'MTrk' {00 FF 58 02 0302 18 FF 58 02 0703 "
             "00 FF 06 08 'Verse 2!' 00 FF 51 03 0F4240 15 FF 51 03 07A120 09 FF 58 02 0202}"
             "'MTrk' {00 90 3C 60 02 3C 00 12 3E 60 08 3E 00 18 40 60 02 40 00 00 41 60 10 41 00}");
    const char *song = imported(&file, "C major", NULL);
    ck_assert_msg(song, "refused: %s", import_messages());
    Take take = perform(song, "", 17.5);
    ck_assert_str_eq(take_show(&take, "note {beat}:{name}@{seconds}"),
                     "0:C4@0 5:D4@2.5 13:E4@9.125 13.5:F4@9.375");
    ck_assert_str_eq(take_show(&take, "section {beat}:{name}"), "0:A 6:verse_2_bar3 13:B 13.5:C");
    take_free(&take);
}
END_TEST

START_TEST(a_damaged_file_gives_a_song_that_loads_or_a_reason)
{
    size_t refused = 0;
    for (uint64_t seed = 0, state = 0; seed < MUTANTS; seed++) {
        compose(seed, 96, false);
        file_of_notes(&file, 96, "00 FF 03 03 'abc' 00 FF 51 03 07A120 00 FF 58 02 04 02 00 C0 05",
                      notes, 6);
        const int place = draw(&state, (int)file.length);
        file.bytes[place] = (uint8_t)draw(&state, 256);
        file.length -= seed % 8 == 0 ? (size_t)draw(&state, (int)file.length) : 0;
        if (!imported(&file, NULL, seed % 2 ? "1/12" : NULL)) {
            refused++;
            ck_assert_msg(*import_messages() && !strstr(import_messages(), "made a song"), "%s",
                          import_messages());
        }
    }
    ck_assert(refused > MUTANTS / 10 && refused < MUTANTS * 9 / 10);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("round trip", the_song_plays_the_same_notes_on_the_same_ticks,
                    changes_of_tempo_and_meter_keep_every_bar_line,
                    a_damaged_file_gives_a_song_that_loads_or_a_reason);
}
