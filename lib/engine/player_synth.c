#include "engine/player.h"

#include "base/diagnostics.h"
#include "device/card.h"
#include "engine/engine.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_SAMPLE_RATE = 48000,
};

typedef struct SynthPlayer {
    WendPlayer player;
    WendEngine *engine;
    Card *card;
    _Atomic double silent_at; // when the last sound will have been heard; infinite until known
    char output[80];
} SynthPlayer;

static void fill(void *user, float *samples, uint32_t frames, double heard_at)
{
    SynthPlayer *player = user;
    wend_engine_render(player->engine, samples, frames, heard_at);

    WendPosition position = {.size = sizeof position};
    wend_engine_position(player->engine, &position);
    if (position.finished && isinf(atomic_load(&player->silent_at))) {
        const double seconds = (double)frames / wend_card_sample_rate(player->card);
        atomic_store(&player->silent_at, heard_at + seconds);
    }
}

static bool finished(const WendPlayer *base)
{
    return wend_now() >= atomic_load(&((const SynthPlayer *)base)->silent_at);
}

static WendStatus status_of(const WendPlayer *base, WendDiagnostics *diagnostics)
{
    return wend_card_status(((const SynthPlayer *)base)->card, diagnostics);
}

static void stop(WendPlayer *base)
{
    SynthPlayer *player = (SynthPlayer *)base;
    wend_card_close(player->card);
    free(player);
}

static bool is_playable(uint32_t rate)
{
    return rate >= WEND_MIN_SAMPLE_RATE && rate <= WEND_MAX_SAMPLE_RATE;
}

static WendStatus add_synth(SynthPlayer *player, WendFont *font, WendDiagnostics *diagnostics)
{
    const uint32_t rate = wend_card_sample_rate(player->card);
    if (!is_playable(rate)) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "%s runs at %u Hz, but the synth plays at %d to %d: change its rate, or "
                           "render the song to a file",
                           wend_card_name(player->card), rate, WEND_MIN_SAMPLE_RATE,
                           WEND_MAX_SAMPLE_RATE);
    }
    if (font) {
        return wend_engine_use_synth(player->engine, font, rate, diagnostics);
    }
    const char *path = wend_engine_song_info(player->engine)->soundfont;
    WendStatus status = wend_font_load_file(path, &font, diagnostics);
    if (status == WEND_OK) {
        status = wend_engine_use_synth(player->engine, font, rate, diagnostics);
    }
    wend_font_release(font);
    return status;
}

WendStatus wend_synth_player_new(WendEngine *engine, const WendPlayerOptions *options,
                                 WendPlayer **player, WendDiagnostics *diagnostics)
{
    const uint32_t rate = options->sample_rate ? options->sample_rate : DEFAULT_SAMPLE_RATE;
    if (!is_playable(rate)) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "the sample rate must be from %d to %d, not %u", WEND_MIN_SAMPLE_RATE,
                           WEND_MAX_SAMPLE_RATE, rate);
    }
    SynthPlayer *made = calloc(1, sizeof *made);
    if (!made) {
        return wend_report_no_memory(diagnostics);
    }
    made->player = (WendPlayer){made->output, finished, status_of, stop};
    made->engine = engine;
    atomic_init(&made->silent_at, INFINITY);

    // The card comes first: it decides the rate, and without one a big font would load for nothing.
    WendStatus status = wend_card_open(rate, &made->card, diagnostics);
    if (status == WEND_OK) {
        status = add_synth(made, options->font, diagnostics);
    }
    if (status != WEND_OK) {
        stop(&made->player);
        return status;
    }
    snprintf(made->output, sizeof made->output, "the built-in synth (%s, %u Hz)",
             wend_card_name(made->card), wend_card_sample_rate(made->card));
    wend_card_play(made->card, fill, made);
    *player = &made->player;
    return WEND_OK;
}
