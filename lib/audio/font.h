// What a synth needs of a font, beyond its public functions.
#ifndef WEND_AUDIO_FONT_H
#define WEND_AUDIO_FONT_H

#include "audio/font_data.h"

#include <wend/font.h>

// Takes a hold, which wend_font_release() gives up.
WendFont *wend_font_hold(WendFont *font);

// Makes the font's presets available to `fluid`. Null if they cannot be loaded.
fluid_sfont_t *wend_font_attach(WendFont *font, fluid_synth_t *fluid);

// Frees `fluid`, and takes back the `sfont` that it was given. Either may be null.
void wend_font_free_fluid(WendFont *font, fluid_synth_t *fluid, fluid_sfont_t *sfont);

// Reports that FluidSynth could not load the font, and returns the status.
WendStatus wend_font_report_damage(const WendFont *font, WendDiagnostics *diagnostics);

#endif
