// Performances written to files or memory, as fast as the machine allows.
#ifndef WEND_EXPORT_H
#define WEND_EXPORT_H

#include <wend/engine.h>

WEND_BEGIN_DECLS

// How long an export runs when nothing else would end it.
#define WEND_EXPORT_FALLBACK_BARS 16

typedef struct WendExportOptions {
    size_t size;
    // For audio. Null takes the song's font, or else the default of wend_font_load_file().
    // Formats without sound load no font.
    WendFont *font;
    uint32_t sample_rate; // 0 is 48000
    const char *stems;    // a folder, made if need be, that gets a file for each track
    WendProgressFunc progress;
    void *user;
    // These two are for audio.
    bool stems_by_bus; // `stems` gets a file for each bus instead
    bool seamless;     // files end with the music, and its tails are added to their start
} WendExportOptions;

// Runs `engine`, whose clock must not have moved yet, to its end and writes the result to `path`.
// The ending chooses the format: .mid, .wav, .flac, .ogg, .mp3 or .svg (a piano roll). With
// `stems`, `path` may be null, and they are then WAV files. Files appear only when they are whole:
// after a failure, those that existed are as they were. Warnings of the performance go to
// `diagnostics`. A long MIDI file or dense music uses a second thread, which ends with the call.
//
// This takes all three of the engine's roles.
// Errors: ARGUMENT, INPUT, FILE, MEMORY, UNSUPPORTED, CANCELLED.
WEND_API WendStatus wend_export(WendEngine *engine, const char *path,
                                const WendExportOptions *options, WendDiagnostics *diagnostics);

// The same, into memory, without stems. `format` is one of those endings, such as "mid". The caller
// frees `*bytes` with wend_free(); after a failure it is null. Errors: the same.
WEND_API WendStatus wend_export_memory(WendEngine *engine, const char *format,
                                       const WendExportOptions *options, void **bytes,
                                       size_t *length, WendDiagnostics *diagnostics);

// Whether the format that `path` names has sound in it, and so needs a font. Any thread.
WEND_API bool wend_export_is_audio(const char *path);

WEND_END_DECLS

#endif
