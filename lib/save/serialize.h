// A tour of all that a deck must remember, item by item. One description serves three ends: a guide
// that writes each item saves the deck, one that reads each restores it, and a tour with no guide
// moves its times to another clock. Changing the items or their order needs a new version of saves.
#ifndef WEND_SAVE_SERIALIZE_H
#define WEND_SAVE_SERIALIZE_H

#include "perform/deck.h"

// Each function returns the item: as it was given, or as it was read, and then always in range.
typedef struct ArchiveCodec {
    void (*heading)(struct ArchiveCodec *guide, const char *name);
    int64_t (*whole)(struct ArchiveCodec *guide, int64_t value, int64_t low, int64_t high);
    double (*real)(struct ArchiveCodec *guide, double value, double low, double high);
    const Command *(*command)(struct ArchiveCodec *guide, const Command *command,
                              Verb verb);       // or null
    void (*refuse)(struct ArchiveCodec *guide); // the items are in range, but cannot all be so
} ArchiveCodec;

typedef struct Instant {
    Tick tick;
    Micros micros;
} Instant;

typedef struct Archive {
    ArchiveCodec *guide; // or null
    bool restores;       // the deck is new, and what follows from the items must be set too
    // Times on the performance's clock go to the guide as they stand from `from`, and come back as
    // they stand from `to`.
    Instant from;
    Instant to;
} Archive;

// Its bookmark is the first item.
void wend_serialize_deck(Deck *deck, const Archive *tour);

// For tour.c and its neighbours.

#define FURTHEST ((int64_t)1 << 44) // in ticks: beyond any song's, and far from overflow

static inline void wend_serialize_heading(const Archive *tour, const char *name)
{
    if (tour->guide) {
        tour->guide->heading(tour->guide, name);
    }
}

static inline int64_t wend_serialize_whole(const Archive *tour, int64_t value, int64_t low,
                                           int64_t high)
{
    return tour->guide ? tour->guide->whole(tour->guide, value, low, high) : value;
}

static inline int32_t wend_serialize_int(const Archive *tour, int32_t value, int32_t low,
                                         int32_t high)
{
    return (int32_t)wend_serialize_whole(tour, value, low, high);
}

static inline bool wend_serialize_flag(const Archive *tour, bool value)
{
    return wend_serialize_whole(tour, value, 0, 1);
}

// One of `count` things, or NOT_FOUND.
static inline int32_t wend_serialize_index(const Archive *tour, int32_t value, int32_t count)
{
    return wend_serialize_int(tour, value, NOT_FOUND, count - 1);
}

static inline double wend_serialize_real(const Archive *tour, double value, double low, double high)
{
    return tour->guide ? tour->guide->real(tour->guide, value, low, high) : value;
}

static inline const Command *wend_serialize_command(const Archive *tour, const Command *command,
                                                    Verb verb)
{
    return tour->guide ? tour->guide->command(tour->guide, command, verb) : command;
}

// A time in the song.
static inline Tick wend_serialize_tick(const Archive *tour, Tick tick)
{
    return wend_serialize_whole(tour, tick, -FURTHEST, FURTHEST);
}

static inline Tick wend_serialize_tick_or_never(const Archive *tour, Tick tick)
{
    return wend_serialize_flag(tour, tick != NEVER) ? wend_serialize_tick(tour, tick) : NEVER;
}

static inline void wend_serialize_require(const Archive *tour, bool holds)
{
    if (!holds && tour->restores) {
        tour->guide->refuse(tour->guide);
    }
}

void wend_serialize_ramp(const Archive *tour, Ramp *ramp);
void wend_serialize_track(const Archive *tour, Deck *deck, TrackState *part);
void wend_serialize_gameplay(const Archive *tour, Deck *deck);

#endif
