// Hand-made songs and events, so that the MIDI layer can be tested without an engine.
#ifndef TESTS_MIDI_EVENTS_H
#define TESTS_MIDI_EVENTS_H

#include <wend/event.h>
#include <wend/song.h>

#define BEAT ((int64_t)WEND_TICKS_PER_BEAT)

enum {
    TRACK_COUNT = 4,
    MAX_EVENTS = 4096,
};

// Tracks 0 and 1 have channels 1 and 2 to themselves, and tracks 2 and 3 share channel 10.
// It gives no title, instrument or pan.
typedef struct TestSong {
    WendSongInfo info;
    WendTrackInfo tracks[TRACK_COUNT];
    const WendTrackInfo *pointers[TRACK_COUNT];
} TestSong;

typedef struct Performance {
    size_t count;
    WendEvent events[MAX_EVENTS];
} Performance;

void test_song_init(TestSong *song);

WendEvent event_at(int64_t tick, WendEventType type);
WendEvent note_on(int64_t tick, int track, int key, int velocity);
WendEvent note_off(int64_t tick, int track, int key);
WendEvent volume_at(int64_t tick, int track, double volume);
WendEvent control_at(int64_t tick, int track, WendControlKind kind, int number, int value);
WendEvent load_at(int64_t tick, const TestSong *song, uint32_t deck);
WendEvent on_deck(uint32_t deck, WendEvent event);
WendEvent tuned(uint32_t id, double cents, WendEvent event);

// Notes on a few keys that collide in every way that an engine allows, at multiples of `step`.
void perform_at_random(Performance *performance, uint64_t seed, int64_t step);

#endif
