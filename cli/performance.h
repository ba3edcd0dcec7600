// What the commands that perform share: an engine, ready to start as the flags say.
#ifndef CLI_PERFORMANCE_H
#define CLI_PERFORMANCE_H

#include "arguments.h"

#include <wend/player.h>

typedef struct Performance {
    const Arguments *arguments;
    WendDiagnostics *diagnostics;
    WendSong *song;
    const WendSongInfo *info;
    WendEngine *engine;
    WendFont *font;       // null unless performance_load_font() found a --soundfont
    uint32_t sample_rate; // or 0
} Performance;

// Loads INPUT, makes its engine, schedules its commands, calls `use`, and frees it all.
// `fallback_bars` is as in WendEngineOptions.
Exit perform(const Arguments *arguments, uint32_t fallback_bars, WendDiagnostics *diagnostics,
             Exit (*use)(Performance *performance));

// The same, for a song that the program has as `text`.
Exit perform_text(const char *text, const Arguments *arguments, WendDiagnostics *diagnostics,
                  Exit (*use)(Performance *performance));

Exit performance_load_font(Performance *performance);

// Whether the flags name a MIDI port, in or out.
bool performance_uses_ports(const Performance *performance);

// Starts to play on the ports that the flags name, and on the synth, whose font it loads if that is
// needed. It reports nothing.
WendStatus performance_open_player(const Performance *performance, WendPlayer **player);

// Says what the song is waiting for, if it follows a MIDI clock.
void performance_report_wait(const Performance *performance, const WendPlayer *player);

// Prints the seed if it was random, so that the run can be repeated.
void performance_report_seed(const Performance *performance);

// Says so if the song has been stopped only because no length was given.
void performance_report_fallback(const Performance *performance);

// Ends the song even if the engine is busy, as with long seeks, and has not yet applied a `stop`.
void performance_abandon(void);

uint64_t performance_dropped_events(const Performance *performance);

// Warns if there were any.
void performance_report_dropped_events(const Performance *performance);

// Adds the song's title, scale, tempo and meter, without a newline.
void performance_describe(const Performance *performance, StrBuf *text);

#endif
