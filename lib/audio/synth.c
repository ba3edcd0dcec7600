#include "audio/synth.h"

#include "audio/font.h"
#include "audio/note_cache.h"
#include "audio/resampler.h"
#include "audio/voice_reset.h"
#include "base/diagnostics.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// A default note peaks near -18 dBFS, so that a full band stays just clear of the limiter.
#define GAIN 0.85F

enum {
    A4 = 69,
    MAX_FLUID_RATE = 96000, // above it, FluidSynth runs at half the rate
    BEND_CENTRE = 8192,
    MAX_FLUID_BEND_RANGE = 72,
    DRUM_BANK = 128,
    FAMILY_SIZE = 8, // General MIDI groups its instruments in eights: pianos, organs, guitars...
    MIN_VOICES = 256,
    VOICES_PER_TRACK = 32, // FluidSynth looks through them all for each note
    LONGEST_CACHED_BEATS = 16,
    // FluidSynth's inner queue has room to start each voice about once in a block. Past that it
    // loses messages, note-offs among them, so we drop the notes instead.
    VOICES_PER_NOTE = 4,
};

typedef struct BlockAhead {
    Block block;
    bool has_sound;
} BlockAhead;

struct Synth {
    WendFont *font;
    FontData builtin_data;
    fluid_synth_t *fluid;
    fluid_sfont_t *sfont;
    fluid_sfont_t *builtin_sfont; // loaded only if `sfont` has no drums, or nothing else
    int max_starts;               // of notes in one block
    int starts;
    bool sounding; // a note played in the last block
    VoiceReset voice_reset;
    uint32_t sample_rate;  // FluidSynth's
    RateDoubler *doublers; // one for each channel, or null
    int half;              // of their output that is the present block
    NoteCache *cache;      // or null
    bool cached[SYNTH_CHANNELS];
    bool controlled[SYNTH_CHANNELS]; // by a note's lock, which a cached note could not follow
    int voices;
    BlockAhead *ahead; // a row for each block, with one for each channel; or null
    BlockAhead *next_ahead;
    BlockAhead *ahead_end;
    BlockAhead *present; // the row of the present block, or null if that was not rendered ahead
    int output_count;
    float *outputs[2 * SYNTH_CHANNELS];
    Block blocks[];
};

static int program_of(const WendTrackInfo *track)
{
    return MAX(track->instrument, 1) - 1;
}

static bool in_family(fluid_preset_t *preset, int program)
{
    return fluid_preset_get_num(preset) / FAMILY_SIZE == program / FAMILY_SIZE;
}

// Lower is better: the program itself, then the nearest of its family, then the font's first.
// Among equals, the track's bank and then the lowest.
static int distance(fluid_preset_t *preset, const WendTrackInfo *track)
{
    const int program = program_of(track);
    const int bank = fluid_preset_get_banknum(preset);
    // A font's banks have seven bits, so a larger number goes by its upper seven.
    const int wanted = track->bank < DRUM_BANK ? track->bank : track->bank / 128;
    const int number = fluid_preset_get_num(preset);
    const int rank = in_family(preset, program) ? abs(number - program) : FAMILY_SIZE + number;
    return MIN(rank, 255) * 65537 + (bank == wanted ? 0 : 1 + bank);
}

// Null if the track needs a drum kit and there is none, or there is nothing but kits.
static fluid_preset_t *nearest_preset(fluid_sfont_t *sfont, const WendTrackInfo *track)
{
    fluid_preset_t *nearest = NULL;
    int least = INT_MAX;
    fluid_sfont_iteration_start(sfont);
    for (fluid_preset_t *preset; (preset = fluid_sfont_iteration_next(sfont));) {
        const bool is_kit = fluid_preset_get_banknum(preset) == DRUM_BANK;
        if (is_kit == track->drums && distance(preset, track) < least) {
            nearest = preset;
            least = distance(preset, track);
        }
    }
    return nearest;
}

static fluid_preset_t *builtin_preset(Synth *synth, const WendTrackInfo *track)
{
    if (!synth->builtin_sfont) {
        synth->builtin_data = wend_font_data_builtin();
        synth->builtin_sfont = wend_fluid_load(synth->fluid, &synth->builtin_data);
    }
    return synth->builtin_sfont ? nearest_preset(synth->builtin_sfont, track) : NULL;
}

