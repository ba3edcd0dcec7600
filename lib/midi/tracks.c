#include "midi/tracks.h"

#include <math.h>

enum {
    DEFAULT_VOLUME = 100, // of a General MIDI channel
};

static MidiPatch patch_of(const WendTrackInfo *info)
{
    // The centre is 64, which leaves one step more to the left than to the right.
    const int pan = 64 + (int)lround(info->pan * (info->pan < 0 ? 64 : 63));
    return (MidiPatch){info->bank, info->instrument ? info->instrument - 1 : NOT_SET,
                       info->has_pan ? pan : NOT_SET};
}

static void plan_zones(MidiEncoder *encoder, const WendSongInfo *song, MidiTrack *tracks)
{
    ChannelSet taken = 0;
    MidiTrack *wanting[WEND_MAX_TRACKS];
    int channels[WEND_MAX_TRACKS] = {0};
    int count = 0;
    for (uint32_t i = 0; i < song->track_count; i++) {
        if (tracks[i].number != NOT_ROUTED && song->tracks[i]->mpe) {
            // Without a port of its own it may well meet a General MIDI synth.
            taken |= song->tracks[i]->port ? 0 : wend_channel_bit(MIDI_DRUM_CHANNEL);
            wanting[count] = &tracks[i];
            channels[count++] = tracks[i].channel;
        } else if (tracks[i].number != NOT_ROUTED) {
            taken |= wend_channel_bit(tracks[i].channel);
        }
    }
    Zone zones[WEND_MAX_TRACKS];
    wend_zones_plan(taken, channels, count, zones, encoder->zone_sizes);
    for (int i = 0; i < count; i++) {
        encoder->lacked_zone |= zones[i] == NO_ZONE;
        if (zones[i] != NO_ZONE) {
            wanting[i]->zone = zones[i];
            wanting[i]->channel = wend_zone_channel(zones[i], 0);
            wanting[i]->members = encoder->zone_sizes[zones[i]];
        }
    }
}

// Tracks on other ports may have the same channel, and do not count.
static void find_sharers(MidiTrack *tracks)
{
    int users[MIDI_CHANNELS] = {0};
    for (int i = 0; i < WEND_MAX_TRACKS; i++) {
        users[tracks[i].channel] += tracks[i].number != NOT_ROUTED;
    }
    for (int i = 0; i < WEND_MAX_TRACKS; i++) {
        tracks[i].shares_channel = users[tracks[i].channel] > 1;
    }
}

void wend_midi_tracks_load(MidiEncoder *encoder, const WendSongInfo *song, uint32_t deck)
{
    const int first = wend_midi_slot(deck, 0);
    MidiTrack *tracks = &encoder->tracks[first];
    for (int i = 0; i < WEND_MAX_TRACKS; i++) {
        tracks[i].number = NOT_ROUTED;
    }
    for (int i = 0; i < (int)song->track_count; i++) {
        const WendTrackInfo *info = song->tracks[i];
        const int number = encoder->route ? encoder->route(encoder->outlet.user, song, deck, i) : i;
        tracks[i] = (MidiTrack){.number = wend_is_audio_alone(info) ? NOT_ROUTED : number,
                                .deck = deck,
                                .channel = info->channel - 1,
                                .zone = NO_ZONE,
                                .patch = patch_of(info),
                                .volumes = {1, 1}};
    }
    plan_zones(encoder, song, tracks);
    find_sharers(tracks);
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        MidiTenancy *tenancy = &encoder->tenancies[channel];
        if (tenancy->slot >= first && tenancy->slot < first + WEND_MAX_TRACKS) {
            tenancy->slot = NOT_SET;
        }
    }
    encoder->deck = deck;
    encoder->needs_set_up = true;
}

