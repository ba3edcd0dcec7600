#include "midi/mpe_zone.h"

#include "midi/message.h"

enum {
    MIN_MEMBERS = 2,
    SHARED_MEMBERS = MIDI_CHANNELS - ZONE_COUNT,
};

int wend_zone_channel(MpeZone zone, int place)
{
    return zone == ZONE_LOWER ? place : MIDI_CHANNELS - 1 - place;
}

// How many members it could have, or 0.
static int room(MpeZone zone, ChannelSet taken)
{
    int free = 0;
    while (free < MIDI_CHANNELS && !(taken & wend_channel_bit(wend_zone_channel(zone, free)))) {
        free++;
    }
    return free > MIN_MEMBERS ? free - 1 : 0;
}

static MpeZone choose(int channel, const int *rooms, const int *users)
{
    for (MpeZone zone = ZONE_LOWER; zone < ZONE_COUNT; zone++) {
        if (channel == wend_zone_channel(zone, 0) && rooms[zone] > 0) {
            return zone;
        }
    }
    if (rooms[ZONE_LOWER] == 0 || rooms[ZONE_UPPER] == 0) {
        return rooms[ZONE_LOWER] ? ZONE_LOWER : rooms[ZONE_UPPER] ? ZONE_UPPER : NO_ZONE;
    }
    if (users[ZONE_LOWER] != users[ZONE_UPPER]) {
        return users[ZONE_LOWER] < users[ZONE_UPPER] ? ZONE_LOWER : ZONE_UPPER;
    }
    return rooms[ZONE_LOWER] >= rooms[ZONE_UPPER] ? ZONE_LOWER : ZONE_UPPER;
}

void wend_zones_plan(ChannelSet taken, const int *channels, int count, MpeZone *zones,
                     int sizes[ZONE_COUNT])
{
    const int rooms[ZONE_COUNT] = {room(ZONE_LOWER, taken), room(ZONE_UPPER, taken)};
    int users[ZONE_COUNT + 1] = {0};
    for (int i = 0; i < count; i++) {
        zones[i] = choose(channels[i], rooms, users);
        users[zones[i]]++;
    }
    // Only with nothing between them can the two meet.
    const bool meet = users[ZONE_LOWER] && users[ZONE_UPPER] && taken == 0;
    for (MpeZone zone = ZONE_LOWER; zone < ZONE_COUNT; zone++) {
        sizes[zone] = users[zone] == 0 ? 0 : meet ? SHARED_MEMBERS / 2 : rooms[zone];
    }
}
