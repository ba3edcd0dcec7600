#include "midi/encoder.h"

#include "base/macros.h"
#include "midi/tracks.h"
#include "theory/pitch.h"

#include <math.h>
#include <string.h>

static void add_slot(SlotSet *set, int slot)
{
    set->words[slot / 64] |= UINT64_C(1) << (slot % 64);
}

static void remove_slot(SlotSet *set, int slot)
{
    set->words[slot / 64] &= ~(UINT64_C(1) << (slot % 64));
}

static bool is_empty(const SlotSet *set)
{
    uint64_t any = 0;
    for (size_t i = 0; i < COUNT_OF(set->words); i++) {
        any |= set->words[i];
    }
    return any == 0;
}

void wend_midi_encoder_init(MidiEncoder *encoder, MidiRoute route, MidiSink sink, void *user)
{
    memset(encoder, 0, sizeof *encoder);
    encoder->route = route;
    encoder->outlet = (MidiOutlet){.sink = sink, .user = user};
    for (int slot = 0; slot < MIDI_SLOTS; slot++) {
        encoder->tracks[slot].number = NOT_ROUTED;
    }
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        wend_channel_init(&encoder->channels[channel], channel);
        encoder->tenancies[channel].slot = NOT_SET;
    }
}

void wend_midi_encoder_start(MidiEncoder *encoder, const WendSongInfo *song)
{
    wend_midi_tracks_load(encoder, song, 0);
    wend_midi_encoder_flush(encoder);
}

static MidiVoice *touch(MidiEncoder *encoder, int channel, int key)
{
    const int index = channel * MIDI_KEYS + key;
    MidiVoice *voice = &encoder->voices[index];
    if (!voice->touched) {
        voice->touched = true;
        encoder->touched[encoder->touched_count++] = (uint16_t)index;
    }
    encoder->tenancies[channel].used = ++encoder->note_count;
    return voice;
}

static bool is_wanted(const MidiVoice *voice)
{
    return (voice->sounding || voice->touched) &&
           !(is_empty(&voice->holders) && is_empty(&voice->strikers));
}

// What a note would spoil on a channel, from nothing to another note on its very key.
static int harm(const MidiEncoder *encoder, int channel, int key, int detune)
{
    const MidiVoice *voices = &encoder->voices[(size_t)channel * MIDI_KEYS];
    bool busy = false;
    for (int i = 0; i < MIDI_KEYS && !busy; i++) {
        busy = is_wanted(&voices[i]);
    }
    return busy + (busy && encoder->tenancies[channel].detune != detune) +
           2 * is_wanted(&voices[key]);
}

// Of the members that are as good, it takes the one whose last note has had longest to die away.
static int choose_channel(const MidiEncoder *encoder, const MidiTrack *track, int key, int detune)
{
    int best = track->channel;
    int least = INT32_MAX;
    for (int place = 1; place <= track->members; place++) {
        const int channel = wend_zone_channel(track->zone, place);
        const int cost = harm(encoder, channel, key, detune);
        const bool older = encoder->tenancies[channel].used < encoder->tenancies[best].used;
        if (cost < least || (cost == least && older)) {
            best = channel;
            least = cost;
        }
    }
    return best;
}

static int detune_of(const WendNote *note)
{
    const double semitones = note->hz > 0 ? wend_detune(note->hz, note->key) : 0;
    return semitones == 0
               ? 0
               : (int)lround(CLAMP(semitones, -BEND_RANGE, BEND_RANGE) * BEND_PER_SEMITONE);
}

