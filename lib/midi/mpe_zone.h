// MPE zones. The lower is managed on the first channel and has members from the second up; the
// upper is managed on the last and has members from the one before it down.
#ifndef WEND_MIDI_MPE_ZONE_H
#define WEND_MIDI_MPE_ZONE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum MpeZone {
    ZONE_LOWER,
    ZONE_UPPER,
    ZONE_COUNT,
    NO_ZONE = ZONE_COUNT,
} MpeZone;

// A bit for each channel.
typedef uint32_t ChannelSet;

static inline ChannelSet wend_channel_bit(int channel)
{
    return UINT32_C(1) << channel;
}

// The channel at `place` in a zone, where the manager is at 0.
int wend_zone_channel(MpeZone zone, int place);

// Finds room among the channels that are not `taken` for `count` tracks, which ask for the given
// channels. It sets the zone of each, and the number of members that each zone has.
void wend_zones_plan(ChannelSet taken, const int *channels, int count, MpeZone *zones,
                     int sizes[ZONE_COUNT]);

#endif
