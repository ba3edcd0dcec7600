#include "import/lanes.h"

#include "base/decimal.h"
#include "import/channels.h"
#include "midi/message.h"

#include <stdlib.h>

enum {
    DEFAULT_TEMPO = 120 * ONE_BPM,
    MAX_LISTED_VALUES = 400000, // which leaves most of a song's limit for its notes
    LANE_ROW_WIDTH = 80,
    MOST_PLACES = 9,
};

// Those that matter most come first, since a track has room for only some.
static int rank_of(int controller)
{
    const bool matters = controller == CONTROL_BEND || controller == MIDI_CONTROL_VOLUME ||
                         controller == MIDI_CONTROL_PAN || controller == MIDI_CONTROL_EXPRESSION ||
                         controller == MIDI_CONTROL_SUSTAIN || controller == MIDI_CONTROL_REVERB;
    return matters ? controller - CONTROL_NRPN : controller;
}

static int compare_controls(const void *a, const void *b)
{
    const SmfChange *first = a;
    const SmfChange *second = b;
    if (first->port_channel != second->port_channel) {
        return wend_compare(first->port_channel, second->port_channel);
    }
    return first->controller != second->controller
               ? wend_compare(rank_of(first->controller), rank_of(second->controller))
           : first->tick != second->tick ? wend_compare(first->tick, second->tick)
                                         : wend_compare(first->order, second->order);
}

// Of values that come at once the last counts, but a pedal that is lifted and pressed again must
// do both.
static size_t add_value(SmfChange *values, size_t count, SmfChange change)
{
    const SmfChange *last = &values[count - 1];
    if (change.tick < last->tick + FINEST) {
        const bool repedals = change.controller == MIDI_CONTROL_SUSTAIN && change.tick > 0 &&
                              last->value < MIDI_PEDAL_DOWN && change.value >= MIDI_PEDAL_DOWN;
        change.tick = last->tick + (repedals ? FINEST : 0);
        count -= !repedals;
    }
    if (count == 0 || values[count - 1].value != change.value) {
        values[count++] = change;
    }
    return count;
}

// From a channel's first note to the end of its last.
typedef struct ChannelSpan {
    Tick start;
    Tick end;
} ChannelSpan;

static void add_lane(ImportState *state, const SmfChange *changes, size_t count, ChannelSpan span)
{
    ImportChannel *channel = &state->channels[changes->port_channel];
    SmfChange *values = span.end ? PARSER_NEW(&state->parser, SmfChange, count + 1) : NULL;
    if (!values) {
        return;
    }
    const int32_t usual = wend_import_default(changes->controller);
    const Tick end = changes->controller == MIDI_CONTROL_SUSTAIN ? NEVER : span.end;
    *values = (SmfChange){.controller = changes->controller, .value = usual};
    size_t kept = 1;
    for (size_t i = 0; i < count && changes[i].tick < end; i++) {
        SmfChange change = changes[i];
        change.tick = change.tick <= span.start ? 0 : change.tick;
        kept = add_value(values, kept, change);
    }
    if (kept == 1 && values->value == usual) {
        return;
    }
    if (channel->lane_count == MAX_CONTROLLERS - 1) { // the volume may need the last
        state->losses[LOSS_CONTROL] += count;
        return;
    }
    channel->lanes[channel->lane_count++] = (ImportLane){values, kept};
    channel->moves |= kept > 1;
}

static void add_channel_lanes(ImportState *state)
{
    ChannelSpan spans[PORT_CHANNELS] = {{0}};
    for (const PlayedNote *note = state->notes; note < state->notes + state->note_count; note++) {
        ChannelSpan *span = &spans[note->port_channel];
        span->start = span->end ? MIN(span->start, note->start) : note->start;
        const Tick end = MAX(note->end, state->channels[note->port_channel].rings_until);
        span->end = MAX(span->end, end + BEAT); // with time to die away
    }
    SmfChange *controls = state->controls;
    if (state->control_count > 1) {
        qsort(controls, state->control_count, sizeof *controls, compare_controls);
    }
    for (size_t first = 0, next = 0; first < state->control_count; first = next) {
        while (next < state->control_count &&
               controls[next].port_channel == controls[first].port_channel &&
               controls[next].controller == controls[first].controller) {
            next++;
        }
        add_lane(state, &controls[first], next - first, spans[controls[first].port_channel]);
    }
}

