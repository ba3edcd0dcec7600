#include "midi/encoder.h"

#include "base/macros.h"
#include "theory/pitch.h"

#include <math.h>
#include <string.h>

// What General MIDI starts a channel with. The first HELD_CONTROLS are those that a track holds.
static const WendControl defaults[] = {
    {.kind = WEND_CONTROL_CC, .number = MIDI_CONTROL_SUSTAIN},
    {.kind = WEND_CONTROL_CC, .number = MIDI_CONTROL_SOSTENUTO},
    {.kind = WEND_CONTROL_CC, .number = MIDI_CONTROL_HOLD},
    {.kind = WEND_CONTROL_BEND},
    {.kind = WEND_CONTROL_PRESSURE},
    {.kind = WEND_CONTROL_CC, .number = MIDI_CONTROL_MODULATION},
    {.kind = WEND_CONTROL_CC, .number = MIDI_CONTROL_PORTAMENTO},
    {.kind = WEND_CONTROL_CC, .number = MIDI_CONTROL_SOFT},
    {.kind = WEND_CONTROL_CC, .number = MIDI_CONTROL_EXPRESSION, .value = 127},
    {.kind = WEND_CONTROL_CC, .number = MIDI_CONTROL_VOLUME, .value = MIDI_DEFAULT_VOLUME},
    {.kind = WEND_CONTROL_CC, .number = MIDI_CONTROL_PAN, .value = 64},
    {.kind = WEND_CONTROL_CC, .number = MIDI_CONTROL_REVERB, .value = 40},
};

_Static_assert(WEND_CONTROL_CC == 0 && WEND_CONTROL_NRPN == 3, "the kinds follow the CCs");

static int control_index(const WendControl *control)
{
    return control->kind == WEND_CONTROL_CC ? control->number : 127 + (int)control->kind;
}

// A controller's place in `defaults`, or the length of that list if it has none.
static size_t default_index(const WendControl *control)
{
    size_t i = 0;
    while (i < COUNT_OF(defaults) && control_index(&defaults[i]) != control_index(control)) {
        i++;
    }
    return i;
}

static int slot_of(uint32_t deck, int track)
{
    return (int)(deck % 2) * WEND_MAX_TRACKS + track;
}

// The encoder's output, for a message of the track with this number.
static MidiOut out_for(const MidiEncoder *encoder, int number)
{
    return (MidiOut){.destination = &encoder->destination, .track = number};
}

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

static bool has_deck(const SlotSet *set, uint32_t deck)
{
    uint64_t any = 0;
    for (int i = 0; i < WEND_MAX_TRACKS / 64; i++) {
        any |= set->words[slot_of(deck, 0) / 64 + i];
    }
    return any != 0;
}

// Whether the newest song has a note on the channel that sounds, or starts at this tick.
static bool newest_is_playing(const MidiEncoder *encoder, int channel)
{
    const MidiVoice *voices = &encoder->voices[(size_t)channel * MIDI_KEYS];
    for (const MidiVoice *voice = voices; voice < voices + MIDI_KEYS; voice++) {
        if (has_deck(&voice->starters, encoder->deck) ||
            (voice->sounding && has_deck(&voice->holders, encoder->deck))) {
            return true;
        }
    }
    return false;
}

static bool may_claim(const MidiEncoder *encoder, const MidiTrack *track, int channel)
{
    return track->deck == encoder->deck || !newest_is_playing(encoder, channel);
}

// The number of the first track that claims the channel with a note at this tick, or NOT_ROUTED.
// For use after send_offs().
static int first_claimant(const MidiEncoder *encoder, int channel)
{
    for (int i = 0; i < encoder->touched_count; i++) {
        const int index = encoder->touched[i];
        const MidiTrack *track = &encoder->tracks[encoder->voices[index].starter];
        if (index / MIDI_KEYS == channel && may_claim(encoder, track, channel)) {
            return track->number;
        }
    }
    return NOT_ROUTED;
}