static WendStatus choose_preset(Synth *synth, int channel, const WendTrackInfo *track,
                                WendDiagnostics *diagnostics)
{
    const char *font_name = wend_font_name(synth->font);
    fluid_preset_t *preset = nearest_preset(synth->sfont, track);
    if (!preset) {
        preset = builtin_preset(synth, track);
        if (!preset) {
            return wend_report_no_memory(diagnostics);
        }
        wend_report(diagnostics, WEND_OK, font_name,
                    "this SoundFont has %s, so track '%s' plays the built-in font",
                    track->drums ? "no drums" : "only drums", track->name);
    } else if (track->instrument && !in_family(preset, program_of(track))) {
        wend_report(diagnostics, WEND_OK, font_name,
                    "this SoundFont has no %s %d, so track '%s' plays '%s'",
                    track->drums ? "drum kit" : "instrument", track->instrument, track->name,
                    fluid_preset_get_name(preset));
    }
    fluid_synth_program_select(synth->fluid, channel,
                               fluid_sfont_get_id(fluid_preset_get_sfont(preset)),
                               fluid_preset_get_banknum(preset), fluid_preset_get_num(preset));
    return WEND_OK;
}

static WendStatus start(Synth *synth, const WendTrackInfo *const *tracks, int count,
                        uint32_t sample_rate, WendDiagnostics *diagnostics)
{
    const int voices = CLAMP(count * VOICES_PER_TRACK, MIN_VOICES, MAX_VOICES);
    synth->fluid = wend_fluid_new(count, voices, sample_rate);
    if (!synth->fluid) {
        return wend_report_no_memory(diagnostics);
    }
    synth->sample_rate = sample_rate;
    synth->max_starts = voices / VOICES_PER_NOTE;
    fluid_synth_set_gain(synth->fluid, GAIN);
    if (!wend_voice_reset_init(&synth->voice_reset, synth->fluid, count, sample_rate)) {
        return wend_report_no_memory(diagnostics);
    }
    synth->sfont = wend_font_attach(synth->font, synth->fluid);
    if (!synth->sfont) {
        return wend_font_report_damage(synth->font, diagnostics);
    }
    WendStatus status = WEND_OK;
    for (int channel = 0; channel < count && !status; channel++) {
        synth->outputs[synth->output_count++] = synth->blocks[channel].left;
        synth->outputs[synth->output_count++] = synth->blocks[channel].right;
        if (tracks[channel]->bend_range) {
            fluid_synth_pitch_wheel_sens(synth->fluid, channel,
                                         MIN(tracks[channel]->bend_range, MAX_FLUID_BEND_RANGE));
        }
        const bool again = channel > 0 && tracks[channel] == tracks[channel - 1];
        status = choose_preset(synth, channel, tracks[channel], again ? NULL : diagnostics);
    }
    return status;
}

static bool add_doublers(Synth *synth, int count)
{
    synth->doublers = calloc((size_t)count, sizeof *synth->doublers);
    synth->half = 1;
    for (int channel = 0; synth->doublers && channel < count; channel++) {
        wend_rate_doubler_init(&synth->doublers[channel]);
    }
    return synth->doublers != NULL;
}

WendStatus wend_synth_new(const WendTrackInfo *const *tracks, int count, WendFont *font,
                          uint32_t sample_rate, Synth **synth, WendDiagnostics *diagnostics)
{
    *synth = calloc(1, sizeof(Synth) + (size_t)count * sizeof(Block));
    if (!*synth) {
        return wend_report_no_memory(diagnostics);
    }
    (*synth)->font = wend_font_hold(font);
    const bool doubles = sample_rate > MAX_FLUID_RATE;
    const WendStatus status =
        doubles && !add_doublers(*synth, count)
            ? wend_report_no_memory(diagnostics)
            : start(*synth, tracks, count, sample_rate >> doubles, diagnostics);
    if (status) {
        wend_synth_free(*synth);
        *synth = NULL;
    }
    return status;
}

void wend_synth_free(Synth *synth)
{
    if (synth) {
        wend_note_cache_free(synth->cache);
        wend_font_free_fluid(synth->font, synth->fluid, synth->sfont);
        wend_voice_reset_free(&synth->voice_reset);
        wend_font_release(synth->font);
        free(synth->doublers);
        free(synth->ahead);
        free(synth);
    }
}

bool wend_synth_cache_notes(Synth *synth, int channel)
{
    synth->cache = synth->cache ? synth->cache : wend_note_cache_new(synth->sample_rate, GAIN);
    synth->cached[channel] = synth->cache != NULL;
    return synth->cached[channel];
}

bool wend_synth_allow_ahead(Synth *synth)
{
    synth->ahead = calloc((size_t)synth->output_count / 2 * MAX_BLOCKS_AHEAD, sizeof *synth->ahead);
    return synth->ahead != NULL;
}

bool wend_synth_failed(const Synth *synth)
{
    return synth->cache && wend_note_cache_failed(synth->cache);
}

