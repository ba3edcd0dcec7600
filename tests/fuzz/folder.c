// The scratch folder, and the songs that are loaded as if they were in it.
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const WendSongOptions trial_options = {.size = sizeof trial_options, .files = WEND_FILES_BESIDE};

static const char band[] =
    "seed: 7\n"
    "swing: 58\n"
    "chords: {steps: 0 3, every: 1 bar}\n"
    "params:\n"
    "  paused: false\n"
    "  seen: {start: false, hold: 1s}\n"
    "  mode: [explore, combat]\n"
    "  heat: {start: 1, range: 0..5}\n"
    "sections:\n"
    "  intro: {bars: 1}\n"
    "  chase: {when: seen, sync: beat, tempo: 150, meter: 7/8, lead_in: riser}\n"
    "  fight: {when: mode == combat, sync: now, restart: false, scale: D tuning.scl}\n"
    "  calm: {tempo: {between: 100..130, every: 2 bars}}\n"
    "mix: {bars: [1, 2], lead_in: riser}\n"
    "walker: {moves: tap}\n"
    "paths:\n"
    "  corridor: {from: hall, to: yard, steps: 3 _ (2 1)}\n"
    "  stairs: {from: yard, to: tower, steps: 4 5+7}\n"
    "  bridge: {from: east, to: west, steps: 0 1}\n"
    "tracks:\n"
    "  lead: {walk: true, gate: 2}\n"
    "  solo: {choose: 0 2 4, phrase: 2 beats, lengths: 1/4 1/2, chart: {preview: 1 beat}}\n"
    "  bass:\n"
    "    when: not paused\n"
    "    fade: 1 beat\n"
    "    cc: {74: heat, bend: 0 0.5}\n"
    "    clips:\n"
    "      low: {steps: 0 _ 2? 4, follow: chords}\n"
    "      high: {when: heat > 2, steps: 7 9, rhythm: 3 of 8}\n"
    "  drums: {rate: 1/4, volume: heat, drums: {kick: x.}}\n"
    "  tape:\n"
    "    fade: 1/8\n"
    "    sync: beat\n"
    "    clips:\n"
    "      a: {audio: loop.wav, bars: 1}\n"
    "      b: {when: level > 0 or heat > 3, audio: loop.wav, bars: 2 beats, pickup: 1/8}\n"
    "cues:\n"
    "  riser: {rate: 1/8, steps: 0 1 2}\n"
    "  hit: {trigger: heat >= 4, duck: 0.5, audio: loop.wav, bars: 1 beat}\n"
    "  ending: {steps: 0+4}\n";

static const char duo[] = "tempo: 90\n"
                          "meter: 3/4\n"
                          "params: {heat: {start: 0, range: 0..1}, mode: [combat, rest]}\n"
                          "tracks:\n"
                          "  bass: {steps: 0 _ 4, mpe: true, when: mode == combat}\n"
                          "  tape: {audio: loop.wav, bars: 1}\n"
                          "cues: {hit: {steps: 7, trigger: heat > 0.5}}\n";

static const char tuning[] = "Three steps\n3\n350.0\n3/2\n2\n";

static const char *const names[] = {"band.yaml", "duo.yaml", "tuning.scl", "loop.wav"};
static char folder[] = "fuzz-XXXXXX";

static void remove_folder(void)
{
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        unlink(trial_path(names[i]));
    }
    rmdir(folder);
}

static void fill_folder(void)
{
    // 16,000 samples of 8 bits, at 8,000 a second.
    static const char loop[44 + 16000] = "RIFF\xA4\x3E\0\0WAVEfmt \x10\0\0\0\1\0\1\0"
                                         "\x40\x1F\0\0\x40\x1F\0\0\1\0\10\0data\x80\x3E\0\0";
    trial_write("band.yaml", band, strlen(band));
    trial_write("duo.yaml", duo, strlen(duo));
    trial_write("tuning.scl", tuning, strlen(tuning));
    trial_write("loop.wav", loop, sizeof loop);
}

const char *trial_path(const char *name)
{
    static bool made;
    static char path[64];
    if (!made) {
        made = true;
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
        fill_folder();
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void trial_write(const char *name, const void *bytes, size_t length)
{
    FILE *file = fopen(trial_path(name), "wb");
    REQUIRE(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

WendSong *trial_song(const char *text, size_t length)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendSong *song = NULL;
    const WendStatus status = wend_song_load_text(text, length, trial_path("song.yaml"),
                                                  &trial_options, &song, diagnostics);
    REQUIRE(trial_accepted(status, diagnostics) == (song != NULL));
    wend_diagnostics_free(diagnostics);
    return song;
}

WendSong *trial_band(void)
{
    static WendSong *song;
    if (!song) {
        REQUIRE(!wend_song_load_file(trial_path("band.yaml"), &trial_options, &song, NULL));
    }
    return song;
}
