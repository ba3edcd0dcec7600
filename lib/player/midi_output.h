// All that one output is sent: its tracks' events and the clock, as messages in order on the
// timeline. Nothing here allocates, or knows of a device.
#ifndef WEND_PLAYER_MIDI_OUTPUT_H
#define WEND_PLAYER_MIDI_OUTPUT_H

#include "midi/encoder.h"
#include "player/clock_out.h"
#include "player/routing.h"

typedef struct FeedPlan {
    const Routes *routes;
    size_t output;
    bool sends_clock;
    CableSink sink;
    void *user;
} FeedPlan;

typedef struct Feed {
    FeedPlan plan;
    double start; // the performance's second 0, on the timeline: set it before the first event
    double lead;  // how far ahead of its messages it needs the events; it only grows
    MidiEncoder encoder;
    ClockOut clock;
    Cable cable;
} Feed;

// The song's patches go out with the first release.
void wend_feed_init(Feed *feed, const FeedPlan *plan, const WendSongInfo *song);

void wend_feed_handle(Feed *feed, const WendEvent *event);

// Passes on what is due before `until`. It must have had all the events of its last tick.
void wend_feed_release(Feed *feed, double until);

// Tells a device that was away what it has missed, except for the notes.
void wend_feed_restore(Feed *feed);

#endif
