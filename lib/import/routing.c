#include "import/routing.h"

#include "import/channels.h"
#include "import/lanes.h"
#include "midi/message.h"

enum {
    CLASH_COST = 4, // against 1 for sharing a channel at all
};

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

void wend_import_routing(ImportState *state)
{
    assign_channels(state);
    spread_instruments(state);
    for (int32_t i = 0; i < state->voice_count; i++) {
        compare_with_others(state, &state->voices[i]);
    }
}
