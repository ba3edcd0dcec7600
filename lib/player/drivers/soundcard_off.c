// For builds without audio, in which no card ever opens.
#include "player/drivers/soundcard.h"

#include "base/diagnostics.h"

WendStatus wend_soundcard_open(uint32_t sample_rate, Soundcard **card, WendDiagnostics *diagnostics)
{
    (void)sample_rate;
    (void)card;
    return wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, NULL,
                       "this build has no synth: send every track to a MIDI port, or build with "
                       "-Daudio=enabled");
}

void wend_soundcard_close(Soundcard *card)
{
    (void)card;
}

const char *wend_soundcard_name(const Soundcard *card)
{
    (void)card;
    return "";
}

void wend_soundcard_play(Soundcard *card, FillFunc fill, void *user)
{
    (void)card;
    (void)fill;
    (void)user;
}
