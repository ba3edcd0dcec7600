// The part of the encoder that knows the tracks, and keeps each channel set as its track wants.
#ifndef WEND_MIDI_TRACKS_H
#define WEND_MIDI_TRACKS_H

#include "midi/encoder.h"

static inline int wend_midi_slot(uint32_t deck, int track)
{
    return (int)(deck % 2) * WEND_MAX_TRACKS + track;
}

// The encoder's output, for a message of the track with this number.
static inline MidiOut wend_midi_out_for(const MidiEncoder *encoder, int number)
{
    return (MidiOut){.outlet = &encoder->outlet, .track = number};
}

// Copies what it needs of a song, in place of the one before last.
void wend_midi_tracks_load(MidiEncoder *encoder, const WendSongInfo *song, uint32_t deck);

// Gives the newest song its zones, and its channels apart from those that are `busy`.
void wend_midi_tracks_set_up(MidiEncoder *encoder, ChannelSet busy);

// Hands a channel to a track, with the track's patch and volume.
void wend_midi_tracks_claim(MidiEncoder *encoder, int slot, int channel);

// Sends the volumes that have changed.
void wend_midi_tracks_level(MidiEncoder *encoder);

// Lifts the pedals during a pause, and at the end leaves no channel held or bent.
void wend_midi_tracks_rest(MidiEncoder *encoder);

#endif
