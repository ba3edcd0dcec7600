// Loading a song's `sections` and `mix`, and the tempo and meter that it or a section has.
#ifndef WEND_LOAD_SECTIONS_H
#define WEND_LOAD_SECTIONS_H

#include "load/fields.h"

TempoPlan wend_load_tempo(Loader *loader, Field tempo);

// Adds it to the song's meters if it is new. Null on failure.
const Meter *wend_load_meter(Loader *loader, Field field);

void wend_load_sections(Loader *loader, Field sections);

// After the sections.
void wend_load_form(Loader *loader, Field form);

// These two name cues, so they come after the tracks.
void wend_load_lead_ins(Loader *loader, Field sections);
void wend_load_mix(Loader *loader, Field mix);

#endif
