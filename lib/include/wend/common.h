// Status codes, the version, and the conventions of every header.
//
// - Text is UTF-8. Arguments are never kept: the caller may free them when the call returns.
// - A struct that the caller provides starts with `size`: set it to sizeof the struct. In options,
//   leave the fields that you do not need at zero; a null pointer in their place means all the
//   defaults. Any function that takes options refuses a `size` of 0 with WEND_ERROR_ARGUMENT.
// - A struct that the library hands out is the library's, and may grow at its end in a later
//   release. So may an enum.
// - An index counts from 0, and -1 is none. A beat is a quarter note.
// - A function that returns no WendStatus cannot fail, unless it says how.
// - A `WendDiagnostics *` argument may be null. Otherwise a failing call adds the reason to it.
// - A function that frees accepts null. No other pointer may be null unless its function says so.
// - Callbacks run on the caller's thread, before the call returns, unless their header says not.
// - For bindings: a bool is one byte, an enum is an int, and no struct is packed.
#ifndef WEND_COMMON_H
#define WEND_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(WEND_BUILDING)
#define WEND_API __declspec(dllexport)
#elif defined(__GNUC__)
#define WEND_API __attribute__((visibility("default")))
#else
#define WEND_API
#endif

// clang-format off
#ifdef __cplusplus
#define WEND_BEGIN_DECLS extern "C" {
#define WEND_END_DECLS }
#else
#define WEND_BEGIN_DECLS
#define WEND_END_DECLS
#endif
// clang-format on

WEND_BEGIN_DECLS

// A beat divides exactly by every number up to 10, and by 64.
#define WEND_TICKS_PER_BEAT 20160

typedef enum WendStatus {
    WEND_OK = 0,
    WEND_ERROR_INPUT = 1,       // a song, script, command or font is wrong, or past a limit
    WEND_ERROR_FILE = 2,        // a file cannot be read or written
    WEND_ERROR_MEMORY = 3,      // an allocation failed
    WEND_ERROR_ARGUMENT = 4,    // the call itself is wrong
    WEND_ERROR_FULL = 5,        // the command queue is full: try again after the next block
    WEND_ERROR_DEVICE = 6,      // no sound device, or no such MIDI port
    WEND_ERROR_UNSUPPORTED = 7, // this build leaves the feature out
    WEND_ERROR_CANCELLED = 8,   // a progress callback asked to stop
} WendStatus;

typedef enum WendFeature {
    WEND_FEATURE_AUDIO = 1,   // the built-in synth and audio files
    WEND_FEATURE_DEVICES = 2, // MIDI ports and, with audio, the sound card
} WendFeature;

// Called often during long work, with the seconds of music done and an estimate of the share of the
// whole, 0..1. Return false to cancel.
typedef bool (*WendProgressFunc)(void *user, double seconds, double share);

// These three may be called from any thread, and their strings are static.

// The library's version, such as "0.1.0".
WEND_API const char *wend_version(void);

// The WendFeature bits of this build.
WEND_API uint32_t wend_features(void);

// A few words for a status.
WEND_API const char *wend_status_text(WendStatus status);

// Frees an export, an import or a save that the library has handed over. Any thread.
WEND_API void wend_free(void *bytes);

WEND_END_DECLS

#endif
