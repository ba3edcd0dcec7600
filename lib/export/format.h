// The kinds of file that an export can be, which go by the ending of a name.
#ifndef WEND_EXPORT_FORMAT_H
#define WEND_EXPORT_FORMAT_H

#include <stdbool.h>

#define KNOWN_ENDINGS ".mid, .wav, .flac, .ogg, .mp3 or .svg"

typedef enum ExportFormat {
    FORMAT_UNKNOWN,
    FORMAT_MIDI,
    FORMAT_ROLL,
    FORMAT_WAV,
    FORMAT_FLAC,
    FORMAT_OGG,
    FORMAT_MP3,
} ExportFormat;

// By an ending without its dot, or by a whole path, in any letter case.
ExportFormat wend_format_named(const char *name);
ExportFormat wend_format_of(const char *path);

// The usual ending of a known format, with its dot.
const char *wend_format_ending(ExportFormat format);

bool wend_format_is_audio(ExportFormat format);

// Whether two names differ at most in the case of ASCII letters, whatever the locale.
bool wend_names_match(const char *a, const char *b);

#endif
