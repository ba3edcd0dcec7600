#include "import/voices.h"

#include "import/names.h"
#include "midi/message.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_CHORD = 32,
    MAX_VOICES = 6, // past this, a note cuts another short rather than take a track of its own
    NAME_SIZE = 160,
};

typedef struct ImportPart {
    PlayedNote *notes;
    size_t count;
    const char *name;
    int32_t volume;
} ImportPart;

typedef struct VoiceSet {
    ImportChord *latest[WEND_MAX_TRACKS];
    int32_t count;
    int32_t limit;
} VoiceSet;

static void refuse_tracks(ImportState *state)
{
    wend_import_report(state, WEND_ERROR_INPUT,
                       "its instruments and voices need more than a song's %d tracks",
                       WEND_MAX_TRACKS);
}

static bool is_taken(const ImportState *state, const char *name)
{
    for (int32_t i = 0; i < state->voice_count; i++) {
        if (strcmp(state->voices[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void add_voice(ImportState *state, const char *name, ImportVoice voice)
{
    char *unique = PARSER_NEW(&state->parser, char, NAME_SIZE);
    if (!unique || state->voice_count == WEND_MAX_TRACKS) {
        refuse_tracks(state);
        return;
    }
    snprintf(unique, NAME_SIZE, "%s", name);
    for (int32_t number = 2; is_taken(state, unique); number++) {
        snprintf(unique, NAME_SIZE, "%s %d", name, number);
    }
    voice.name = unique;
    state->voices[state->voice_count++] = voice;
}

static int compare_by_end(const void *a, const void *b)
{
    const PlayedNote *first = a;
    const PlayedNote *second = b;
    return first->start != second->start ? wend_compare(first->start, second->start)
           : first->end != second->end   ? wend_compare(first->end, second->end)
                                         : wend_compare(first->key, second->key);
}

static int compare_by_key(const void *a, const void *b)
{
    const PlayedNote *first = a;
    const PlayedNote *second = b;
    return first->key != second->key ? wend_compare(first->key, second->key)
                                     : wend_compare(first->start, second->start);
}

static ImportChord chord_of(PlayedNote *notes, int32_t count)
{
    ImportChord chord = {notes->start, notes[count / 2].end, notes, count, 0, 0};
    qsort(notes, (size_t)count, sizeof *notes, compare_by_key);
    for (int32_t i = 0; i < count; i++) {
        chord.velocity += notes[i].velocity;
    }
    chord.velocity = (chord.velocity + count / 2) / count;
    return chord;
}

// Notes that start together are a chord if they are about as long. With room for few voices, they
// are one however long they are.
static size_t gather_chords(const ImportPart *part, int32_t most_voices, ImportChord *chords)
{
    qsort(part->notes, part->count, sizeof(PlayedNote), compare_by_end);
    const PlayedNote *end = part->notes + part->count;
    size_t count = 0;
    int32_t together = 0;
    for (PlayedNote *first = part->notes, *next = first; first < end; first = next) {
        together = count > 0 && chords[count - 1].start == first->start ? together + 1 : 1;
        const Tick latest =
            together >= most_voices ? NEVER : first->end + (first->end - first->start) / 3;
        do {
            next++;
        } while (next < end && next - first < MAX_CHORD && next->start == first->start &&
                 next->end <= latest);
        chords[count++] = chord_of(first, (int32_t)(next - first));
    }
    return count;
}

// How bad it would be for `next` to follow `last` in one voice; NEVER if it cannot.
static Tick cost_of_following(const ImportChord *last, const ImportChord *next, bool may_cut)
{
    const Tick overlap = last->end - next->start;
    const bool legato = overlap <= MIN((last->end - last->start) / 4, BEAT / 4);
    if (next->start - last->start < SHORTEST_IMPORTED || !(legato || may_cut)) {
        return NEVER;
    }
    const Tick leap = abs(next->notes[next->count - 1].key - last->notes[last->count - 1].key);
    // A tune that an overlap has pushed into a later voice should return to the first.
    const Tick difference = leap + 2 * (Tick)abs(next->count - last->count) + 3 * (Tick)last->voice;
    return legato ? difference : BEAT + overlap;
}

static void assign_voice(ImportState *state, VoiceSet *voices, ImportChord *chord)
{
    Tick least = NEVER;
    chord->voice = voices->count;
    for (int32_t voice = 0; voice < voices->count; voice++) {
        const Tick cost =
            cost_of_following(voices->latest[voice], chord, voices->count >= voices->limit);
        chord->voice = cost < least ? voice : chord->voice;
        least = MIN(least, cost);
    }
    if (least != NEVER) {
        ImportChord *last = voices->latest[chord->voice];
        state->losses[LOSS_LENGTH] += least >= BEAT ? (size_t)last->count : 0;
        last->end = MIN(last->end, chord->start);
    } else if (voices->count++ == WEND_MAX_TRACKS) {
        refuse_tracks(state);
        return;
    }
    voices->latest[chord->voice] = chord;
}

static int compare_by_voice(const void *a, const void *b)
{
    const ImportChord *first = a;
    const ImportChord *second = b;
    return first->voice != second->voice ? wend_compare(first->voice, second->voice)
                                         : wend_compare(first->start, second->start);
}

// The busiest voice comes first, and gets the part's own name.
static void add_voices(ImportState *state, const ImportPart *part, ImportChord *chords,
                       size_t count)
{
    ImportVoice voices[WEND_MAX_TRACKS];
    int32_t voice_count = 0;
    qsort(chords, count, sizeof *chords, compare_by_voice);
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && chords[next].voice == chords[first].voice) {
            next++;
        }
        int32_t place = voice_count++;
        for (; place > 0 && voices[place - 1].count < next - first; place--) {
            voices[place] = voices[place - 1];
        }
        voices[place] =
            (ImportVoice){.chords = &chords[first], .count = next - first, .volume = part->volume};
    }
    for (int32_t i = 0; i < voice_count; i++) {
        add_voice(state, part->name, voices[i]);
    }
}

static void split_part(ImportState *state, const ImportPart *part, int32_t most_voices,
                       ImportChord *chords)
{
    const size_t count = gather_chords(part, most_voices, chords);
    VoiceSet voices = {.limit = most_voices};
    for (size_t i = 0; i < count && state->parser.status == WEND_OK; i++) {
        assign_voice(state, &voices, &chords[i]);
    }
    if (state->parser.status == WEND_OK) {
        add_voices(state, part, chords, count);
    }
}

// The longest slot, up to a sixteenth, that every hit and bar line falls on; 0 if that is too short
// to read.
static Tick hit_rate(const ImportState *state, const ImportPart *part)
{
    Tick rate = BEAT;
    for (size_t i = 0; i < part->count; i++) {
        rate = wend_gcd(rate, part->notes[i].start);
    }
    for (int32_t bar = 1; bar <= state->bar_count; bar++) {
        rate = wend_gcd(rate, state->bars[bar].start);
    }
    return rate % (BEAT / 4) == 0 ? BEAT / 4 : rate >= BEAT / 12 ? rate : 0;
}

// Drums that are too loose for hits become steps, with a track for each drum.
static void split_drums(ImportState *state, const ImportPart *part, ImportChord *chords)
{
    const Tick rate = hit_rate(state, part);
    if (rate != 0) {
        for (size_t i = 0; i < part->count; i++) {
            chords[i] = chord_of(&part->notes[i], 1);
        }
        add_voice(state, part->name, (ImportVoice){NULL, chords, part->count, part->volume, rate});
        return;
    }
    qsort(part->notes, part->count, sizeof(PlayedNote), compare_by_key);
    for (size_t first = 0, next = 0; first < part->count; first = next) {
        while (next < part->count && part->notes[next].key == part->notes[first].key) {
            next++;
        }
        const char *name = wend_import_drum_name(part->notes[first].key);
        const ImportPart drum = {&part->notes[first], next - first, name ? name : part->name,
                                 part->volume};
        split_part(state, &drum, 1, &chords[first]);
    }
}

static ImportPart part_at(ImportState *state, PlayedNote *first)
{
    ImportPart part = {first, 0, wend_import_name(state, state->track_names[first->track]), 0};
    while (first + part.count < state->notes + state->note_count &&
           wend_part_of(first + part.count) == wend_part_of(first)) {
        const int32_t volume = (int32_t)first[part.count++].volume;
        part.volume = MAX(part.volume, volume == UNSET ? MIDI_DEFAULT_VOLUME : volume);
    }
    if (*part.name == '\0') {
        part.name = wend_is_drum(first)       ? "drums"
                    : first->program == UNSET ? "melody"
                                              : wend_instrument_name(first->program + 1)->name;
    }
    return part;
}

void wend_import_voices(ImportState *state)
{
    int32_t part_count = 1;
    for (size_t i = 1; i < state->note_count; i++) {
        part_count += wend_part_of(&state->notes[i]) != wend_part_of(&state->notes[i - 1]);
    }
    const int32_t most_voices = CLAMP(WEND_MAX_TRACKS / part_count, 1, MAX_VOICES);
    ImportChord *chords = PARSER_NEW(&state->parser, ImportChord, state->note_count);
    for (size_t first = 0; first < state->note_count && state->parser.status == WEND_OK;) {
        const ImportPart part = part_at(state, &state->notes[first]);
        if (wend_is_drum(part.notes)) {
            split_drums(state, &part, &chords[first]);
        } else {
            split_part(state, &part, most_voices, &chords[first]);
        }
        first += part.count;
    }
}
