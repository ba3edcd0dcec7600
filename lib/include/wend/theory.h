// Scales, and the names of General MIDI instruments and drums. None of it needs a song.
// Every function here may be called from any thread, and all but wend_scale_new() and
// wend_scale_free() from an audio thread. A scale never changes, so threads may share it.
#ifndef WEND_THEORY_H
#define WEND_THEORY_H

#include <wend/diagnostics.h>

WEND_BEGIN_DECLS

// Room for the longest note name, such as "Bbbb-1", and its terminator.
#define WEND_NOTE_NAME_SIZE 12

typedef struct WendScale WendScale;

// An entry of a built-in table. Entries and their strings are static.
typedef struct WendName {
    const char *name;
    const char *aliases; // separated by ", "; "" if there are none
} WendName;

// The built-in scale at `index`, or null past the last.
WEND_API const WendName *wend_scale_name(size_t index);

// General MIDI instrument 1..128, or null.
WEND_API const WendName *wend_instrument_name(int32_t instrument);

// The General MIDI drum on key 35..81, or null.
WEND_API const WendName *wend_drum_name(int32_t key);

// Reads a scale such as "F# harmonic minor", "E 0 3 7" or "C slendro.scl". The last opens that
// Scala file, from the working directory. The caller frees `*scale`. Errors: INPUT, MEMORY.
WEND_API WendStatus wend_scale_new(const char *text, WendScale **scale,
                                   WendDiagnostics *diagnostics);

WEND_API void wend_scale_free(WendScale *scale);

// The number of steps before it repeats: at the octave, unless it is a tuning with another period.
WEND_API int32_t wend_scale_length(const WendScale *scale);

// The nearest MIDI key to `step`, where step 0 is the root in `octave`. A key outside 0..127 moves
// by octaves, or a tuning's periods, until it fits. If `name` is not null it gets the spelling,
// such as "Bb4", and must have room for WEND_NOTE_NAME_SIZE bytes.
WEND_API int32_t wend_scale_key(const WendScale *scale, int32_t step, int32_t octave, char *name);

// The frequency of that same step, which in a tuning may lie between keys. A4 is 440.
WEND_API double wend_scale_hz(const WendScale *scale, int32_t step, int32_t octave);

WEND_END_DECLS

#endif