static void strike(MidiEncoder *encoder, int slot, const WendNote *note)
{
    MidiTrack *track = &encoder->tracks[slot];
    // The volume controller of a shared channel would move the other tracks too.
    const double volume = track->shares_channel ? track->volumes[note->side] : 1;
    if (volume <= 0) {
        return; // a synth that ignores velocity would play it at full strength
    }
    const double gain = note->mean_gain * volume;
    const long scaled =
        gain == 1 ? note->velocity : lround(note->velocity * note->mean_gain * volume);
    const uint8_t velocity = (uint8_t)CLAMP(scaled, 1, 127);
    const int detune = detune_of(note);
    const int channel = choose_channel(encoder, track, note->key, detune);
    encoder->tenancies[channel].detune = detune;
    track->side = note->side;

    MidiVoice *voice = touch(encoder, channel, note->key);
    if (is_empty(&voice->strikers) || velocity > voice->velocity) {
        voice->striker = (uint8_t)slot;
        voice->velocity = velocity;
        voice->detune = (int16_t)detune;
    }
    voice->id = note->id;
    add_slot(&voice->strikers, slot);
}

// A note that ends at the tick of its start is never sent. One whose key has since been struck by
// another track is no longer among the holders, so its off changes nothing.
static void release(MidiEncoder *encoder, int slot, const WendNote *note)
{
    const MidiTrack *track = &encoder->tracks[slot];
    for (int place = track->members > 0; place <= track->members; place++) {
        const int channel = place ? wend_zone_channel(track->zone, place) : track->channel;
        if (place == 0 || encoder->voices[channel * MIDI_KEYS + note->key].id == note->id) {
            MidiVoice *voice = touch(encoder, channel, note->key);
            remove_slot(&voice->holders, slot);
            remove_slot(&voice->strikers, slot);
        }
    }
}

static void send_controls(MidiEncoder *encoder)
{
    for (int i = 0; i < encoder->control_count; i++) {
        const GatheredControl *gathered = &encoder->controls[i];
        const WendControl *control = &gathered->control;
        MidiOut out = wend_midi_out_for(encoder, gathered->number);
        // A bend may be carrying a note's tuning.
        out.can_wait =
            control->kind != WEND_CONTROL_BEND || !encoder->channels[gathered->channel].has_range;
        wend_channel_control(&encoder->channels[gathered->channel], &out, control);
    }
    encoder->control_count = 0;
}

// Only a controller's last value at a tick is sent.
static void gather_control(MidiEncoder *encoder, const MidiTrack *track, const WendControl *control)
{
    if (encoder->control_count == MAX_GATHERED_CONTROLS) {
        wend_midi_encoder_flush(encoder);
    }
    GatheredControl *place = encoder->controls;
    const GatheredControl *end = place + encoder->control_count;
    while (place < end &&
           (place->channel != track->channel || place->control.kind != control->kind ||
            place->control.number != control->number)) {
        place++;
    }
    encoder->control_count += place == end;
    *place = (GatheredControl){track->number, track->channel, *control};
}

static void handle_track(MidiEncoder *encoder, int slot, const WendEvent *event)
{
    MidiTrack *track = &encoder->tracks[slot];
    if (event->type == WEND_EVENT_NOTE) {
        strike(encoder, slot, &event->note);
    } else if (event->type == WEND_EVENT_NOTE_OFF) {
        release(encoder, slot, &event->note);
    } else if (event->type == WEND_EVENT_CONTROL) {
        gather_control(encoder, track, &event->control);
    } else if (event->type == WEND_EVENT_GAIN) {
        track->volumes[event->gain.side] = event->gain.volume;
        track->has_volume |= event->gain.has_volume;
        encoder->levels_touched = true;
    }
}

void wend_midi_encoder_handle(MidiEncoder *encoder, const WendEvent *event)
{
    if (event->tick != encoder->outlet.tick) {
        wend_midi_encoder_flush(encoder);
        encoder->outlet.tick = event->tick;
        encoder->outlet.seconds = event->seconds;
    }
    const int slot = wend_midi_slot(event->deck, event->track);
    if (event->type == WEND_EVENT_LOAD) {
        wend_midi_tracks_load(encoder, event->song, event->deck);
    } else if (event->type == WEND_EVENT_TRANSPORT) {
        encoder->paused = event->transport.paused;
    } else if (event->type == WEND_EVENT_END) {
        encoder->ended = true;
    } else if (event->track >= 0 && encoder->tracks[slot].number != NOT_ROUTED) {
        handle_track(encoder, slot, event);
    }
}

