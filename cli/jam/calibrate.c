// `wend calibrate`: the player taps to a click, and how late they are becomes their offset.
#include "../commands.h"
#include "../signals.h"
#include "calibration.h"
#include "key_repeat.h"
#include "offset.h"
#include "playback.h"
#include "terminal.h"

#include <math.h>
#include <stdio.h>

// The click is slow, so that a tap that is 400 ms late still belongs to its own.
#define PERIOD 0.6
static const char click[] = "tempo: 100\n"
                            "tracks: {click: {drums: {side stick: X}, rate: 1/4}}\n";

#define FLASH_BEATS 0.2

typedef struct CalibrateScreen {
    Playback playback;
    Terminal terminal;
    KeyRepeat key_repeat;
    double errors[CALIBRATION_TAPS];
    int count;
    bool quit;
} CalibrateScreen;

static void take_keys(CalibrateScreen *self)
{
    KeyEvent key;
    while (self->count < CALIBRATION_TAPS && terminal_next_key(&self->terminal, &key)) {
        if (key.action != ACTION_PRESS) {
            continue;
        }
        self->quit |= key.code == CODE_ESCAPE || key.code == 'q';
        if (key.code == ' ' && key_repeat_admit(&self->key_repeat, key, true)) {
            const double heard = playback_heard(&self->playback, key.at).seconds;
            self->errors[self->count++] = remainder(heard, PERIOD);
        }
    }
}

// With sound the screen shows no beat, or the player would tap to the picture.
static void draw(const CalibrateScreen *self, Pane screen)
{
    const bool audible = !self->playback.silent;
    pane_take_top(&screen, (screen.height - 9) / 2);
    paint_centred(screen, 0, STYLE_BOLD, "Tap space on each %s", audible ? "click" : "flash");
    const int left = clamp((screen.width - 2 * CALIBRATION_TAPS + 1) / 2, 0, screen.width);
    const int x = paint_run(screen, left, 2, STYLE_GREEN, glyph("● ", "* "), self->count);
    paint_run(screen, x, 2, STYLE_FAINT, glyph("○ ", ". "), CALIBRATION_TAPS - self->count);
    paint_centred(screen, 3, STYLE_FAINT, "%d of %d", self->count, CALIBRATION_TAPS);
    if (audible) {
        paint_centred(screen, 5, STYLE_PLAIN, "Listen to a few first, and go by ear.");
        paint_centred(screen, 7, STYLE_FAINT, "on %s", wend_player_output(self->playback.player));
    } else {
        const double beat = playback_heard(&self->playback, wend_now()).beat;
        const bool lit = beat - floor(beat) < FLASH_BEATS;
        paint_centred(screen, 5, STYLE_CYAN | STYLE_REVERSE, "%s", lit ? "    tap    " : "");
        paint_centred(screen, 7, STYLE_YELLOW, "no sound device: playing silently");
    }
    paint_centred(screen, 8, STYLE_FAINT, "esc cancels");
}

static void collect(CalibrateScreen *self)
{
    Terminal *terminal = &self->terminal;
    while (self->count < CALIBRATION_TAPS && !self->quit && !terminal->gone && !signal_caught() &&
           !playback_is_over(&self->playback)) {
        terminal_wait(terminal);
        playback_step(&self->playback);
        take_keys(self);
        while (wend_engine_poll(self->playback.performance->engine)) {
        }
        Pane screen;
        if (terminal_must_suspend()) {
            playback_send(&self->playback, "mute click"); // a pause would move the beat
            playback_settle(&self->playback);
            terminal_suspend(terminal);
            playback_send(&self->playback, "unmute click");
        } else if (terminal_begin_frame(terminal, &screen)) {
            draw(self, screen);
            terminal_end_frame();
        }
    }
}

static Exit conclude(const CalibrateScreen *self)
{
    if (self->count < CALIBRATION_TAPS) {
        return fail(EXIT_FAILED, "cancelled; the offset stays as it was");
    }
    const Calibration result = calibration_measure(self->errors, PERIOD);
    if (!result.steady) {
        return fail(EXIT_FAILED, "those taps were too uneven to measure, so the offset stays as it "
                                 "was; try again, with one tap on each click");
    }
    printf("Your offset is %+ld ms: you tap %s, give or take %.0f ms, in %d of %d taps.\n",
           lround(result.offset * 1000), result.offset < 0 ? "early" : "late", result.spread * 1000,
           result.kept, CALIBRATION_TAPS);
    fflush(stdout);
    return offset_store(result.offset);
}

static Exit calibrate(Performance *performance)
{
    CalibrateScreen self = {0};
    if (terminal_check("calibrate", "run it at one") != EXIT_OK) {
        return EXIT_FAILED;
    }
    signals_defer();
    if (playback_open(&self.playback, performance) != EXIT_OK) {
        return EXIT_FAILED;
    }
    if (terminal_open(&self.terminal) != EXIT_OK) {
        playback_close(&self.playback);
        return EXIT_FAILED;
    }
    collect(&self);
    playback_close(&self.playback);
    terminal_close(&self.terminal);
    return report(self.playback.status, performance->diagnostics) ? EXIT_FAILED : conclude(&self);
}

Exit calibrate_run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    return perform_text(click, arguments, diagnostics, calibrate);
}
