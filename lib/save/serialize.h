// A tour of all that a deck must remember, item by item. One description serves three ends: a guide
// that writes each item saves the deck, one that reads each restores it, and a tour with no guide
// moves its times to another clock. Changing the items or their order needs a new version of saves.
#ifndef WEND_SAVE_SERIALIZE_H
#define WEND_SAVE_SERIALIZE_H

#include "perform/deck.h"

// Each function returns the item: as it was given, or as it was read, and then always in range.
typedef struct ArchiveCodec {
    void (*heading)(struct ArchiveCodec *codec, const char *name);
    int64_t (*whole)(struct ArchiveCodec *codec, int64_t value, int64_t low, int64_t high);
    double (*real)(struct ArchiveCodec *codec, double value, double low, double high);
    const Command *(*command)(struct ArchiveCodec *codec, const Command *command,
                              Verb verb);       // or null
    void (*refuse)(struct ArchiveCodec *codec); // the items are in range, but cannot all be so
} ArchiveCodec;

typedef struct Archive {
    ArchiveCodec *codec; // or null
    bool restores;       // the deck is new, and what follows from the items must be set too
    // Times on the performance's clock go to the guide as they stand from `from`, and come back as
    // they stand from `to`.
    Instant from;
    Instant to;
} Archive;

// Its bookmark is the first item.
void wend_serialize_deck(Deck *deck, const Archive *archive);

// For tour.c and its neighbours.

#define FURTHEST ((int64_t)1 << 44) // in ticks: beyond any song's, and far from overflow

static inline void wend_serialize_heading(const Archive *archive, const char *name)
{
    if (archive->codec) {
        archive->codec->heading(archive->codec, name);
    }
}

static inline int64_t wend_serialize_whole(const Archive *archive, int64_t value, int64_t low,
                                           int64_t high)
{
    return archive->codec ? archive->codec->whole(archive->codec, value, low, high) : value;
}

static inline int32_t wend_serialize_int(const Archive *archive, int32_t value, int32_t low,
                                         int32_t high)
{
    return (int32_t)wend_serialize_whole(archive, value, low, high);
}

static inline bool wend_serialize_flag(const Archive *archive, bool value)
{
    return wend_serialize_whole(archive, value, 0, 1);
}

// One of `count` things, or NOT_FOUND.
static inline int32_t wend_serialize_index(const Archive *archive, int32_t value, int32_t count)
{
    return wend_serialize_int(archive, value, NOT_FOUND, count - 1);
}

static inline double wend_serialize_real(const Archive *archive, double value, double low,
                                         double high)
{
    return archive->codec ? archive->codec->real(archive->codec, value, low, high) : value;
}

static inline const Command *wend_serialize_command(const Archive *archive, const Command *command,
                                                    Verb verb)
{
    return archive->codec ? archive->codec->command(archive->codec, command, verb) : command;
}

// A time in the song.
static inline Tick wend_serialize_tick(const Archive *archive, Tick tick)
{
    return wend_serialize_whole(archive, tick, -FURTHEST, FURTHEST);
}

static inline Tick wend_serialize_tick_or_never(const Archive *archive, Tick tick)
{
    return wend_serialize_flag(archive, tick != NEVER) ? wend_serialize_tick(archive, tick) : NEVER;
}

static inline void wend_serialize_require(const Archive *archive, bool holds)
{
    if (!holds && archive->restores) {
        archive->codec->refuse(archive->codec);
    }
}

void wend_serialize_ramp(const Archive *archive, Ramp *ramp);
void wend_serialize_track(const Archive *archive, Deck *deck, TrackState *track);
void wend_serialize_gameplay(const Archive *archive, Deck *deck);

#endif
