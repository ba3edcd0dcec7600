// Stereo samples to WAV, FLAC, Ogg Vorbis or MP3, through libsndfile.
#ifndef WEND_EXPORT_SOUND_FILE_H
#define WEND_EXPORT_SOUND_FILE_H

#include "export/format.h"
#include "platform/staged_file.h"

#include <wend/diagnostics.h>

#include <sndfile.h>

// All zeros is one that was never opened. It must not move while it is open.
typedef struct SoundFile {
    SNDFILE *handle;
    const StagedFile *file;
    sf_count_t length; // kept here, since a stream in memory forgets its end after a seek
    int error;         // the errno of the first write that failed
} SoundFile;

// Each refuses what `format` cannot hold, with ARGUMENT and INPUT.
WendStatus wend_sound_check_rate(ExportFormat format, uint32_t sample_rate,
                                 WendDiagnostics *diagnostics);
WendStatus wend_sound_check_length(ExportFormat format, uint32_t sample_rate, double seconds,
                                   WendDiagnostics *diagnostics);

// The errors of the rest are FILE and MEMORY. `title` may be "".
WendStatus wend_sound_file_open(SoundFile *sound, const StagedFile *file, ExportFormat format,
                                uint32_t sample_rate, const char *title,
                                WendDiagnostics *diagnostics);

// The samples are interleaved, and within -1..1.
WendStatus wend_sound_file_write(SoundFile *sound, const float *samples, uint32_t frames,
                                 WendDiagnostics *diagnostics);

// Does nothing unless it is open. The staged file stays open.
WendStatus wend_sound_file_close(SoundFile *sound, WendDiagnostics *diagnostics);

#endif
