#include "import/bars.h"

enum {
    MAX_METER = 64,
    MAX_UNIT_LOGARITHM = 6,
    MAX_CLOSING_BARS = 4, // of rest, which a loop may need
    SECTION_BARS = 8,     // unless something starts another sooner
};

// A song's meter changes only at bar lines. This goes through the file's changes in order.
typedef struct BarFinder {
    ImportState *state;
    size_t next_meter;
    size_t next_marker;
    WendMeter meter;
    Tick loop_start;
    Tick loop_end; // or NEVER
} BarFinder;

WendMeter wend_meter_of(const SmfChange *change)
{
    const int32_t count = change->value >> 8;
    const int32_t logarithm = change->value & 0xFF;
    const bool fits =
        change->kind == CHANGE_METER && count <= MAX_METER && logarithm <= MAX_UNIT_LOGARITHM;
    return fits ? (WendMeter){count, 1 << logarithm} : (WendMeter){0, 1};
}

static bool marks_loop(const SmfChange *change)
{
    return change->kind == CHANGE_LOOP_START || change->kind == CHANGE_LOOP_END;
}

Tick wend_loop_point(const SmfChange *change)
{
    return marks_loop(change) ? wend_nearest_multiple(change->tick, BEAT / 4) : 0;
}

// The meter of a bar that is cut to `length`. Its count is 0 if there is none.
static WendMeter meter_for(Tick length, int32_t unit)
{
    while (unit < MAX_METER && length % (WHOLE_NOTE / unit) != 0) {
        unit *= 2;
    }
    const Tick count = length / (WHOLE_NOTE / unit);
    const bool fits = length % (WHOLE_NOTE / unit) == 0 && count <= MAX_METER;
    return (WendMeter){fits ? (int32_t)count : 0, unit};
}

static WendMeter meter_at(BarFinder *finder, Tick start)
{
    ImportState *state = finder->state;
    for (; finder->next_meter < state->change_count; finder->next_meter++) {
        const SmfChange *change = &state->changes[finder->next_meter];
        const WendMeter meter = wend_meter_of(change);
        if (change->tick >= start + wend_meter_length(finder->meter)) {
            break;
        }
        if (change->kind != CHANGE_METER) {
            continue;
        }
        if (meter.count == 0 || state->section_count >= MAX_IMPORT_SECTIONS - 6) {
            state->losses[LOSS_METER]++;
        } else if (change->tick <= start) {
            finder->meter = meter;
        } else {
            // A new meter starts a bar, or waits for the next if this one cannot be cut there.
            const WendMeter cut = meter_for(change->tick - start, finder->meter.unit);
            state->losses[LOSS_METER] += cut.count == 0;
            return cut.count ? cut : finder->meter;
        }
    }
    return finder->meter;
}

// A loop that starts or ends within a bar cuts it short.
static WendMeter cut_at(BarFinder *finder, WendMeter meter, Tick start, Tick point)
{
    if (point <= start || point >= start + wend_meter_length(meter)) {
        return meter;
    }
    const WendMeter cut = meter_for(point - start, meter.unit);
    finder->state->losses[LOSS_LOOP] += cut.count == 0;
    return cut.count ? cut : meter;
}

static Text marker_before(BarFinder *finder, Tick end)
{
    const ImportState *state = finder->state;
    Text marker = {0};
    while (finder->next_marker < state->change_count &&
           state->changes[finder->next_marker].tick < end) {
        const SmfChange *change = &state->changes[finder->next_marker++];
        marker = change->kind == CHANGE_MARKER && !marker.at ? change->text : marker;
    }
    return marker;
}

