// Events to audio files. One writer, and its one mixer, serves all the files of an export.
#ifndef WEND_EXPORT_SOUND_WRITER_H
#define WEND_EXPORT_SOUND_WRITER_H

#include "base/event_writer.h"
#include "export/output_files.h"

#include <wend/font.h>

typedef struct SoundOptions {
    ExportFormat format;
    uint32_t sample_rate;
    WendFont *font; // null takes the song's, or else the default
    bool seamless;
} SoundOptions;

// `outputs` must outlive the writer. Errors: ARGUMENT, INPUT, FILE, MEMORY, UNSUPPORTED.
WendStatus wend_sound_writer_new(const WendSongInfo *song, const OutputFiles *outputs,
                                 const SoundOptions *options, EventWriter **writer,
                                 WendDiagnostics *diagnostics);

// Refuses, with INPUT, a performance that is too long for the files.
WendStatus wend_sound_writer_check_length(const EventWriter *writer, double seconds,
                                          WendDiagnostics *diagnostics);

#endif