static void send_control(MidiEncoder *encoder, int channel, const MidiOut *out,
                         const WendControl *control)
{
    const bool is_bend = control->kind == WEND_CONTROL_BEND;
    const int claimant = is_bend ? first_claimant(encoder, channel) : NOT_ROUTED;
    if (claimant != NOT_ROUTED && (claimant != out->track || encoder->needs_set_up)) {
        encoder->channels[channel].lane_bend = control->value; // it is sent with that note's tuning
    } else {
        wend_channel_control(&encoder->channels[channel], out, control);
    }
}

// Sends a controller's default if an earlier song moved it and the newest has not.
static void reset_control(MidiEncoder *encoder, int channel, const MidiOut *out,
                          const WendControl *control)
{
    if (!encoder->uses[channel].set_by_newest[control_index(control)] &&
        wend_channel_differs(&encoder->channels[channel], control)) {
        send_control(encoder, channel, out, control);
    }
}

// Does that for all the defaults, but for a volume, pan or reverb that `track` is about to send.
static void reset_leftovers(MidiEncoder *encoder, int index, const MidiTrack *track)
{
    MidiChannel *channel = &encoder->channels[index];
    const MidiOut out = out_for(encoder, track->number);
    const bool sends_volume =
        track->has_volume && !track->shares_channel && index == track->channel;
    for (const WendControl *control = defaults; control < defaults + COUNT_OF(defaults);
         control++) {
        if (!(control->number == MIDI_CONTROL_VOLUME && sends_volume) &&
            !(control->number == MIDI_CONTROL_PAN && track->patch.pan != NOT_SET) &&
            !(control->number == MIDI_CONTROL_REVERB && track->patch.reverb != NOT_SET)) {
            reset_control(encoder, index, &out, control);
        }
    }
    if (channel->patch.bend_range != NOT_SET && track->patch.bend_range == NOT_SET) {
        channel->patch.bend_range = NOT_SET;
        wend_channel_set_range(channel, &out);
    }
    channel->volume = channel->controls[MIDI_CONTROL_VOLUME];
    channel->patch.pan = channel->controls[MIDI_CONTROL_PAN];
    channel->patch.reverb = channel->controls[MIDI_CONTROL_REVERB];
    encoder->uses[index].has_leftovers = false;
}

static MidiPatch patch_of(const WendTrackInfo *info)
{
    // The centre is 64, which leaves one step more to the left than to the right.
    const int pan = 64 + (int)lround(info->pan * (info->pan < 0 ? 64 : 63));
    return (MidiPatch){info->bank, info->instrument ? info->instrument - 1 : NOT_SET,
                       info->has_pan ? pan : NOT_SET,
                       info->has_reverb ? (int)lround(info->reverb * 127) : NOT_SET,
                       info->bend_range ? info->bend_range : NOT_SET};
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
    MpeZone zones[WEND_MAX_TRACKS];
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
static void find_shared_channels(MidiTrack *tracks)
{
    int users[MIDI_CHANNELS] = {0};
    for (int i = 0; i < WEND_MAX_TRACKS; i++) {
        users[tracks[i].channel] += tracks[i].number != NOT_ROUTED;
    }
    for (int i = 0; i < WEND_MAX_TRACKS; i++) {
        tracks[i].shares_channel = users[tracks[i].channel] > 1;
    }
}

// Copies what it needs of a song, in place of the one before last.
static void load_tracks(MidiEncoder *encoder, const WendSongInfo *song, uint32_t deck)
{
    const int first = slot_of(deck, 0);
    MidiTrack *tracks = &encoder->tracks[first];
    for (int i = 0; i < WEND_MAX_TRACKS; i++) {
        tracks[i].number = NOT_ROUTED;
    }
    for (int i = 0; i < (int)song->track_count; i++) {
        const WendTrackInfo *info = song->tracks[i];
        const int number =
            encoder->route ? encoder->route(encoder->destination.user, song, deck, i) : i;
        tracks[i] = (MidiTrack){.number = wend_is_audio_alone(info) ? NOT_ROUTED : number,
                                .deck = deck,
                                .channel = info->channel - 1,
                                .zone = NO_ZONE,
                                .patch = patch_of(info),
                                .volumes = {1, 1}};
    }
    plan_zones(encoder, song, tracks);
    find_shared_channels(tracks);
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        MidiChannelUse *use = &encoder->uses[channel];
        if (use->slot >= first && use->slot < first + WEND_MAX_TRACKS) {
            use->slot = NOT_SET;
        }
        use->has_leftovers = true;
        memset(use->set_by_newest, 0, sizeof use->set_by_newest);
    }
    for (const MidiTrack *track = tracks; track < tracks + song->track_count; track++) {
        encoder->uses[track->channel].set_by_newest[MIDI_CONTROL_PAN] |=
            track->number != NOT_ROUTED && track->patch.pan != NOT_SET;
        encoder->uses[track->channel].set_by_newest[MIDI_CONTROL_REVERB] |=
            track->number != NOT_ROUTED && track->patch.reverb != NOT_SET;
    }
    encoder->deck = deck;
    encoder->needs_set_up = true;
}

