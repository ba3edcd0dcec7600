// Wend: melodies as steps in a scale, arranged by what the player does.
//
// Load a song, make an engine for it, send it commands, and call wend_engine_render() or
// wend_engine_advance() from one thread. The library has no global state and prints nothing.
// FluidSynth has a log of its own: see wend_silence_fluidsynth().
// common.h has the rules that all the headers follow.
#ifndef WEND_WEND_H
#define WEND_WEND_H

#include <wend/assets.h>
#include <wend/common.h>
#include <wend/compose.h>
#include <wend/diagnostics.h>
#include <wend/engine.h>
#include <wend/event.h>
#include <wend/export.h>
#include <wend/font.h>
#include <wend/import.h>
#include <wend/midi.h>
#include <wend/observer.h>
#include <wend/player.h>
#include <wend/song.h>
#include <wend/theory.h>
#include <wend/watch.h>

#endif
