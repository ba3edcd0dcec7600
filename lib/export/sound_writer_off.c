// Stands in for sound_writer.c in a build without audio.
#include "base/diagnostics.h"
#include "export/sound_writer.h"

WendStatus wend_sound_writer_new(const WendSongInfo *song, const OutputFiles *outputs,
                                 const SoundOptions *options, EventWriter **writer,
                                 WendDiagnostics *diagnostics)
{
    (void)song, (void)outputs, (void)options;
    *writer = NULL;
    return wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, NULL,
                       "this build cannot write audio: write .mid, or build with -Daudio=enabled");
}

WendStatus wend_sound_writer_expect(const EventWriter *writer, double seconds,
                                    WendDiagnostics *diagnostics)
{
    (void)writer, (void)seconds, (void)diagnostics;
    return WEND_OK;
}