// A General MIDI synth's gain is the square of this controller.
static int volume_of(const MidiTrack *track)
{
    return (int)MIN(lround(MIDI_DEFAULT_VOLUME * sqrt(track->volumes[track->side])), 127);
}

static inline void send_volume(MidiEncoder *encoder, int channel, bool can_wait)
{
    const MidiTrack *track = &encoder->tracks[encoder->uses[channel].slot];
    // An MPE synth would apply the manager's volume as well as a member's.
    if (track->has_volume && !track->shares_channel && channel == track->channel) {
        MidiOut out = out_for(encoder, track->number);
        out.can_wait = can_wait;
        wend_channel_set_volume(&encoder->channels[channel], &out, volume_of(track));
    }
}

// Hands a channel to a track, with the track's patch and volume. A track that may not have it sets
// only the bank and the program, which leave sounding notes as they are.
static bool claim_channel(MidiEncoder *encoder, int slot, int channel)
{
    const MidiTrack *track = &encoder->tracks[slot];
    const MidiOut out = out_for(encoder, track->number);
    MidiChannelUse *use = &encoder->uses[channel];
    if (!may_claim(encoder, track, channel)) {
        const MidiPatch patch = {track->patch.bank, track->patch.program, NOT_SET, NOT_SET,
                                 NOT_SET};
        wend_channel_set_patch(&encoder->channels[channel], &out, &patch);
        return false;
    }
    use->slot = slot;
    use->last_track = track->number;
    if (track->deck != encoder->deck) {
        use->has_leftovers = true;
    } else if (use->has_leftovers) {
        reset_leftovers(encoder, channel, track);
    }
    wend_channel_set_patch(&encoder->channels[channel], &out, &track->patch);
    send_volume(encoder, channel, false);
    return true;
}

// Sends the volumes that have changed, on the channels that stay with their tracks.
static void send_volumes(MidiEncoder *encoder)
{
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        const int slot = encoder->uses[channel].slot;
        if (slot == NOT_SET || !may_claim(encoder, &encoder->tracks[slot], channel)) {
            continue;
        }
        const int claimant = first_claimant(encoder, channel);
        if (claimant == NOT_ROUTED || claimant == encoder->tracks[slot].number) {
            send_volume(encoder, channel, true);
        }
    }
}

// The number of a track that can carry a message about this channel, or NOT_ROUTED.
static int track_for_channel(const MidiEncoder *encoder, int channel)
{
    const int slot = encoder->uses[channel].slot;
    int number = slot == NOT_SET ? NOT_ROUTED : encoder->tracks[slot].number;
    for (int i = 0; i < MIDI_SLOTS && number == NOT_ROUTED; i++) {
        number = encoder->tracks[i].number;
    }
    return number == NOT_ROUTED ? encoder->uses[channel].last_track : number;
}

