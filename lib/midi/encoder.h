// Events to the MIDI messages of one destination. Nothing here allocates, or keeps a song.
//
// The events of a tick are gathered, and leave together as offs, then controllers, then ons. Each
// on is followed by exactly one off before its key is played again, whichever tracks share it.
// A channel has one patch, volume and bend, which follow its latest note and go just before it.
// A song that is leaving changes none of them under a note of the song that takes over.
//
// A file's tracks are played one after another at each tick. So within a tick, the messages that
// set one thing on one channel must be sent in the order of their tracks' numbers.
#ifndef WEND_MIDI_ENCODER_H
#define WEND_MIDI_ENCODER_H

#include "midi/channel.h"
#include "midi/mpe_zone.h"

#include <wend/song.h>

enum {
    NOT_ROUTED = -1,
    MIDI_SLOTS = 2 * WEND_MAX_TRACKS, // a slot is a track of one of the two decks
    MAX_GATHERED_CONTROLS = 512,
    HELD_CONTROLS = 4,         // the three pedals and the bend, which a track returns to 0
    CONTROL_INDEXES = 128 + 3, // the CCs, and then pressure, bend and all NRPNs
};

#define NO_ZONE_WARNING \
    "mpe needs channels 1 to 3 or 14 to 16 free of other tracks, so its notes share one channel"

// The destination's own number for a track, which comes back in its messages, or NOT_ROUTED if the
// track goes elsewhere. It is asked once for each track of each song.
typedef int (*MidiRoute)(void *user, const WendSongInfo *song, uint32_t deck, int track);

typedef struct SlotSet {
    uint64_t words[MIDI_SLOTS / 64];
} SlotSet;

typedef struct MidiVoice {
    SlotSet holders;  // tracks whose notes keep it sounding: several, if they started together
    SlotSet starters; // tracks that start it at this tick
    uint32_t id;      // of the latest note
    int owner;        // the number of the track that its on went out on
    int16_t detune;
    uint8_t starter;  // the loudest of the starters, of the newest song if it has any
    uint8_t velocity; // of the loudest
    bool sounding;
    bool touched; // it is in the encoder's list
} MidiVoice;

typedef struct MidiTrack {
    int number; // the destination's, or NOT_ROUTED
    uint32_t deck;
    int channel; // from 0; with MPE, its zone's manager
    MpeZone zone;
    int members; // of that zone, or 0
    MidiPatch patch;
    bool shares_channel;
    bool has_volume;
    int side; // of its latest note
    double volumes[2];
    int held[HELD_CONTROLS]; // the values of its own lanes
} MidiTrack;

// Which track a channel is set up for.
typedef struct MidiChannelUse {
    int slot;           // or NOT_SET
    int last_track;     // the number of the last track to have it, which outlasts its song; or
                        // NOT_ROUTED
    uint64_t used;      // when a note last began or ended on it, counted in notes
    int detune;         // of its latest note, sent or not
    bool has_leftovers; // an earlier song may have left controllers away from their defaults
    bool set_by_newest[CONTROL_INDEXES]; // the controllers that the newest song has moved
} MidiChannelUse;

typedef struct GatheredControl {
    int number; // of the track
    uint32_t deck;
    int channel;
    WendControl control;
} GatheredControl;

typedef struct MidiEncoder {
    MidiRoute route;
    MidiDestination destination; // with the tick being gathered
    uint32_t deck;               // the newest
    bool needs_set_up;
    bool lacked_zone; // a track's `mpe` could not be honoured
    bool volumes_changed;
    bool paused;
    bool pedals_lifted;
    bool ended;
    uint64_t note_count;
    int zone_sizes[ZONE_COUNT];
    int sent_zone_sizes[ZONE_COUNT];
    int touched_count;
    int control_count;
    uint16_t touched[MIDI_VOICES];
    GatheredControl controls[MAX_GATHERED_CONTROLS];
    MidiVoice voices[MIDI_VOICES];
    MidiTrack tracks[MIDI_SLOTS];
    MidiChannel channels[MIDI_CHANNELS];
    MidiChannelUse uses[MIDI_CHANNELS];
} MidiEncoder;

static inline bool wend_is_audio_alone(const WendTrackInfo *track)
{
    return track->has_audio && !track->has_notes;
}

// With a null `route`, every track comes here and its number is its index.
void wend_midi_encoder_init(MidiEncoder *encoder, MidiRoute route, MidiSink sink, void *user);

// Takes the first song and sends its zones, banks, programs and pans at once, so that they can
// arrive early. Call it before the first event. Later songs come with their LOAD events.
void wend_midi_encoder_start(MidiEncoder *encoder, const WendSongInfo *song);

// Takes the next event, of any track or none. One of a later tick sends what was gathered.
void wend_midi_encoder_handle(MidiEncoder *encoder, const WendEvent *event);

// Sends what was gathered. Call it when no more events of that tick can come.
void wend_midi_encoder_flush(MidiEncoder *encoder);

// For a sink that keeps the tracks apart: the track that must carry a setting of `channel` from the
// track `number`, so that it comes before the notes that are still to start there at this tick.
int wend_midi_encoder_carrier(const MidiEncoder *encoder, int channel, int number);

#endif