static int striker_number(const MidiEncoder *encoder, int index)
{
    return encoder->tracks[encoder->voices[index].striker].number;
}

static void send_off(MidiEncoder *encoder, int index, bool urgent)
{
    MidiVoice *voice = &encoder->voices[index];
    MidiOut out = wend_midi_out_for(encoder, voice->owner);
    out.urgent = urgent;
    voice->sounding = false;
    wend_midi_send(&out, wend_midi_note(MIDI_NOTE_OFF, index, MIDI_RELEASE_VELOCITY));
}

// Leaves in the list only the voices to be struck, by track, which is how a file is played.
static void send_offs(MidiEncoder *encoder)
{
    for (int i = 0; i < encoder->touched_count; i++) {
        const int index = encoder->touched[i];
        const MidiVoice *voice = &encoder->voices[index];
        if (voice->sounding && !is_empty(&voice->strikers) &&
            striker_number(encoder, index) < voice->owner) {
            send_off(encoder, index, true);
        }
    }
    int kept = 0;
    for (int i = 0; i < encoder->touched_count; i++) {
        const int index = encoder->touched[i];
        MidiVoice *voice = &encoder->voices[index];
        const bool struck = !is_empty(&voice->strikers);
        voice->touched = false;
        if (voice->sounding && (struck || is_empty(&voice->holders))) {
            send_off(encoder, index, false);
        }
        int place = kept;
        while (struck && place > 0 &&
               striker_number(encoder, encoder->touched[place - 1]) >
                   striker_number(encoder, index)) {
            encoder->touched[place] = encoder->touched[place - 1];
            place--;
        }
        encoder->touched[place] = (uint16_t)index;
        kept += struck;
    }
    encoder->touched_count = kept;
}

// The channels that a song on its way out strikes at this tick.
static ChannelSet still_in_use(const MidiEncoder *encoder)
{
    ChannelSet channels = 0;
    for (int i = 0; i < encoder->touched_count; i++) {
        const int index = encoder->touched[i];
        if (encoder->tracks[encoder->voices[index].striker].deck != encoder->deck) {
            channels |= wend_channel_bit(index / MIDI_KEYS);
        }
    }
    return channels;
}

static void send_ons(MidiEncoder *encoder)
{
    ChannelSet tuned = 0; // a chord on one channel is tuned by its first note
    for (int i = 0; i < encoder->touched_count; i++) {
        const int index = encoder->touched[i];
        const int channel = index / MIDI_KEYS;
        MidiVoice *voice = &encoder->voices[index];
        const MidiTrack *track = &encoder->tracks[voice->striker];
        const MidiOut out = wend_midi_out_for(encoder, track->number);
        if (channel != track->channel) {
            wend_midi_tracks_claim(encoder, voice->striker, track->channel);
        }
        wend_midi_tracks_claim(encoder, voice->striker, channel);
        if (!(tuned & wend_channel_bit(channel))) {
            wend_channel_detune(&encoder->channels[channel], &out, voice->detune);
        }
        tuned |= wend_channel_bit(channel);
        voice->holders = voice->strikers;
        voice->strikers = (SlotSet){0};
        voice->owner = track->number;
        voice->sounding = true;
        wend_midi_send(&out, wend_midi_note(MIDI_NOTE_ON, index, voice->velocity));
    }
    encoder->touched_count = 0;
}

void wend_midi_encoder_flush(MidiEncoder *encoder)
{
    send_offs(encoder);
    if (encoder->needs_set_up) {
        wend_midi_tracks_set_up(encoder, still_in_use(encoder));
    }
    if (encoder->levels_touched) {
        wend_midi_tracks_level(encoder);
        encoder->levels_touched = false;
    }
    send_controls(encoder);
    if (encoder->ended || encoder->paused != encoder->pedals_lifted) {
        wend_midi_tracks_rest(encoder);
    }
    send_ons(encoder);
}