static void send_zone(MidiEncoder *encoder, MpeZone zone, int number)
{
    const int size = encoder->zone_sizes[zone];
    if (size == encoder->sent_zone_sizes[zone] || number == NOT_ROUTED) {
        return;
    }
    encoder->sent_zone_sizes[zone] = size;
    const MidiOut out = out_for(encoder, number);
    wend_channel_set_zone(&encoder->channels[wend_zone_channel(zone, 0)], &out, size);
    // A zone starts with a range of 48, which is coarse, and more than other synths can take.
    for (int place = 1; place <= size; place++) {
        wend_channel_set_range(&encoder->channels[wend_zone_channel(zone, place)], &out);
    }
}

// Lifts the earlier song's pedals and centres its bends. Gives the newest song its zones, and its
// channels apart from those that are `busy`.
static void set_up_song(MidiEncoder *encoder, ChannelSet busy)
{
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        const MidiOut out = out_for(encoder, track_for_channel(encoder, channel));
        for (int i = 0; i < HELD_CONTROLS && out.track != NOT_ROUTED; i++) {
            reset_control(encoder, channel, &out, &defaults[i]);
        }
    }
    for (MpeZone zone = ZONE_LOWER; zone < ZONE_COUNT; zone++) {
        if (encoder->zone_sizes[zone] == 0) {
            send_zone(encoder, zone, track_for_channel(encoder, wend_zone_channel(zone, 0)));
        }
    }
    const int first = slot_of(encoder->deck, 0);
    for (int slot = first; slot < first + WEND_MAX_TRACKS; slot++) {
        const MidiTrack *track = &encoder->tracks[slot];
        if (track->number != NOT_ROUTED && track->zone != NO_ZONE) {
            send_zone(encoder, track->zone, track->number);
        }
        for (int place = 0; track->number != NOT_ROUTED && place <= track->members; place++) {
            const int channel = place ? wend_zone_channel(track->zone, place) : track->channel;
            if (!(busy & wend_channel_bit(channel))) {
                claim_channel(encoder, slot, channel);
            }
            busy |= wend_channel_bit(channel);
        }
    }
    encoder->needs_set_up = false;
}

// Lifts the pedals during a pause, and at the end leaves no channel held or bent.
static void update_pedals(MidiEncoder *encoder)
{
    for (int index = 0; index < MIDI_CHANNELS; index++) {
        MidiChannel *channel = &encoder->channels[index];
        const MidiOut out = out_for(encoder, track_for_channel(encoder, index));
        if (out.track != NOT_ROUTED && encoder->ended) {
            wend_channel_lift_pedal(channel, &out, true);
            channel->lane_bend = 0;
            wend_channel_detune(channel, &out, 0);
        } else if (out.track != NOT_ROUTED) {
            wend_channel_lift_pedal(channel, &out, encoder->paused);
        }
    }
    encoder->pedals_lifted = encoder->paused;
}

void wend_midi_encoder_init(MidiEncoder *encoder, MidiRoute route, MidiSink sink, void *user)
{
    memset(encoder, 0, sizeof *encoder);
    encoder->route = route;
    encoder->destination = (MidiDestination){.sink = sink, .user = user};
    for (int slot = 0; slot < MIDI_SLOTS; slot++) {
        encoder->tracks[slot].number = NOT_ROUTED;
    }
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        wend_channel_init(&encoder->channels[channel], channel);
        encoder->uses[channel].slot = NOT_SET;
        encoder->uses[channel].last_track = NOT_ROUTED;
    }
}

void wend_midi_encoder_start(MidiEncoder *encoder, const WendSongInfo *song)
{
    load_tracks(encoder, song, 0);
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
    encoder->uses[channel].used = ++encoder->note_count;
    return voice;
}

static bool is_wanted(const MidiVoice *voice)
{
    return (voice->sounding || voice->touched) &&
           !(is_empty(&voice->holders) && is_empty(&voice->starters));
}

