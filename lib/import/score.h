// A MIDI file on its way to being a song. Each stage fills in its part, in the order given here.
// As in the loader, the first error sticks.
#ifndef WEND_IMPORT_SCORE_H
#define WEND_IMPORT_SCORE_H

#include "base/ticks.h"
#include "load/parser.h"
#include "theory/scale.h"

#include <stdio.h>

enum {
    MAX_IMPORT_NOTES = 250000,
    MAX_IMPORT_BARS = 4096,
    MAX_IMPORT_BEATS = 16384,
    UNSET = -1,
};

// Two starts in one voice are at least this far apart, which is twice what a song requires.
#define SHORTEST_IMPORTED (BEAT / 128)

// Where a note is played, as 16 times its MIDI port plus its channel.
typedef uint8_t Outlet;

typedef struct PlayedNote {
    Tick start;
    Tick end;
    uint16_t track;
    Outlet outlet;
    uint8_t key;
    uint8_t velocity;
    // As its channel was set when it began, or UNSET.
    int8_t program;
    int8_t volume;
    int8_t pan;
} PlayedNote;

typedef enum ChangeKind {
    CHANGE_PROGRAM,
    CHANGE_VOLUME,
    CHANGE_PAN,
    CHANGE_TEMPO,  // microseconds a beat
    CHANGE_METER,  // 256 times the count, plus the unit's logarithm
    CHANGE_MARKER, // `text`
} ChangeKind;

typedef struct Change {
    Tick tick;
    uint32_t order; // in the file
    ChangeKind kind;
    Outlet outlet;
    int32_t value;
    Text text;
} Change;

// What a song cannot keep.
typedef enum Loss {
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
} Loss;

typedef struct Bar {
    Tick start;
    WendMeter meter;
    Tempo tempo; // the mean
    Text marker;
} Bar;

// Notes that start and end together, from the lowest up.
typedef struct Chord {
    Tick start;
    Tick end;
    const PlayedNote *notes;
    int32_t count;
    int32_t velocity;
    int32_t voice; // among those of its part
} Chord;

// What becomes a track of the song: chords that never overlap.
typedef struct Line {
    const char *name;
    const Chord *chords;
    size_t count;
    int32_t volume; // the highest at any of its notes
    Tick hit_rate;  // the slot in which drums can be written as hits, or 0 for steps
} Line;

typedef struct Score {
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
    Change *changes;
    size_t change_count;
    size_t losses[LOSS_COUNT];

    // wend_import_time(), which sorts the notes by part
    Tick grid; // to quantize to, or 0
    int32_t swing;
    Tick swing_unit; // or 0 if it is straight
    size_t off_grid; // notes that no ordinary note value reaches

    // wend_import_bars()
    Bar *bars; // and one more, which starts at the end
    int32_t bar_count;
    bool meter_changes;

    // wend_import_key()
    WendScale scale;

    // wend_import_lines()
    Line lines[WEND_MAX_TRACKS];
    int32_t line_count;
    bool warned_of_encoding;

    int32_t anchor_count;
} Score;

void wend_import_read(Score *score, const uint8_t *bytes, size_t length);
void wend_import_time(Score *score);
void wend_import_bars(Score *score);
void wend_import_key(Score *score);
void wend_import_lines(Score *score);
void wend_import_write(Score *score, FILE *out);

// An error, or with WEND_OK a warning, about the file as a whole.
PRINTF_LIKE(3) void wend_import_say(Score *score, WendStatus status, const char *format, ...);

// A part is the notes of one track of the file that have one channel and one instrument.
static inline int64_t wend_part_of(const PlayedNote *note)
{
    return (int64_t)note->track << 16 | note->outlet << 8 | (note->program + 1);
}

static inline bool wend_is_drum(const PlayedNote *note)
{
    return note->outlet % 16 == 9;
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
