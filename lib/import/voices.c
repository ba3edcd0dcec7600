#include "import/voices.h"

#include "import/channels.h"
#include "import/lanes.h"
#include "import/names.h"
#include "midi/message.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_VOICES = 4, // past this, notes overlap by their g marks rather than take another track
    NAME_SIZE = 160,
    CLASH_COST = 4, // against 1 for sharing a channel at all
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

static Tick written_end(const PlayedNote *note)
{
    return note->slot + note->end - note->start;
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
    const int by_end = first->drum ? 0 : wend_compare(written_end(first), written_end(second));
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
        const Tick latest = together >= voices->limit ? NEVER : written_end(first) + leeway;
        do {
            next++;
        } while (next < end && next - first < MAX_IMPORT_CHORD && next->slot == first->slot &&
                 written_end(next) <= latest && !first->drum);
        chords[count++] = (ImportChord){.start = first->slot,
                                        .end = written_end(first),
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

static const PlayedNote *first_note(const ImportVoice *voice)
{
    return voice->chords->notes;
}

static int32_t steady_value(const ImportChannel *channel, int controller)
{
    const ImportLane *lane = wend_channel_lane(channel, controller);
    return !lane ? wend_import_default(controller) : lane->count == 1 ? lane->values->value : UNSET;
}

// How many of the controllers that decide a note's level, length and pitch would clash.
static int32_t count_clashes(const ImportChannel *a, const ImportChannel *b)
{
    static const int controllers[] = {MIDI_CONTROL_VOLUME, MIDI_CONTROL_EXPRESSION,
                                      MIDI_CONTROL_SUSTAIN, CONTROL_BEND};
    int32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(controllers); i++) {
        const int32_t value = steady_value(a, controllers[i]);
        count += value == UNSET || value != steady_value(b, controllers[i]);
    }
    return count;
}

// A free channel, or else the one whose users it would disturb least. `assigned` counts from 1.
static int32_t least_used_channel(const ImportState *state, const int32_t *assigned,
                                  PortChannel source)
{
    int32_t costs[MIDI_CHANNELS] = {[MIDI_DRUM_CHANNEL] = INT32_MAX};
    for (int i = 0; i < PORT_CHANNELS; i++) {
        if (assigned[i]) {
            costs[assigned[i] - 1] +=
                1 + CLASH_COST * count_clashes(&state->channels[i], &state->channels[source]);
        }
    }
    int32_t best = source % MIDI_CHANNELS;
    for (int32_t other = 0; other < MIDI_CHANNELS; other++) {
        best = costs[other] < costs[best] ? other : best;
    }
    return best;
}

// The file's ports all play on one. A channel keeps its number if no other port has taken that.
// Kits go to channel 10.
static void assign_channels(ImportState *state)
{
    bool taken[MIDI_CHANNELS] = {[MIDI_DRUM_CHANNEL] = true};
    int32_t assigned[PORT_CHANNELS] = {0};
    ImportVoice *end = state->voices + state->voice_count;
    for (const ImportVoice *voice = state->voices; voice < end; voice++) {
        const PortChannel source = first_note(voice)->port_channel;
        if (!first_note(voice)->drum && !taken[source % MIDI_CHANNELS]) {
            taken[source % MIDI_CHANNELS] = true;
            assigned[source] = source % MIDI_CHANNELS + 1;
        }
    }
    for (ImportVoice *voice = state->voices; voice < end; voice++) {
        const PlayedNote *note = first_note(voice);
        if (!note->drum && !assigned[note->port_channel]) {
            assigned[note->port_channel] =
                least_used_channel(state, assigned, note->port_channel) + 1;
        }
        voice->channel = note->drum ? MIDI_DRUM_CHANNEL : assigned[note->port_channel] - 1;
    }
}

static bool same_patch(const PlayedNote *a, const PlayedNote *b)
{
    return a->program == b->program && a->bank == b->bank;
}

// A channel's later instruments move to channels of their own, while any are free.
static void spread_instruments(ImportState *state)
{
    const PlayedNote *owners[MIDI_CHANNELS] = {0};
    ImportVoice *end = state->voices + state->voice_count;
    for (const ImportVoice *voice = state->voices; voice < end; voice++) {
        owners[voice->channel] =
            owners[voice->channel] ? owners[voice->channel] : first_note(voice);
    }
    for (ImportVoice *voice = state->voices; voice < end; voice++) {
        const PlayedNote *note = first_note(voice);
        for (int32_t i = 0;
             i < MIDI_CHANNELS && !note->drum && !same_patch(owners[voice->channel], note); i++) {
            owners[i] = owners[i] || i == MIDI_DRUM_CHANNEL ? owners[i] : note;
            if (i != MIDI_DRUM_CHANNEL && owners[i]->port_channel == note->port_channel &&
                same_patch(owners[i], note)) {
                voice->channel = i;
            }
        }
    }
}

static void compare_with_others(ImportState *state, ImportVoice *voice)
{
    const PlayedNote *note = first_note(voice);
    bool is_merged = false;
    voice->leads_channel = true;
    for (const ImportVoice *other = state->voices; other < state->voices + state->voice_count;
         other++) {
        const PlayedNote *theirs = first_note(other);
        if (other != voice && other->channel == voice->channel) {
            voice->shares_channel = true;
            voice->mixes_patches |= !same_patch(theirs, note);
            voice->leads_channel &= other > voice || theirs->port_channel != note->port_channel;
            is_merged |= other < voice && theirs->port_channel != note->port_channel;
        }
    }
    state->losses[LOSS_CHANNEL] += is_merged && voice->leads_channel;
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
    assign_channels(state);
    spread_instruments(state);
    for (int32_t i = 0; i < state->voice_count; i++) {
        compare_with_others(state, &state->voices[i]);
    }
}
