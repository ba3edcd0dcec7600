// A tour of all that a deck must remember, item by item. One description serves three ends: a guide
// that writes each item saves the deck, one that reads each restores it, and a tour with no guide
// moves its times to another clock. Changing the items or their order needs a new version of saves.
#ifndef WEND_SAVE_SERIALIZE_H
#define WEND_SAVE_SERIALIZE_H

#include "perform/deck.h"

// Each function returns the item: as it was given, or as it was read, and then always in range.
typedef struct Guide {
    void (*heading)(struct Guide *guide, const char *name);
    int64_t (*whole)(struct Guide *guide, int64_t value, int64_t low, int64_t high);
    double (*real)(struct Guide *guide, double value, double low, double high);
    const Command *(*command)(struct Guide *guide, const Command *command, Verb verb); // or null
    void (*refuse)(struct Guide *guide); // the items are in range, but cannot all be so
} Guide;

typedef struct Instant {
    Tick tick;
    Micros micros;
} Instant;

typedef struct Tour {
    Guide *guide;  // or null
    bool restores; // the deck is new, and what follows from the items must be set too
    // Times on the performance's clock go to the guide as they stand from `from`, and come back as
    // they stand from `to`.
    Instant from;
    Instant to;
} Tour;

// Its bookmark is the first item.
void wend_deck_tour(Deck *deck, const Tour *tour);

// For tour.c and its neighbours.

#define FURTHEST ((int64_t)1 << 44) // in ticks: beyond any song's, and far from overflow

static inline void wend_tour_heading(const Tour *tour, const char *name)
{
    if (tour->guide) {
        tour->guide->heading(tour->guide, name);
    }
}

static inline int64_t wend_tour_whole(const Tour *tour, int64_t value, int64_t low, int64_t high)
{
    return tour->guide ? tour->guide->whole(tour->guide, value, low, high) : value;
}

static inline int32_t wend_tour_int(const Tour *tour, int32_t value, int32_t low, int32_t high)
{
    return (int32_t)wend_tour_whole(tour, value, low, high);
}

static inline bool wend_tour_flag(const Tour *tour, bool value)
{
    return wend_tour_whole(tour, value, 0, 1);
}

// One of `count` things, or NOT_FOUND.
static inline int32_t wend_tour_index(const Tour *tour, int32_t value, int32_t count)
{
    return wend_tour_int(tour, value, NOT_FOUND, count - 1);
}

static inline double wend_tour_real(const Tour *tour, double value, double low, double high)
{
    return tour->guide ? tour->guide->real(tour->guide, value, low, high) : value;
}

static inline const Command *wend_tour_command(const Tour *tour, const Command *command, Verb verb)
{
    return tour->guide ? tour->guide->command(tour->guide, command, verb) : command;
}

// A time in the song.
static inline Tick wend_tour_tick(const Tour *tour, Tick tick)
{
    return wend_tour_whole(tour, tick, -FURTHEST, FURTHEST);
}

static inline Tick wend_tour_tick_or_never(const Tour *tour, Tick tick)
{
    return wend_tour_flag(tour, tick != NEVER) ? wend_tour_tick(tour, tick) : NEVER;
}

static inline void wend_tour_require(const Tour *tour, bool holds)
{
    if (!holds && tour->restores) {
        tour->guide->refuse(tour->guide);
    }
}

void wend_tour_ramp(const Tour *tour, Ramp *ramp);
void wend_tour_part(const Tour *tour, Deck *deck, Part *part);
void wend_tour_player(const Tour *tour, Deck *deck);

#endif
