#include "rig.h"

#include "base/macros.h"

#include <check.h>

#include <math.h>
#include <stdlib.h>

enum {
    MAX_EVENTS = 20000,
};

Rig *rig_new(WendFont *font)
{
    Rig *rig = malloc(sizeof *rig);
    ck_assert_ptr_nonnull(rig);
    *rig = (Rig){
        .font = font,
        .track_count = 1,
        .stem = ALL_TRACKS,
        .rate = 48000,
        .block = 64,
        .diagnostics = wend_diagnostics_new(),
        .events = calloc(MAX_EVENTS, sizeof(WendEvent)),
    };
    for (int i = 0; i < WEND_MAX_TRACKS; i++) {
        rig->tracks[i] =
            (WendTrackInfo){.name = "part", .bus = "music", .channel = 1, .has_notes = true};
    }
    ck_assert(wend_name_index_init(&rig->stems, &rig->arena, 1));
    wend_name_index_add(&rig->stems, "stem");
    return rig;
}

void rig_free(Rig *rig)
{
    wend_font_release(rig->font);
    wend_diagnostics_free(rig->diagnostics);
    wend_arena_free(&rig->arena);
    free(rig->events);
    free(rig);
}

static WendEvent *add(Rig *rig, WendEventType type, int track, double seconds)
{
    if (rig->event_count == MAX_EVENTS) {
        ck_abort_msg("too many events");
    }
    size_t place = rig->event_count++;
    for (; place > 0 && rig->events[place - 1].seconds > seconds; place--) {
        rig->events[place] = rig->events[place - 1];
    }
    rig->events[place] = (WendEvent){.type = type, .track = track, .seconds = seconds};
    return &rig->events[place];
}

void rig_note(Rig *rig, int track, int key, int velocity, double from, double to)
{
    add(rig, WEND_EVENT_NOTE, track, from)->note = (WendNote){.key = key, .velocity = velocity};
    add(rig, WEND_EVENT_NOTE_OFF, track, to)->note = (WendNote){.key = key};
}

void rig_gain(Rig *rig, int track, double at, double volume, double fade, double over)
{
    add(rig, WEND_EVENT_GAIN, track, at)->gain =
        (WendGain){.volume = volume, .fade = fade, .over = over, .untrimmed = volume};
}

void rig_end(Rig *rig, double at, bool ring_out)
{
    add(rig, WEND_EVENT_END, -1, at)->end.ring_out = ring_out;
}

// In 0..1, and never 1.
static double draw(uint32_t *state)
{
    *state = *state * 1664525U + 1013904223U;
    return (*state >> 8) / 16777216.0;
}

void rig_scatter(Rig *rig, uint32_t seed, int notes, double seconds)
{
    for (int i = 0; i < notes; i++) {
        const int track = (int)(draw(&seed) * rig->track_count);
        const int key = 36 + (int)(draw(&seed) * 48);
        const int velocity = 20 + (int)(draw(&seed) * 60);
        const double from = seconds * i / notes;
        rig_note(rig, track, key, velocity, from, fmin(from + draw(&seed) / 4, seconds));
        if (i % 4 == 0) {
            rig_gain(rig, track, from, draw(&seed), 1, i % 8 ? 0 : 0.1);
        }
    }
}

Mixer *rig_mixer(const Rig *rig)
{
    const WendTrackInfo *tracks[WEND_MAX_TRACKS];
    for (int i = 0; i < WEND_MAX_TRACKS; i++) {
        tracks[i] = &rig->tracks[i];
    }
    WendTrackInfo stem;
    if (rig->stem != ALL_TRACKS) {
        stem = rig->tracks[rig->stem];
        stem.name = "stem";
        tracks[rig->stem] = &stem;
    }
    const MixerConfig config = {.font = rig->font,
                                .sample_rate = rig->rate,
                                .stems = rig->stem != ALL_TRACKS ? &rig->stems : NULL};
    const WendSongInfo song = {.track_count = rig->track_count, .tracks = tracks};
    Mixer *mixer = NULL;
    ck_assert_int_eq(wend_mixer_new(&song, &config, &mixer, rig->diagnostics), WEND_OK);
    return mixer;
}

void rig_run(const Rig *rig, Mixer *mixer, Sound *sound)
{
    uint32_t seed = 1;
    size_t next = 0;
    size_t done = 0;
    while (done < sound->frames && !wend_mixer_finished(mixer)) {
        const size_t block = rig->block ? rig->block : 1 + (size_t)(draw(&seed) * MIXER_MAX_BLOCK);
        const size_t end = MIN(done + block, sound->frames);
        while (next < rig->event_count &&
               rig->events[next].seconds * rig->rate < (double)(end + MIXER_LOOKAHEAD)) {
            wend_mixer_handle(mixer, &rig->events[next++]);
        }
        wend_mixer_render(mixer, sound->samples + 2 * done, (uint32_t)(end - done));
        if (rig->stem != ALL_TRACKS) {
            wend_mixer_read_stem(mixer, 0, sound->samples + 2 * done, (uint32_t)(end - done));
        }
        done = end;
    }
    sound->frames = done;
}

Sound rig_play(const Rig *rig, double seconds)
{
    const size_t frames = (size_t)lround(seconds * rig->rate);
    Sound sound = {calloc(frames, 2 * sizeof(float)), frames, rig->rate};
    Mixer *mixer = rig_mixer(rig);
    rig_run(rig, mixer, &sound);
    wend_mixer_free(mixer);
    return sound;
}
