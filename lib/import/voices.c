#include "import/voices.h"

#include "import/names.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_VOICES = 4, // past this, notes overlap by their g marks rather than take another track
    NAME_SIZE = 160,
};

typedef struct ImportPart {
    PlayedNote *notes;
    size_t count;
    const char *name;
} ImportPart;

typedef struct VoiceSet {
    ImportChord *latest[WEND_MAX_TRACKS];
    int32_t count;
    int32_t limit;
    Tick leeway; // by which notes of one voice may overlap, or those of a chord differ in length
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

static int compare_by_key(const void *a, const void *b)
{
    const PlayedNote *first = a;
    const PlayedNote *second = b;
    return first->key != second->key ? wend_compare(first->key, second->key)
                                     : wend_compare(first->order, second->order);
}

static int compare_by_end(const void *a, const void *b)
{
    const PlayedNote *first = a;
    const PlayedNote *second = b;
    const int by_end =
        first->drum ? 0 : wend_compare(wend_written_end(first), wend_written_end(second));
    return first->slot != second->slot ? wend_compare(first->slot, second->slot)
           : by_end                    ? by_end
                                       : compare_by_key(a, b);
}

// Notes in one slot are a chord if they are about as long. With room for few voices, they are one
// however long they are. Each hit of a drum stands alone.
static size_t gather_chords(const ImportPart *part, const VoiceSet *voices, ImportChord *chords)
{
    qsort(part->notes, part->count, sizeof(PlayedNote), compare_by_end);
    const PlayedNote *end = part->notes + part->count;
    size_t count = 0;
    int32_t together = 0;
    for (PlayedNote *first = part->notes, *next = first; first < end; first = next) {
        together = count > 0 && chords[count - 1].start == first->slot ? together + 1 : 1;
        const Tick leeway =
            voices->leeway ? MAX(voices->leeway, (first->end - first->start) / 3) : 0;
        const Tick latest = together >= voices->limit ? NEVER : wend_written_end(first) + leeway;
        do {
            next++;
        } while (next < end && next - first < MAX_IMPORT_CHORD && next->slot == first->slot &&
                 wend_written_end(next) <= latest && !first->drum);
        chords[count++] = (ImportChord){.start = first->slot,
                                        .end = wend_written_end(first),
                                        .notes = first,
                                        .count = (int32_t)(next - first)};
        qsort(first, (size_t)(next - first), sizeof *first, compare_by_key);
    }
    return count;
}

// How bad it would be for `next` to follow `last` in one voice; NEVER if it cannot.
static Tick cost_of_following(const VoiceSet *voices, const ImportChord *last,
                              const ImportChord *next)
{
    const Tick overlap = last->end - next->start;
    const bool legato = overlap <= voices->leeway;
    if (next->start == last->start || !(legato || voices->count >= voices->limit)) {
        return NEVER;
    }
    const Tick leap = abs(next->notes[next->count - 1].key - last->notes[last->count - 1].key);
    // A tune that an overlap has pushed into a later voice should return to the first.
    const Tick difference = leap + 2 * (Tick)abs(next->count - last->count) + 6 * (Tick)last->voice;
    return legato ? difference : BEAT + overlap;
}

static void assign_voice(ImportState *state, VoiceSet *voices, ImportChord *chord)
{
    Tick least = NEVER;
    chord->voice = voices->count;
    for (int32_t voice = 0; voice < voices->count; voice++) {
        const Tick cost = cost_of_following(voices, voices->latest[voice], chord);
        chord->voice = cost < least ? voice : chord->voice;
        least = MIN(least, cost);
    }
    if (least == NEVER && voices->count++ == WEND_MAX_TRACKS) {
        refuse_tracks(state);
        return;
    }
    voices->latest[chord->voice] = chord;
}

// A line of hits has one in each slot, so the second stroke of a flam takes another track.
static void assign_drum_voice(ImportChord *hit, const ImportChord *last)
{
    const bool repeats = last && last->start == hit->start && last->notes->key == hit->notes->key;
    hit->voice = repeats ? last->voice + 1 : 0;
}

static int compare_by_voice(const void *a, const void *b)
{
    const ImportChord *first = a;
    const ImportChord *second = b;
    return first->voice != second->voice ? wend_compare(first->voice, second->voice)
                                         : wend_compare(first->notes - second->notes, 0);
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
        if (voice_count == WEND_MAX_TRACKS) {
            refuse_tracks(state);
            return;
        }
        int32_t place = voice_count++;
        for (; place > 0 && voices[place - 1].count < next - first; place--) {
            voices[place] = voices[place - 1];
        }
        voices[place] = (ImportVoice){.chords = &chords[first], .count = next - first};
    }
    for (int32_t i = 0; i < voice_count; i++) {
        add_voice(state, part->name, voices[i]);
    }
}

static void split_part(ImportState *state, const ImportPart *part, int32_t most_voices,
                       ImportChord *chords)
{
    VoiceSet voices = {.limit = most_voices, .leeway = state->grid ? 0 : BEAT / 2};
    const size_t count = gather_chords(part, &voices, chords);
    for (size_t i = 0; i < count && state->parser.status == WEND_OK; i++) {
        if (part->notes->drum) {
            assign_drum_voice(&chords[i], i > 0 ? &chords[i - 1] : NULL);
        } else {
            assign_voice(state, &voices, &chords[i]);
        }
    }
    if (state->parser.status == WEND_OK) {
        add_voices(state, part, chords, count);
    }
}

static ImportPart part_at(ImportState *state, PlayedNote *first)
{
    ImportPart part = {first, 0, wend_import_name(state, state->track_names[first->track])};
    while (first + part.count < state->notes + state->note_count &&
           wend_part_of(first + part.count) == wend_part_of(first)) {
        part.count++;
    }
    if (*part.name == '\0') {
        part.name = first->drum               ? "drums"
                    : first->program == UNSET ? "melody"
                                              : wend_instrument_name(first->program + 1)->name;
    }
    return part;
}

void wend_import_voices(ImportState *state)
{
    int32_t parts_left = 1;
    for (size_t i = 1; i < state->note_count; i++) {
        parts_left += wend_part_of(&state->notes[i]) != wend_part_of(&state->notes[i - 1]);
    }
    ImportChord *chords = PARSER_NEW(&state->parser, ImportChord, state->note_count);
    for (size_t first = 0; first < state->note_count && state->parser.status == WEND_OK;) {
        const ImportPart part = part_at(state, &state->notes[first]);
        // Each later part keeps a track, and a few more are kept for flams.
        const int32_t room = WEND_MAX_TRACKS - MAX_VOICES - state->voice_count - --parts_left;
        split_part(state, &part, CLAMP(room, 1, MAX_VOICES), &chords[first]);
        first += part.count;
    }
}