// Takes the first loop that has notes in it, and drops the notes that it never reaches.
static void find_loop(BarFinder *finder)
{
    ImportState *state = finder->state;
    Tick first_note = NEVER;
    Tick last_note = 0;
    for (size_t i = 0; i < state->note_count; i++) {
        first_note = MIN(first_note, state->notes[i].start);
        last_note = MAX(last_note, state->notes[i].start);
    }
    for (size_t i = 0; i < state->change_count; i++) {
        const SmfChangeKind kind = state->changes[i].kind;
        const Tick tick = wend_loop_point(&state->changes[i]);
        const bool is_open = finder->loop_end == NEVER;
        if (kind == CHANGE_LOOP_START && is_open && !finder->loop_start && tick <= last_note) {
            finder->loop_start = tick;
        } else if (kind == CHANGE_LOOP_END && is_open &&
                   tick > MAX(finder->loop_start, first_note)) {
            finder->loop_end = tick;
        } else {
            state->losses[LOSS_LOOP] += marks_loop(&state->changes[i]);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < state->note_count; i++) {
        state->notes[kept] = state->notes[i];
        kept += state->notes[i].start < finder->loop_end;
    }
    state->losses[LOSS_AFTER_LOOP] = state->note_count - kept;
    state->note_count = kept;
}

// The last few sections are kept for the loop, whose start may take a bar of its own.
static void add_to_section(BarFinder *finder, ImportBar *bar)
{
    ImportState *state = finder->state;
    const bool is_first = bar == state->bars;
    const bool loops =
        !is_first && bar[-1].start < finder->loop_start && bar->start >= finder->loop_start;
    const bool new_meter = !is_first && (bar->meter.count != bar[-1].meter.count ||
                                         bar->meter.unit != bar[-1].meter.unit);
    const bool is_due =
        !is_first && state->section_count < MAX_IMPORT_SECTIONS - 8 &&
        (bar->marker.at || state->sections[state->section_count - 1].bar_count == SECTION_BARS);
    if (is_first || loops || new_meter || is_due) {
        state->loop_section = loops ? state->section_count : state->loop_section;
        state->sections[state->section_count++].bars = bar;
    }
    state->meter_changes |= new_meter;
    bar->section = state->section_count - 1;
    state->sections[bar->section].bar_count++;
}

static bool is_past_end(const BarFinder *finder, Tick start, Tick sound_end)
{
    const Tick rest = finder->state->file_end - start;
    const Tick bar = wend_meter_length(finder->meter);
    const bool closes = rest > 0 && rest % bar == 0 && rest <= MAX_CLOSING_BARS * bar;
    return start >= sound_end && (finder->loop_end != NEVER || !closes);
}

void wend_import_bars(ImportState *state)
{
    BarFinder finder = {.state = state, .meter = {4, 4}, .loop_end = NEVER};
    find_loop(&finder);
    Tick music_end = 0;
    Tick pedal_end = 0;
    for (const PlayedNote *note = state->notes; note < state->notes + state->note_count; note++) {
        music_end = MAX(music_end, wend_firm_end(note->start, note->end));
        // A foot is less exact than a finger, and half a beat is not worth another bar.
        pedal_end = MAX(pedal_end, state->channels[note->port_channel].rings_until - BEAT / 2);
    }
    music_end = finder.loop_end == NEVER ? music_end : finder.loop_end;
    const Tick sound_end = finder.loop_end == NEVER ? MAX(music_end, pedal_end) : music_end;
    ImportBar *bars = state->bars = PARSER_NEW(&state->parser, ImportBar, MAX_IMPORT_BARS + 1);
    state->sections = PARSER_NEW(&state->parser, ImportSection, MAX_IMPORT_BARS);
    if (!bars || !state->sections) {
        return;
    }
    ImportBar *bar = bars;
    for (; bar < bars + MAX_IMPORT_BARS && !is_past_end(&finder, bar->start, sound_end); bar++) {
        bar->meter = meter_at(&finder, bar->start);
        bar->meter = cut_at(&finder, bar->meter, bar->start, finder.loop_start);
        bar->meter = cut_at(&finder, bar->meter, bar->start, finder.loop_end);
        bar[1].start = bar->start + wend_meter_length(bar->meter);
        bar->marker = marker_before(&finder, bar[1].start);
        add_to_section(&finder, bar);
    }
    if (bar->start < music_end) {
        wend_import_report(state, WEND_ERROR_INPUT, "past the limit of %d bars", MAX_IMPORT_BARS);
    }
    bar->section = state->section_count;
    state->bar_count = (int32_t)(bar - bars);
}