void wend_synth_note_on(Synth *synth, int channel, const WendNote *note)
{
    if (synth->starts >= synth->max_starts) {
        return;
    }
    synth->starts++;
    // FluidSynth would floor a fraction of a cent.
    const double cents = round(1200 * log2(note->hz / 440) - 100 * (note->key - A4));
    const SynthNote synth_note = {fluid_synth_get_channel_preset(synth->fluid, channel), note->key,
                                  note->velocity, isfinite(cents) ? (int)cents : 0};
    if (!synth->cached[channel] || synth->controlled[channel] || note->beats == 0 ||
        note->beats > LONGEST_CACHED_BEATS || !synth_note.preset ||
        !wend_note_cache_start(synth->cache, channel, &synth_note)) {
        fluid_synth_noteon(synth->fluid, channel, note->key, note->velocity);
        fluid_voice_t *voices[MAX_VOICES + 1];
        wend_synth_note_tune(&synth_note, synth->fluid, channel, voices);
        wend_voice_reset_watch(&synth->voice_reset, voices);
    }
}

void wend_synth_note_off(Synth *synth, int channel, int key)
{
    fluid_synth_noteoff(synth->fluid, channel, key);
    if (synth->cached[channel]) {
        wend_note_cache_release(synth->cache, channel, key);
    }
}

// Data entry and the parameters that it sets. They can choose a tuning, which allocates.
static bool is_data_entry(int number)
{
    return number == 6 || number == 38 || (number >= 96 && number <= 101);
}

void wend_synth_control(Synth *synth, int channel, const WendControl *control)
{
    const int number = control->number;
    synth->controlled[channel] = true;
    if (control->kind == WEND_CONTROL_PRESSURE) {
        fluid_synth_channel_pressure(synth->fluid, channel, control->value);
    } else if (control->kind == WEND_CONTROL_BEND) {
        fluid_synth_pitch_bend(synth->fluid, channel, control->value + BEND_CENTRE);
    } else if (control->kind == WEND_CONTROL_CC && !is_data_entry(number)) {
        fluid_synth_cc(synth->fluid, channel, number, control->value);
    }
}

static void render_voices(Synth *synth)
{
    synth->starts = 0;
    // This call also hands FluidSynth's renderer the changes that were made to single voices.
    synth->voices = fluid_synth_get_active_voice_count(synth->fluid);
    const bool has_voices = synth->voices > 0;
    const bool has_cached = synth->cache && wend_note_cache_is_playing(synth->cache);
    synth->sounding = has_voices || has_cached;
    if (synth->sounding) { // both add to what is there
        memset(synth->blocks, 0, (size_t)synth->output_count / 2 * sizeof(Block));
    }
    if (has_voices) {
        fluid_synth_process(synth->fluid, BLOCK_FRAMES, 0, NULL, synth->output_count,
                            synth->outputs);
        wend_voice_reset_ended(&synth->voice_reset);
    }
    if (has_cached) {
        wend_note_cache_render(synth->cache, synth->blocks);
    }
}

static void render_block(Synth *synth)
{
    synth->half = synth->doublers && !synth->half;
    if (synth->half == 0) {
        render_voices(synth);
    }
    for (int i = 0;
         synth->doublers && synth->half == 0 && synth->sounding && i < synth->output_count / 2;
         i++) {
        wend_rate_doubler_process(&synth->doublers[i], &synth->blocks[i]);
    }
}

static Block *rendered_block(Synth *synth, int channel)
{
    Block *block =
        synth->doublers ? &synth->doublers[channel].halves[synth->half] : &synth->blocks[channel];
    return synth->sounding && wend_block_peak(block) > 0 ? block : NULL;
}

void wend_synth_render_ahead(Synth *synth, int blocks)
{
    BlockAhead *next = synth->ahead;
    for (int i = 0; i < blocks; i++) {
        render_block(synth);
        for (int channel = 0; channel < synth->output_count / 2; channel++, next++) {
            const Block *block = rendered_block(synth, channel);
            next->has_sound = block != NULL;
            if (block) {
                next->block = *block;
            }
        }
    }
    synth->next_ahead = synth->ahead;
    synth->ahead_end = next;
}

void wend_synth_render(Synth *synth)
{
    synth->present = synth->next_ahead != synth->ahead_end ? synth->next_ahead : NULL;
    if (synth->present) {
        synth->next_ahead += synth->output_count / 2;
    } else {
        render_block(synth);
    }
}

int wend_synth_voices(const Synth *synth)
{
    return synth->voices;
}

Block *wend_synth_output(Synth *synth, int channel)
{
    if (!synth->present) {
        return rendered_block(synth, channel);
    }
    return synth->present[channel].has_sound ? &synth->present[channel].block : NULL;
}