static Tempo tempo_of(ImportState *state, int32_t beat_micros)
{
    const double bpm = 60e6 / MAX(beat_micros, 1);
    state->losses[LOSS_TEMPO_RANGE] += bpm < MIN_BPM || bpm > MAX_BPM;
    // Microseconds cannot express most whole tempos exactly.
    const double plain = fabs(bpm - round(bpm)) * 60e6 < bpm * bpm ? round(bpm) : bpm;
    return (Tempo)lround(CLAMP(plain, MIN_BPM, MAX_BPM) * ONE_BPM);
}

static void add_tempo_lane(ImportState *state)
{
    size_t count = 1;
    for (size_t i = 0; i < state->change_count; i++) {
        count += state->changes[i].kind == CHANGE_TEMPO;
    }
    SmfChange *values = PARSER_NEW(&state->parser, SmfChange, count);
    if (!values) {
        return;
    }
    values->value = DEFAULT_TEMPO;
    count = 1;
    for (size_t i = 0; i < state->change_count; i++) {
        SmfChange change = state->changes[i];
        if (change.kind == CHANGE_TEMPO) {
            change.value = tempo_of(state, change.value);
            count = add_value(values, count, change);
        }
    }
    state->tempos = (ImportLane){values, count};
}

size_t wend_lane_index(const ImportLane *lane, Tick tick)
{
    size_t low = 0;
    for (size_t high = lane->count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(lane->values[middle].tick <= tick ? &low : &high) = middle;
    }
    return low;
}

// A length may be rounded a little, but not past a move of the pedal.
static Tick slack_of(const ImportState *state, const PlayedNote *note)
{
    Tick slack = MAX(MIN(llround(state->file_tick), BEAT / 96), (note->end - note->start) / 50);
    slack = MIN(slack, BEAT / 16);
    const ImportLane *pedal =
        wend_channel_lane(&state->channels[note->port_channel], MIDI_CONTROL_SUSTAIN);
    const size_t before = pedal ? wend_lane_index(pedal, note->end) : 0;
    for (size_t i = before; pedal && i < MIN(before + 2, pedal->count); i++) {
        slack = MIN(slack, llabs(pedal->values[i].tick - note->end) / 2);
    }
    return slack;
}

void wend_import_lanes(ImportState *state)
{
    add_channel_lanes(state);
    add_tempo_lane(state);
    for (PlayedNote *note = state->notes; note < state->notes + state->note_count; note++) {
        note->slack = slack_of(state, note);
    }
}

const ImportLane *wend_channel_lane(const ImportChannel *channel, int controller)
{
    for (int32_t i = 0; i < channel->lane_count; i++) {
        if (channel->lanes[i].values->controller == controller) {
            return &channel->lanes[i];
        }
    }
    return NULL;
}

bool wend_lane_differs(const ImportLane *lane, const ImportSection *section, int32_t value)
{
    const size_t first = wend_lane_index(lane, section->bars->start);
    return lane->values[first].value != value ||
           wend_lane_index(lane, wend_section_end(section) - 1) > first;
}

// The shortest number of slots that brings `*written` to the tick `end`.
static Decimal slots_until(double *written, Tick end, Tick slot)
{
    const double exact = (double)end / (double)slot - *written;
    double scale = 1;
    for (int places = 0; places < MOST_PLACES; places++) {
        if (fabs(round(exact * scale) / scale - exact) * (double)slot < 0.49) {
            break;
        }
        scale *= 10;
    }
    *written += round(exact * scale) / scale;
    return wend_decimal(round(exact * scale) / scale, MOST_PLACES);
}

void wend_lane_write(ImportState *state, FILE *out, const ImportLane *lane,
                     const ImportSection *section, LaneFormat format)
{
    const Tick start = section->bars->start;
    const size_t first = wend_lane_index(lane, start);
    size_t last = wend_lane_index(lane, wend_section_end(section) - 1);
    if (state->listed_values + last - first > MAX_LISTED_VALUES) {
        state->losses[LOSS_CONTROL] += last - first;
        last = first;
    }
    state->listed_values += last - first;
    double written = 0;
    int width = 0;
    for (size_t i = first; i <= last; i++) {
        if (width > LANE_ROW_WIDTH) {
            fprintf(out, "\n%*s", format.indent - 1, "");
            width = 0;
        }
        width += fprintf(out, " %s",
                         wend_decimal(lane->values[i].value / format.unit, format.places).text);
        if (last > first) {
            const Tick end = i < last ? lane->values[i + 1].tick : wend_section_end(section);
            width += fprintf(out, "@%s", slots_until(&written, end - start, format.slot).text);
        }
    }
    fputc('\n', out);
}
