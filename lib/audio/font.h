// What a synth needs of a font, beyond its public functions.
#ifndef WEND_AUDIO_FONT_H
#define WEND_AUDIO_FONT_H

#include "audio/font_data.h"

#include <wend/font.h>

// Takes a hold, which wend_font_release() gives up.
WendFont *wend_font_hold(WendFont *font);

const FontData *wend_font_data(const WendFont *font);

// Reports that FluidSynth could not load the font, and returns the status.
WendStatus wend_font_report_damage(const WendFont *font, WendDiagnostics *diagnostics);

#endif
