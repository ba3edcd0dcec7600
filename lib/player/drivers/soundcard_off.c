// For builds without audio, in which no card ever opens.
#include "player/drivers/soundcard.h"

#include "base/diagnostics.h"

WendStatus wend_card_open(uint32_t sample_rate, Card **card, WendDiagnostics *diagnostics)
{
    (void)sample_rate;
    (void)card;
    return wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, NULL,
                       "this build has no synth: send every track to a MIDI port, or build with "
                       "-Daudio=enabled");
}

void wend_card_close(Card *card)
{
    (void)card;
}

const char *wend_card_name(const Card *card)
{
    (void)card;
    return "";
}

void wend_card_play(Card *card, FillFunc fill, void *user)
{
    (void)card;
    (void)fill;
    (void)user;
}
