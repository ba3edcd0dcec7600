// Which tracks are sounding, and how loudly.
#ifndef CLI_JAM_TRACK_METERS_H
#define CLI_JAM_TRACK_METERS_H

#include "paint.h"

#include <wend/song.h>

typedef struct TrackMeter {
    bool playing;
    double strength; // of its last note, 0..1
    double struck_at;
    int notes; // that are sounding
} TrackMeter;

// Start with `song` set and the rest at zero.
typedef struct TrackMeters {
    const WendSongInfo *song;
    TrackMeter tracks[WEND_MAX_TRACKS];
} TrackMeters;

void track_meters_update(TrackMeters *meters, const WendEvent *event);

// A row for each track. If they do not all fit, those that play come first.
void track_meters_draw(const TrackMeters *meters, double seconds, Pane pane);

#endif
