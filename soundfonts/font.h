// The three parts of the font, in the order in which they are added.
#ifndef SOUNDFONTS_FONT_H
#define SOUNDFONTS_FONT_H

#include "sf2.h"

// An instrument for each timbre, whose index is its TimbreId.
void add_instruments(Sf2 *font);

// The 128 General MIDI programs, made of those instruments.
void add_presets(Sf2 *font);

void add_drum_kit(Sf2 *font);

static inline Bytes make_font(void)
{
    Sf2 font = {0};
    add_instruments(&font);
    add_presets(&font);
    add_drum_kit(&font);
    return sf2_finish(&font);
}

#endif