// How much a note would disturb a channel: 0 if it is silent, and most if that key is sounding.
static int disturbance(const MidiEncoder *encoder, int channel, int key, int detune)
{
    const MidiVoice *voices = &encoder->voices[(size_t)channel * MIDI_KEYS];
    bool busy = false;
    for (int i = 0; i < MIDI_KEYS && !busy; i++) {
        busy = is_wanted(&voices[i]);
    }
    return busy + (busy && encoder->uses[channel].detune != detune) + 2 * is_wanted(&voices[key]);
}

// Of the members that are as good, it takes the one whose last note has had longest to die away.
static int choose_channel(const MidiEncoder *encoder, const MidiTrack *track, int key, int detune)
{
    int best = track->channel;
    int least = INT32_MAX;
    for (int place = 1; place <= track->members; place++) {
        const int channel = wend_zone_channel(track->zone, place);
        const int cost = disturbance(encoder, channel, key, detune);
        const bool older = encoder->uses[channel].used < encoder->uses[best].used;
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

static void start_note(MidiEncoder *encoder, int slot, const WendNote *note)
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
    encoder->uses[channel].detune = detune;
    track->side = note->side;

    MidiVoice *voice = touch(encoder, channel, note->key);
    const bool is_first = is_empty(&voice->starters);
    const uint32_t rival = encoder->tracks[voice->starter].deck;
    if (is_first || (rival == track->deck ? velocity > voice->velocity : rival != encoder->deck)) {
        voice->starter = (uint8_t)slot;
        voice->detune = (int16_t)detune;
    }
    voice->velocity = is_first ? velocity : MAX(velocity, voice->velocity);
    voice->id = note->id;
    add_slot(&voice->starters, slot);
}

// A note that ends at the tick of its start is never sent. One whose key has since been played by
// another track is no longer among the holders, so its off changes nothing.
static void end_note(MidiEncoder *encoder, int slot, const WendNote *note)
{
    const MidiTrack *track = &encoder->tracks[slot];
    for (int place = track->members > 0; place <= track->members; place++) {
        const int channel = place ? wend_zone_channel(track->zone, place) : track->channel;
        if (place == 0 || encoder->voices[channel * MIDI_KEYS + note->key].id == note->id) {
            MidiVoice *voice = touch(encoder, channel, note->key);
            remove_slot(&voice->holders, slot);
            remove_slot(&voice->starters, slot);
        }
    }
}

static void send_controls(MidiEncoder *encoder, bool song_changed)
{
    for (int i = 0; i < encoder->control_count; i++) {
        const GatheredControl *gathered = &encoder->controls[i];
        const WendControl *control = &gathered->control;
        if (gathered->deck != encoder->deck && default_index(control) < COUNT_OF(defaults)) {
            if (song_changed || newest_is_playing(encoder, gathered->channel)) {
                continue; // it has been reset, or is about to be
            }
            encoder->uses[gathered->channel].has_leftovers = true;
        }
        MidiOut out = out_for(encoder, gathered->number);
        // A bend may be carrying a note's tuning.
        out.can_wait = !control->from_lock && (control->kind != WEND_CONTROL_BEND ||
                                               !encoder->channels[gathered->channel].has_range);
        send_control(encoder, gathered->channel, &out, control);
    }
    encoder->control_count = 0;
}

// Tracks that share a channel share its pedals and its bend. A pedal is down while any of them
// holds it, and when one track's bend returns to the centre, that of another applies again.
static int shared_value(const MidiEncoder *encoder, const MidiTrack *track, size_t held)
{
    const MidiTrack *others = &encoder->tracks[slot_of(track->deck, 0)];
    const bool is_bend = defaults[held].kind == WEND_CONTROL_BEND;
    int value = track->held[held];
    for (const MidiTrack *other = others; other < others + WEND_MAX_TRACKS; other++) {
        if (other->number != NOT_ROUTED && other->channel == track->channel &&
            (is_bend ? value == 0 : other->held[held] > value)) {
            value = other->held[held];
        }
    }
    return value;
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
    const bool replaces_lock = place < end && place->control.from_lock;
    encoder->control_count += place == end;
    *place = (GatheredControl){track->number, track->deck, track->channel, *control};
    place->control.from_lock |= replaces_lock;
}

static void handle_control(MidiEncoder *encoder, MidiTrack *track, WendControl control)
{
    // After a lock, volume, pan and reverb return to the track's own.
    if (control.is_default && control.number == MIDI_CONTROL_VOLUME && !track->shares_channel) {
        control.value = volume_of(track);
    } else if (control.is_default && control.number == MIDI_CONTROL_PAN &&
               track->patch.pan != NOT_SET) {
        control.value = track->patch.pan;
    } else if (control.is_default && control.number == MIDI_CONTROL_REVERB &&
               track->patch.reverb != NOT_SET) {
        control.value = track->patch.reverb;
    }
    const size_t held = default_index(&control);
    if (held < HELD_CONTROLS && track->shares_channel) {
        track->held[held] = control.value;
        control.value = shared_value(encoder, track, held);
    }
    bool *set_by_newest = &encoder->uses[track->channel].set_by_newest[control_index(&control)];
    if (track->deck == encoder->deck) {
        *set_by_newest = true;
    } else if (*set_by_newest) {
        return;
    }
    gather_control(encoder, track, &control);
}

static void handle_track(MidiEncoder *encoder, int slot, const WendEvent *event)
{
    MidiTrack *track = &encoder->tracks[slot];
    if (event->type == WEND_EVENT_NOTE) {
        start_note(encoder, slot, &event->note);
    } else if (event->type == WEND_EVENT_NOTE_OFF) {
        end_note(encoder, slot, &event->note);
    } else if (event->type == WEND_EVENT_CONTROL) {
        handle_control(encoder, track, event->control);
    } else if (event->type == WEND_EVENT_GAIN) {
        track->volumes[event->gain.side] = event->gain.volume;
        track->has_volume |= event->gain.has_volume;
        encoder->volumes_changed = true;
    }
}

void wend_midi_encoder_handle(MidiEncoder *encoder, const WendEvent *event)
{
    if (event->tick != encoder->destination.tick) {
        wend_midi_encoder_flush(encoder);
        encoder->destination.tick = event->tick;
        encoder->destination.seconds = event->seconds;
    }
    const int slot = slot_of(event->deck, event->track);
    if (event->type == WEND_EVENT_LOAD) {
        encoder->ended = false;
        load_tracks(encoder, event->song, event->deck);
    } else if (event->type == WEND_EVENT_TRANSPORT) {
        encoder->paused = event->transport.paused;
    } else if (event->type == WEND_EVENT_END) {
        encoder->ended = true;
    } else if (event->track >= 0 && encoder->tracks[slot].number != NOT_ROUTED) {
        handle_track(encoder, slot, event);
    }
}

static int starter_number(const MidiEncoder *encoder, int index)
{
    return encoder->tracks[encoder->voices[index].starter].number;
}

static inline void send_off(MidiEncoder *encoder, int index, bool urgent)
{
    MidiVoice *voice = &encoder->voices[index];
    MidiOut out = out_for(encoder, voice->owner);
    out.urgent = urgent;
    voice->sounding = false;
    wend_midi_send(&out, wend_midi_note(MIDI_NOTE_OFF, index, MIDI_RELEASE_VELOCITY));
}

int wend_midi_encoder_carrier(const MidiEncoder *encoder, int channel, int number)
{
    for (int i = 0; i < encoder->touched_count; i++) {
        const int index = encoder->touched[i];
        if (index / MIDI_KEYS == channel && !is_empty(&encoder->voices[index].starters)) {
            number = MIN(number, starter_number(encoder, index));
        }
    }
    return number;
}

static bool presses_pedal(const MidiEncoder *encoder, const GatheredControl *gathered)
{
    const WendControl *control = &gathered->control;
    return control->kind == WEND_CONTROL_CC && default_index(control) < HELD_CONTROLS &&
           control->value >= MIDI_PEDAL_DOWN &&
           encoder->channels[gathered->channel].controls[control->number] < MIDI_PEDAL_DOWN;
}

// A pedal would catch the notes that later tracks end as it goes down.
static void send_offs_before_pedal(MidiEncoder *encoder, const GatheredControl *pedal)
{
    const int carrier = wend_midi_encoder_carrier(encoder, pedal->channel, pedal->number);
    for (int i = 0; i < encoder->touched_count; i++) {
        const int index = encoder->touched[i];
        const MidiVoice *voice = &encoder->voices[index];
        if (index / MIDI_KEYS == pedal->channel && voice->sounding && voice->owner > carrier &&
            (!is_empty(&voice->starters) || is_empty(&voice->holders))) {
            send_off(encoder, index, true);
        }
    }
}

// Leaves in the list only the voices that start, by track, which is how a file is played.
static void send_offs(MidiEncoder *encoder)
{
    for (int i = 0; i < encoder->touched_count; i++) {
        const int index = encoder->touched[i];
        const MidiVoice *voice = &encoder->voices[index];
        if (voice->sounding && !is_empty(&voice->starters) &&
            starter_number(encoder, index) < voice->owner) {
            send_off(encoder, index, true);
        }
    }
    int kept = 0;
    for (int i = 0; i < encoder->touched_count; i++) {
        const int index = encoder->touched[i];
        MidiVoice *voice = &encoder->voices[index];
        const bool started = !is_empty(&voice->starters);
        voice->touched = false;
        if (voice->sounding && (started || is_empty(&voice->holders))) {
            send_off(encoder, index, false);
        }
        int place = kept;
        while (started && place > 0 &&
               starter_number(encoder, encoder->touched[place - 1]) >
                   starter_number(encoder, index)) {
            encoder->touched[place] = encoder->touched[place - 1];
            place--;
        }
        encoder->touched[place] = (uint16_t)index;
        kept += started;
    }
    encoder->touched_count = kept;
}

// The channels on which the leaving song starts a note at this tick.
static ChannelSet still_in_use(const MidiEncoder *encoder)
{
    ChannelSet channels = 0;
    for (int i = 0; i < encoder->touched_count; i++) {
        const int index = encoder->touched[i];
        if (encoder->tracks[encoder->voices[index].starter].deck != encoder->deck) {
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
        const MidiTrack *track = &encoder->tracks[voice->starter];
        const MidiOut out = out_for(encoder, track->number);
        if (channel != track->channel) {
            claim_channel(encoder, voice->starter, track->channel);
        }
        if (claim_channel(encoder, voice->starter, channel) &&
            !(tuned & wend_channel_bit(channel))) {
            wend_channel_detune(&encoder->channels[channel], &out, voice->detune);
            tuned |= wend_channel_bit(channel);
        }
        voice->holders = voice->starters;
        voice->starters = (SlotSet){0};
        voice->owner = track->number;
        voice->sounding = true;
        wend_midi_send(&out, wend_midi_note(MIDI_NOTE_ON, index, voice->velocity));
    }
    encoder->touched_count = 0;
}

void wend_midi_encoder_flush(MidiEncoder *encoder)
{
    for (int i = 0; i < encoder->control_count; i++) {
        if (presses_pedal(encoder, &encoder->controls[i])) {
            send_offs_before_pedal(encoder, &encoder->controls[i]);
        }
    }
    send_offs(encoder);
    const bool song_changed = encoder->needs_set_up;
    if (song_changed) {
        set_up_song(encoder, still_in_use(encoder));
    }
    if (encoder->volumes_changed) {
        send_volumes(encoder);
        encoder->volumes_changed = false;
    }
    send_controls(encoder, song_changed);
    if (encoder->ended || encoder->paused != encoder->pedals_lifted) {
        update_pedals(encoder);
    }
    send_ons(encoder);
}
