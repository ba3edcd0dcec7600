#include "midi/encoder.h"

#include "base/macros.h"

#include <math.h>
#include <string.h>

static void add_track(TrackSet *set, int track)
{
    set->words[track / 64] |= UINT64_C(1) << (track % 64);
}

static void remove_track(TrackSet *set, int track)
{
    set->words[track / 64] &= ~(UINT64_C(1) << (track % 64));
}

static bool is_empty(const TrackSet *set)
{
    uint64_t any = 0;
    for (size_t i = 0; i < COUNT_OF(set->words); i++) {
        any |= set->words[i];
    }
    return any == 0;
}

static void emit(const MidiEncoder *encoder, int track, bool urgent, MidiMessage message)
{
    const MidiEvent event = {encoder->tick, encoder->seconds, track, message, urgent};
    encoder->sink(encoder->user, &event);
}

static void emit_setting(const MidiEncoder *encoder, int track, int kind, int first, int second)
{
    const int channel = encoder->song->tracks[track]->channel - 1;
    emit(encoder, track, false, wend_midi_message(kind, channel, first, second));
}

void wend_midi_encoder_init(MidiEncoder *encoder, const WendSongInfo *song, MidiSink sink,
                            void *user)
{
    memset(encoder, 0, sizeof *encoder);
    encoder->song = song;
    encoder->sink = sink;
    encoder->user = user;
    for (size_t i = 0; i < COUNT_OF(encoder->levels); i++) {
        encoder->levels[i] = (MidiLevel){.volume = 1, .wanted = -1, .sent = -1};
    }
}

void wend_midi_encoder_set_up(MidiEncoder *encoder, int track)
{
    const WendTrackInfo *info = encoder->song->tracks[track];
    if (info->instrument != 0) {
        emit_setting(encoder, track, MIDI_PROGRAM, info->instrument - 1, 0);
    }
    if (info->has_pan) {
        // The centre is 64, which leaves one step more to the left than to the right.
        const int pan = 64 + (int)lround(info->pan * (info->pan < 0 ? 64 : 63));
        emit_setting(encoder, track, MIDI_CONTROL, MIDI_CONTROL_PAN, pan);
    }
}

static MidiVoice *touch(MidiEncoder *encoder, const WendNote *note)
{
    const int index = (note->channel - 1) * MIDI_KEYS + note->key;
    MidiVoice *voice = &encoder->voices[index];
    if (!voice->touched) {
        voice->touched = true;
        encoder->touched[encoder->touched_count++] = (uint16_t)index;
    }
    return voice;
}

static void strike(MidiEncoder *encoder, int track, const WendNote *note)
{
    // The volume controller of a shared channel would move the other tracks too.
    const bool shared = encoder->song->tracks[track]->shares_channel;
    const double volume = shared ? encoder->levels[track].volume : 1;
    if (volume <= 0) {
        return; // a synth that ignores velocity would play it at full strength
    }
    const long scaled = lround(note->velocity * note->mean_gain * volume);
    const uint8_t velocity = (uint8_t)CLAMP(scaled, 1, 127);

    MidiVoice *voice = touch(encoder, note);
    if (is_empty(&voice->strikers) || velocity > voice->velocity) {
        voice->striker = (uint8_t)track;
        voice->velocity = velocity;
    }
    add_track(&voice->strikers, track);
}

// A note that ends at the tick of its start is never sent. One whose key has since been struck by
// another track is no longer among the holders, so its off changes nothing.
static void release(MidiEncoder *encoder, int track, const WendNote *note)
{
    MidiVoice *voice = touch(encoder, note);
    remove_track(&voice->holders, track);
    remove_track(&voice->strikers, track);
}

static void set_volume(MidiEncoder *encoder, int track, const WendGain *gain)
{
    MidiLevel *level = &encoder->levels[track];
    level->volume = gain->volume;
    if (gain->has_volume && !encoder->song->tracks[track]->shares_channel) {
        level->wanted = (int)lround(127 * gain->volume);
        encoder->levels_touched = true;
    }
}

void wend_midi_encoder_handle(MidiEncoder *encoder, const WendEvent *event)
{
    if (event->tick != encoder->tick) {
        wend_midi_encoder_flush(encoder);
        encoder->tick = event->tick;
        encoder->seconds = event->seconds;
    }
    if (event->type == WEND_EVENT_NOTE) {
        strike(encoder, event->track, &event->note);
    } else if (event->type == WEND_EVENT_NOTE_OFF) {
        release(encoder, event->track, &event->note);
    } else if (event->type == WEND_EVENT_GAIN) {
        set_volume(encoder, event->track, &event->gain);
    }
}

static void send_off(MidiEncoder *encoder, int index, bool urgent)
{
    MidiVoice *voice = &encoder->voices[index];
    voice->sounding = false;
    emit(encoder, voice->owner, urgent,
         wend_midi_note(MIDI_NOTE_OFF, index, MIDI_RELEASE_VELOCITY));
}

static void send_offs(MidiEncoder *encoder)
{
    for (int i = 0; i < encoder->touched_count; i++) {
        const MidiVoice *voice = &encoder->voices[encoder->touched[i]];
        if (voice->sounding && !is_empty(&voice->strikers) && voice->striker < voice->owner) {
            send_off(encoder, encoder->touched[i], true);
        }
    }
    for (int i = 0; i < encoder->touched_count; i++) {
        const MidiVoice *voice = &encoder->voices[encoder->touched[i]];
        if (voice->sounding && (!is_empty(&voice->strikers) || is_empty(&voice->holders))) {
            send_off(encoder, encoder->touched[i], false);
        }
    }
}

static void send_volumes(MidiEncoder *encoder)
{
    for (int track = 0; track < (int)encoder->song->track_count; track++) {
        MidiLevel *level = &encoder->levels[track];
        if (level->wanted != level->sent) {
            level->sent = level->wanted;
            emit_setting(encoder, track, MIDI_CONTROL, MIDI_CONTROL_VOLUME, level->wanted);
        }
    }
}

static void send_ons(MidiEncoder *encoder)
{
    for (int i = 0; i < encoder->touched_count; i++) {
        const int index = encoder->touched[i];
        MidiVoice *voice = &encoder->voices[index];
        voice->touched = false;
        if (!is_empty(&voice->strikers)) {
            voice->holders = voice->strikers;
            voice->strikers = (TrackSet){0};
            voice->owner = voice->striker;
            voice->sounding = true;
            emit(encoder, voice->owner, false,
                 wend_midi_note(MIDI_NOTE_ON, index, voice->velocity));
        }
    }
}

void wend_midi_encoder_flush(MidiEncoder *encoder)
{
    send_offs(encoder);
    if (encoder->levels_touched) {
        send_volumes(encoder);
    }
    send_ons(encoder);
    encoder->levels_touched = false;
    encoder->touched_count = 0;
}
