// What the stages of an import share. Each fills in its part, in the order given here. As in the
// loader, only the first error is reported.
#ifndef WEND_IMPORT_STATE_H
#define WEND_IMPORT_STATE_H

#include "base/ticks.h"
#include "load/parser.h"
#include "theory/scale.h"

enum {
    MAX_IMPORT_NOTES = 250000,
    MAX_IMPORT_BARS = 4096,
    MAX_IMPORT_BEATS = 16384,
    UNSET = -1,
};

// Two starts in one voice are at least this far apart, which is twice what a song requires.
#define SHORTEST_IMPORTED (BEAT / 128)

// Where a note is played, as 16 times its MIDI port plus its channel.
typedef uint8_t PortChannel;

typedef struct PlayedNote {
    Tick start;
    Tick end;
    uint16_t track;
    PortChannel port_channel;
    uint8_t key;
    uint8_t velocity;
    // As its channel was set when it began, or UNSET.
    int8_t program;
    int8_t volume;
    int8_t pan;
} PlayedNote;

typedef enum SmfChangeKind {
    CHANGE_PROGRAM,
    CHANGE_VOLUME,
    CHANGE_PAN,
    CHANGE_TEMPO,  // microseconds a beat
    CHANGE_METER,  // 256 times the count, plus the unit's logarithm
    CHANGE_MARKER, // `text`
} SmfChangeKind;

typedef struct SmfChange {
    Tick tick;
    uint32_t order; // in the file
    SmfChangeKind kind;
    PortChannel port_channel;
    int32_t value;
    Text text;
} SmfChange;

// What a song cannot keep.
typedef enum ImportLoss {
    LOSS_BEND,
    LOSS_PEDAL,
    LOSS_CONTROL,
    LOSS_PRESSURE,
    LOSS_EXCLUSIVE,
    LOSS_LYRIC,
    LOSS_DOUBLE,
    LOSS_TEMPO,
    LOSS_TEMPO_RANGE,
    LOSS_METER,
    LOSS_SECTION,
    LOSS_LENGTH,
    LOSS_DRUM_VELOCITY,
    LOSS_COUNT,
} ImportLoss;

typedef struct ImportBar {
    Tick start;
    WendMeter meter;
    Tempo tempo; // the mean
    Text marker;
} ImportBar;

// Notes that start and end together, from the lowest up.
typedef struct ImportChord {
    Tick start;
    Tick end;
    const PlayedNote *notes;
    int32_t count;
    int32_t velocity;
    int32_t voice; // among those of its part
} ImportChord;

// What becomes a track of the song: chords that never overlap.
typedef struct ImportVoice {
    const char *name;
    const ImportChord *chords;
    size_t count;
    int32_t volume; // the highest at any of its notes
    Tick hit_rate;  // the slot in which drums can be written as hits, or 0 for steps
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

    // wend_import_time(), which sorts the notes by part
    Tick grid; // to quantize to, or 0
    int32_t swing;
    Tick swing_unit; // or 0 if it is straight
    size_t off_grid; // notes that no ordinary note value reaches

    // wend_import_bars()
    ImportBar *bars; // and one more, which starts at the end
    int32_t bar_count;
    bool meter_changes;

    // wend_import_key()
    WendScale scale;

    // wend_import_voices()
    ImportVoice voices[WEND_MAX_TRACKS];
    int32_t voice_count;
    bool warned_of_encoding;

    int32_t anchor_count;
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
    return (int64_t)note->track << 16 | note->port_channel << 8 | (note->program + 1);
}

static inline bool wend_is_drum(const PlayedNote *note)
{
    return note->port_channel % 16 == 9;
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
