// What the stages of an import share. Each fills in its part, in the order given here. As in the
// loader, only the first error is reported.
#ifndef WEND_IMPORT_STATE_H
#define WEND_IMPORT_STATE_H

#include "base/ticks.h"
#include "load/parser.h"
#include "song/song.h"

enum {
    MAX_IMPORT_NOTES = 250000,
    MAX_IMPORT_BARS = 4096,
    MAX_IMPORT_BEATS = 16384,
    MAX_IMPORT_SECTIONS = 1000,
    MAX_IMPORT_CHORD = 32,
    PORT_CHANNELS = 256,
    UNSET = -1,
    SEMITONE_BEND = 8192,

    // Controllers that are numbered after MIDI's own.
    CONTROL_BEND = 128,
    CONTROL_PRESSURE,
    CONTROL_NRPN, // plus its number
};

// The shortest note, which is twice what a song requires.
#define SHORTEST_IMPORTED (BEAT / 128)

// The least time between two values of a lane. The usual resolutions of files are multiples of it.
#define FINEST (BEAT / 960)

// Where a note is played, as 16 times its MIDI port plus its channel.
typedef uint8_t PortChannel;

typedef struct PlayedNote {
    Tick start;
    Tick end;
    Tick slot;      // the point of the grid at which it is written
    Tick slack;     // by how much its length may be rounded
    uint32_t order; // of its event in the file
    uint16_t track;
    PortChannel port_channel;
    uint8_t key;
    uint8_t velocity;
    // As its channel was set when it began.
    bool drum;
    bool one_shot;  // a drum that sounds the same however long it is held
    int8_t program; // or UNSET
    int16_t bank;
} PlayedNote;

typedef enum SmfChangeKind {
    CHANGE_CONTROL,
    CHANGE_PROGRAM,
    CHANGE_DRUMS,  // whether the channel plays a kit
    CHANGE_XG,     // from here on, banks mean what they do in Yamaha's XG
    CHANGE_TEMPO,  // microseconds a beat
    CHANGE_METER,  // 256 times the count, plus the unit's logarithm
    CHANGE_MARKER, // `text`
    CHANGE_LOOP_START,
    CHANGE_LOOP_END,
} SmfChangeKind;

typedef struct SmfChange {
    Tick tick;
    uint32_t order; // of its event in the file
    SmfChangeKind kind;
    PortChannel port_channel;
    int16_t controller;
    int32_t value;
    Text text;
} SmfChange;

// What a song cannot keep.
typedef enum ImportLoss {
    LOSS_CONTROL,
    LOSS_PARAMETER,
    LOSS_PRESSURE,
    LOSS_EXCLUSIVE,
    LOSS_LYRIC,
    LOSS_DOUBLE,
    LOSS_TEMPO_RANGE,
    LOSS_METER,
    LOSS_LOOP,
    LOSS_AFTER_LOOP,
    LOSS_LENGTH,
    LOSS_TIMING,
    LOSS_CHANNEL,
    LOSS_COUNT,
} ImportLoss;

// The values of one controller, or of the tempo. The first is at 0, and each is a change.
typedef struct ImportLane {
    const SmfChange *values;
    size_t count;
} ImportLane;

typedef struct ImportChannel {
    ImportLane lanes[MAX_CONTROLLERS]; // but for those that stay at their defaults
    int32_t lane_count;
    bool moves;         // one of them does
    int32_t bend_range; // the widest at which it is bent
    Tick rings_until;   // when the pedal lets go of the last note that it holds, or 0
} ImportChannel;

typedef struct ImportBar {
    Tick start;
    WendMeter meter;
    Text marker;
    int32_t section;
} ImportBar;

typedef struct ImportSection {
    const ImportBar *bars;
    int32_t bar_count;
    const char *name;
    int32_t model; // the first section that is the same in every way
} ImportSection;

// Notes that are written in one slot, from the lowest up.
typedef struct ImportChord {
    Tick start;
    Tick end; // of the shortest, had it begun on the grid
    const PlayedNote *notes;
    int32_t count;
    int32_t voice; // among those of its part
    // As wend_steps_layout() has placed it: what its t and g marks measure.
    Tick first_share;
    Tick last_start;
    Tick last_share;
} ImportChord;

// What becomes a track of the song: chords that each have a slot, or single hits of drums.
typedef struct ImportVoice {
    const char *name;
    ImportChord *chords;
    size_t count;
    int32_t channel;     // in the song, from 0
    bool shares_channel; // with another voice
    bool mixes_patches;  // with one that has another program or bank
    bool leads_channel;  // it keeps the channel's controllers moving while the others rest
} ImportVoice;

typedef struct ImportState {
    Parser parser;
    const char *file;

    // wend_import_read()
    double file_tick; // in the engine's ticks
    Tick file_end;
    Text title;
    Text *track_names;
    bool has_signature;
    WendSignature signature; // the first
    PlayedNote *notes;       // from malloc, like `changes`; both are by time
    size_t note_count;
    SmfChange *changes;
    size_t change_count;
    size_t losses[LOSS_COUNT];

    // wend_import_channels() and wend_import_lanes()
    SmfChange *controls; // from malloc; a bend of SEMITONE_BEND is a semitone
    size_t control_count;
    ImportChannel *channels; // by PortChannel
    ImportLane tempos;

    // wend_import_time(), which sorts the notes by part
    Tick grid; // to quantize to, or 0
    int32_t swing;
    Tick swing_unit; // or 0 if it is straight

    // wend_import_bars() and wend_import_grid()
    ImportBar *bars; // and one more, which starts at the end
    int32_t bar_count;
    bool meter_changes;
    ImportSection *sections;
    int32_t section_count;
    int32_t loop_section;
    bool holds_across; // some note sounds on into the next section

    // wend_import_key()
    WendScale scale;

    // wend_import_voices() and wend_import_routing()
    ImportVoice voices[WEND_MAX_TRACKS];
    int32_t voice_count;
    bool warned_of_encoding;

    size_t listed_values; // that have been written in lanes
} ImportState;

// An error, or with WEND_OK a warning, about the file as a whole.
PRINTF_LIKE(3)
static inline void wend_import_report(ImportState *state, WendStatus status, const char *format,
                                      ...)
{
    if (state->parser.status == WEND_OK) {
        va_list values;
        va_start(values, format);
        const Location location = {.file = state->file ? state->file : "<midi>"};
        wend_diagnostics_add(state->parser.diagnostics, status, &location, format, values);
        va_end(values);
        state->parser.status = status;
    }
}

// A part is the notes of one track of the file that have one channel and one instrument.
static inline int64_t wend_part_of(const PlayedNote *note)
{
    return (int64_t)note->track << 32 | (int64_t)note->port_channel << 24 | note->drum << 22 |
           note->bank << 8 | (note->program + 1);
}

static inline Tick wend_meter_length(WendMeter meter)
{
    return meter.count * WHOLE_NOTE / meter.unit;
}

// Where a note would end, had it begun on its slot.
static inline Tick wend_written_end(const PlayedNote *note)
{
    return note->slot + note->end - note->start;
}

// Where a note is over, not counting a slight overhang.
static inline Tick wend_firm_end(Tick start, Tick end)
{
    return end - MIN((end - start) / 8, BEAT / 16);
}

static inline int wend_compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static inline Tick wend_nearest_multiple(Tick tick, Tick unit)
{
    return (tick + unit / 2) / unit * unit;
}

static inline Tick wend_section_end(const ImportSection *section)
{
    return section->bars[section->bar_count].start;
}

static inline Tick wend_gcd(Tick a, Tick b)
{
    while (b != 0) {
        const Tick rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

#endif
