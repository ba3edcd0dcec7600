// Turns layers into preset zones. A preset's settings are added to the format's defaults.
#include "font.h"
#include "programs.h"

#include <math.h>

enum {
    PROGRAM_COUNT = 128,
    DEFAULT_TIME = -12000,
    DEFAULT_CUTOFF = 13500,
    DECAY_CENTS_PER_KEY = 45, // decays halve in a little over two octaves
    CUTOFF_CENTS_PER_KEY = 60,
    SIDE_PAN = 400,
    REVERB_SEND = 120, // tenths of a percent
};

static const double usual_velocity = 96 / 127.0;
static const double chorus_db = -11;
static const double vibrato_delay = 0.25;

static int absolute_cents(double hz)
{
    return (int)lround(6900 + 1200 * log2(hz / 440));
}

static void set_time(Level *zone, Generator generator, double seconds)
{
    if (seconds > 0) {
        sf2_set(zone, generator, sf2_timecents(seconds) - DEFAULT_TIME);
    }
}

static void set_envelope(Level *zone, const Layer *layer)
{
    const Envelope *envelope = &layer->envelope;
    set_time(zone, GEN_ATTACK, envelope->attack);
    set_time(zone, GEN_RELEASE, sf2_fall_time(envelope->release));
    if (envelope->decay > 0) {
        set_time(zone, GEN_DECAY, sf2_fall_time(envelope->decay));
        sf2_set(zone, GEN_KEY_TO_DECAY, timbres[layer->timbre].unpitched ? 0 : DECAY_CENTS_PER_KEY);
        sf2_set(zone, GEN_SUSTAIN, layer->sustain < 0 ? (int)(-10 * layer->sustain) : 1000);
    }
}

static void set_filter(Level *zone, const Layer *layer)
{
    if (layer->cutoff > 0) {
        const int touch = (int)(1200 * layer->touch);
        const int at_full_velocity = (int)(touch * (1 - usual_velocity));
        const int at_key_64 = (64 - MIDDLE_C) * CUTOFF_CENTS_PER_KEY;
        const int cutoff = absolute_cents(layer->cutoff) + at_full_velocity + at_key_64;
        sf2_set(zone, GEN_CUTOFF, cutoff - DEFAULT_CUTOFF);
        sf2_set(zone, GEN_RESONANCE, (int)(10 * layer->resonance));
        sf2_modulate(zone, FROM_SOFTNESS, GEN_CUTOFF, -touch);
        sf2_modulate(zone, FROM_KEY_AROUND_64, GEN_CUTOFF, 64 * CUTOFF_CENTS_PER_KEY);
    }
}

static void set_sweep(Level *zone, const Layer *layer)
{
    const Sweep *sweep = &layer->sweep;
    if (sweep->decay > 0) {
        sf2_set(zone, GEN_SWEEP_TO_CUTOFF, (int)(1200 * sweep->octaves));
        sf2_set(zone, GEN_SWEEP_TO_PITCH, (int)layer->bend);
        sf2_set(zone, GEN_SWEEP_SUSTAIN, 1000);
        set_time(zone, GEN_SWEEP_ATTACK, sweep->attack);
        set_time(zone, GEN_SWEEP_DECAY, sweep->decay);
        set_time(zone, GEN_SWEEP_RELEASE, sweep->decay);
    }
}

static void set_waves(Level *zone, const Layer *layer)
{
    if (layer->vibrato.hz > 0) {
        sf2_set(zone, GEN_VIBRATO_TO_PITCH, (int)layer->vibrato.depth);
        sf2_set(zone, GEN_VIBRATO_RATE, absolute_cents(layer->vibrato.hz));
        set_time(zone, GEN_VIBRATO_DELAY, timbres[layer->timbre].unpitched ? 0 : vibrato_delay);
    }
    if (layer->tremolo.hz > 0) {
        sf2_set(zone, GEN_LFO_TO_VOLUME, (int)(10 * layer->tremolo.depth));
        sf2_set(zone, GEN_LFO_RATE, absolute_cents(layer->tremolo.hz));
    }
}

// `side` is 0 for the layer itself, and -1 or 1 for the copies that make its chorus.
static void add_zone(Level *zone, const Layer *layer, int side)
{
    sf2_begin_zone(zone, 0, LAST_KEY);
    set_envelope(zone, layer);
    set_filter(zone, layer);
    set_sweep(zone, layer);
    set_waves(zone, layer);
    sf2_set_gain(zone, layer->db + (side ? chorus_db : 0));
    sf2_set(zone, GEN_SEMITONES, (int)layer->semitones);
    sf2_set(zone, GEN_CENTS, side * (int)layer->chorus);
    sf2_set(zone, GEN_PAN, side * SIDE_PAN);
    sf2_set(zone, GEN_REVERB, REVERB_SEND);
    sf2_set(zone, GEN_INSTRUMENT, (int)layer->timbre);
}

void add_presets(Sf2 *font)
{
    int programs = 0;
    for (size_t i = 0; i < layer_count; i++) {
        const Layer *layer = &layers[i];
        if (layer->name) {
            sf2_begin_preset(font, layer->name, 0, programs++);
        }
        add_zone(&font->presets, layer, 0);
        if (layer->chorus > 0) {
            add_zone(&font->presets, layer, -1);
            add_zone(&font->presets, layer, 1);
        }
    }
    if (programs != PROGRAM_COUNT) {
        fail("programs.c", "there must be 128 named layers");
    }
}
