// Making and freeing a mixer and its ensembles.
#include "audio/mixer_state.h"

#include "audio/font.h"
#include "base/diagnostics.h"

#include <wend/engine.h>

#include <stdlib.h>
#include <string.h>

static void find_stems(const Mixer *mixer, const WendSongInfo *song, SongMixer *ensemble,
                       WendDiagnostics *diagnostics)
{
    for (int i = 0; i < ensemble->member_count; i++) {
        const char *name = song->tracks[i]->name;
        const int stem =
            mixer->made ? wend_name_index_find(&mixer->stem_names, name, strlen(name)) : i;
        ensemble->members[i].stem = stem == NOT_FOUND ? NO_STEM : stem;
        if (stem == NOT_FOUND) {
            wend_report(diagnostics, WEND_OK, song->file,
                        "'%s' is in no stem, because the first song has no track of that name",
                        name);
        }
    }
}

WendStatus wend_mixer_prepare(Mixer *mixer, const WendSongInfo *song, SongMixer **ensemble,
                              WendDiagnostics *diagnostics)
{
    *ensemble = NULL;
    SongMixer *made = calloc(1, sizeof *made);
    if (!made) {
        return wend_report_no_memory(diagnostics);
    }
    WendStatus status = wend_song_mixer_init(made, song, mixer->font, mixer->sample_rate,
                                             &mixer->shelf, diagnostics);
    if (!status && mixer->offline && !wend_song_mixer_cache_notes(made, song)) {
        status = wend_report_no_memory(diagnostics);
    }
    if (status) {
        wend_song_mixer_clear(made, &mixer->shelf);
        free(made);
        return status;
    }
    if (mixer->bus_count > 1) {
        find_stems(mixer, song, made, diagnostics);
    }
    atomic_init(&made->holds, 1);
    made->next_made = mixer->made;
    mixer->made = *ensemble = made;
    return WEND_OK;
}

void wend_song_mixer_release(SongMixer *ensemble)
{
    if (ensemble) {
        atomic_fetch_sub(&ensemble->holds, 1);
    }
}

static void free_ensembles(Mixer *mixer, bool even_held)
{
    for (SongMixer **link = &mixer->made; *link;) {
        SongMixer *ensemble = *link;
        if (even_held || atomic_load(&ensemble->holds) == 0) {
            *link = ensemble->next_made;
            wend_song_mixer_clear(ensemble, &mixer->shelf);
            free(ensemble);
        } else {
            link = &ensemble->next_made;
        }
    }
}

bool wend_mixer_failed(const Mixer *mixer)
{
    bool failed = false;
    for (const SongMixer *ensemble = mixer->made; ensemble; ensemble = ensemble->next_made) {
        for (int i = 0; i < ensemble->synth_count; i++) {
            failed |= wend_synth_failed(ensemble->synths[i]);
        }
    }
    return failed;
}

void wend_mixer_collect(Mixer *mixer)
{
    free_ensembles(mixer, false);
}

static bool add_buses(Mixer *mixer, const WendSongInfo *song)
{
    bool added = wend_name_index_init(&mixer->stem_names, &mixer->arena, (size_t)mixer->bus_count);
    for (int i = 0; i < mixer->bus_count && added; i++) {
        added = wend_bus_init(&mixer->buses[i], mixer->sample_rate);
    }
    for (int i = 0; i < mixer->bus_count - 1 && added; i++) {
        const char *name = song->tracks[i]->name;
        const char *copy = wend_arena_string(&mixer->arena, name, strlen(name));
        added = copy && wend_name_index_add(&mixer->stem_names, copy) == i;
    }
    return added;
}

WendStatus wend_mixer_new(const WendSongInfo *song, unsigned flags, WendFont *font,
                          uint32_t sample_rate, Mixer **mixer, WendDiagnostics *diagnostics)
{
    *mixer = NULL;
    if (sample_rate < WEND_MIN_SAMPLE_RATE || sample_rate > WEND_MAX_SAMPLE_RATE) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "the sample rate must be from %d to %d, not %u", WEND_MIN_SAMPLE_RATE,
                           WEND_MAX_SAMPLE_RATE, sample_rate);
    }
    const uint32_t bus_count = 1 + (flags & MIXER_STEMS ? song->track_count : 0);
    Mixer *made = calloc(1, sizeof *made + bus_count * sizeof(Bus));
    if (!made) {
        return wend_report_no_memory(diagnostics);
    }
    made->sample_rate = sample_rate;
    made->font = wend_font_hold(font);
    made->offline = flags & MIXER_OFFLINE;
    made->bus_count = (int)bus_count;
    made->line.beats_per_frame = song->tempo / 60 / sample_rate;
    wend_ring_out_init(&made->ending, sample_rate);
    const WendStatus status = add_buses(made, song)
                                  ? wend_mixer_prepare(made, song, &made->playing, diagnostics)
                                  : wend_report_no_memory(diagnostics);
    if (status) {
        wend_mixer_free(made);
    } else {
        *mixer = made;
    }
    return status;
}

void wend_mixer_free(Mixer *mixer)
{
    if (mixer) {
        free_ensembles(mixer, true);
        for (int i = 0; i < mixer->bus_count; i++) {
            wend_bus_free(&mixer->buses[i]);
        }
        wend_arena_free(&mixer->arena);
        wend_font_release(mixer->font);
        free(mixer);
    }
}
