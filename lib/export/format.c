#include "export/format.h"

#include "base/macros.h"

#include <wend/export.h>

#include <string.h>

static const char *const endings[] = {
    [FORMAT_MIDI] = ".mid",  [FORMAT_ROLL] = ".svg", [FORMAT_WAV] = ".wav",
    [FORMAT_FLAC] = ".flac", [FORMAT_OGG] = ".ogg",  [FORMAT_MP3] = ".mp3",
};

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool wend_names_match(const char *a, const char *b)
{
    while (*a && lower(*a) == lower(*b)) {
        a++, b++;
    }
    return *a == *b;
}

ExportFormat wend_format_named(const char *name)
{
    for (size_t format = FORMAT_MIDI; format < COUNT_OF(endings); format++) {
        if (wend_names_match(name, endings[format] + 1)) {
            return (ExportFormat)format;
        }
    }
    return wend_names_match(name, "midi") ? FORMAT_MIDI : FORMAT_UNKNOWN;
}

ExportFormat wend_format_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? wend_format_named(dot + 1) : FORMAT_UNKNOWN;
}

const char *wend_format_ending(ExportFormat format)
{
    return endings[format];
}

bool wend_format_is_audio(ExportFormat format)
{
    return format >= FORMAT_WAV;
}

bool wend_export_is_audio(const char *path)
{
    return !path || wend_format_is_audio(wend_format_of(path));
}