static void level(MidiEncoder *encoder, int index, bool can_wait)
{
    MidiTenancy *tenancy = &encoder->tenancies[index];
    MidiChannel *channel = &encoder->channels[index];
    const MidiTrack *track = &encoder->tracks[tenancy->slot];
    MidiOut out = wend_midi_out_for(encoder, track->number);
    out.can_wait = can_wait;
    if (track->has_volume && !track->shares_channel) {
        // An MPE synth would apply the manager's volume as well as a member's.
        const bool is_member = index != track->channel;
        const int volume = (int)lround(127 * track->volumes[track->side]);
        wend_channel_set_volume(channel, &out, is_member ? NOT_SET : volume);
        tenancy->volume_deck = is_member ? tenancy->volume_deck : track->deck;
    }
    if (channel->volume != NOT_SET && tenancy->volume_deck != track->deck) {
        wend_channel_set_volume(channel, &out, DEFAULT_VOLUME); // another song turned it down
    }
}

void wend_midi_tracks_claim(MidiEncoder *encoder, int slot, int channel)
{
    const MidiTrack *track = &encoder->tracks[slot];
    const MidiOut out = wend_midi_out_for(encoder, track->number);
    encoder->tenancies[channel].slot = slot;
    wend_channel_set_patch(&encoder->channels[channel], &out, &track->patch);
    level(encoder, channel, false);
}

void wend_midi_tracks_level(MidiEncoder *encoder)
{
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        if (encoder->tenancies[channel].slot != NOT_SET) {
            level(encoder, channel, true);
        }
    }
}

// The number of a track that can carry a message about this channel, or NOT_ROUTED.
static int carrier(const MidiEncoder *encoder, int channel)
{
    const int slot = encoder->tenancies[channel].slot;
    int number = slot == NOT_SET ? NOT_ROUTED : encoder->tracks[slot].number;
    for (int i = 0; i < MIDI_SLOTS && number == NOT_ROUTED; i++) {
        number = encoder->tracks[i].number;
    }
    return number;
}

static void send_zone(MidiEncoder *encoder, Zone zone, int number)
{
    const int size = encoder->zone_sizes[zone];
    if (size == encoder->sent_zone_sizes[zone] || number == NOT_ROUTED) {
        return;
    }
    encoder->sent_zone_sizes[zone] = size;
    const MidiOut out = wend_midi_out_for(encoder, number);
    wend_channel_set_zone(&encoder->channels[wend_zone_channel(zone, 0)], &out, size);
    // A zone starts with a range of 48, which is coarse, and more than other synths can take.
    for (int place = 1; place <= size; place++) {
        wend_channel_set_range(&encoder->channels[wend_zone_channel(zone, place)], &out);
    }
}

void wend_midi_tracks_set_up(MidiEncoder *encoder, ChannelSet busy)
{
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        const MidiOut out = wend_midi_out_for(encoder, carrier(encoder, channel));
        if (out.track != NOT_ROUTED) {
            wend_channel_let_go(&encoder->channels[channel], &out);
        }
    }
    for (Zone zone = ZONE_LOWER; zone < ZONE_COUNT; zone++) {
        if (encoder->zone_sizes[zone] == 0) {
            send_zone(encoder, zone, carrier(encoder, wend_zone_channel(zone, 0)));
        }
    }
    const int first = wend_midi_slot(encoder->deck, 0);
    for (int slot = first; slot < first + WEND_MAX_TRACKS; slot++) {
        const MidiTrack *track = &encoder->tracks[slot];
        if (track->number != NOT_ROUTED && track->zone != NO_ZONE) {
            send_zone(encoder, track->zone, track->number);
        }
        for (int place = 0; track->number != NOT_ROUTED && place <= track->members; place++) {
            const int channel = place ? wend_zone_channel(track->zone, place) : track->channel;
            if (!(busy & wend_channel_bit(channel))) {
                wend_midi_tracks_claim(encoder, slot, channel);
            }
            busy |= wend_channel_bit(channel);
        }
    }
    encoder->needs_set_up = false;
}

void wend_midi_tracks_rest(MidiEncoder *encoder)
{
    for (int index = 0; index < MIDI_CHANNELS; index++) {
        MidiChannel *channel = &encoder->channels[index];
        const MidiOut out = wend_midi_out_for(encoder, carrier(encoder, index));
        if (out.track != NOT_ROUTED && encoder->ended) {
            channel->detune = 0;
            wend_channel_let_go(channel, &out);
        } else if (out.track != NOT_ROUTED) {
            wend_channel_lift_pedal(channel, &out, encoder->paused);
        }
    }
    encoder->pedals_lifted = encoder->paused;
}
