#include "events.h"

#include <math.h>

enum {
    FIRST_KEY = 40,
    KEY_COUNT = 3,
    MOVES = 600,
};

static const int CHANNELS[TRACK_COUNT] = {1, 2, 10, 10};

void test_song_init(TestSong *song)
{
    static const char *const names[TRACK_COUNT] = {"lead", "bass", "kit", "fills"};
    song->info = (WendSongInfo){.title = "", .track_count = TRACK_COUNT, .tracks = song->pointers};
    for (int i = 0; i < TRACK_COUNT; i++) {
        song->tracks[i] = (WendTrackInfo){.name = names[i], .channel = CHANNELS[i], .bank = -1};
        song->pointers[i] = &song->tracks[i];
    }
}

WendEvent event_at(int64_t tick, WendEventType type)
{
    return (WendEvent){.type = type, .tick = tick, .track = -1};
}

WendEvent note_on(int64_t tick, int track, int key, int velocity)
{
    WendEvent event = event_at(tick, WEND_EVENT_NOTE);
    event.track = track;
    event.note =
        (WendNote){.key = key, .velocity = velocity, .channel = CHANNELS[track], .mean_gain = 1};
    return event;
}

WendEvent note_off(int64_t tick, int track, int key)
{
    WendEvent event = note_on(tick, track, key, 0);
    event.type = WEND_EVENT_NOTE_OFF;
    return event;
}

WendEvent volume_at(int64_t tick, int track, double volume)
{
    WendEvent event = event_at(tick, WEND_EVENT_GAIN);
    event.track = track;
    event.gain = (WendGain){.volume = volume, .fade = 1, .has_volume = true};
    return event;
}

WendEvent control_at(int64_t tick, int track, WendControlKind kind, int number, int value)
{
    WendEvent event = event_at(tick, WEND_EVENT_CONTROL);
    event.track = track;
    event.control = (WendControl){kind, number, value, CHANNELS[track], false, false};
    return event;
}

WendEvent load_at(int64_t tick, const TestSong *song, uint32_t deck)
{
    WendEvent event = on_deck(deck, event_at(tick, WEND_EVENT_LOAD));
    event.song = &song->info;
    return event;
}

WendEvent on_deck(uint32_t deck, WendEvent event)
{
    event.deck = deck;
    return event;
}

WendEvent tuned(uint32_t id, double cents, WendEvent event)
{
    event.note.id = id;
    event.note.hz = 440 * exp2((event.note.key - 69 + cents / 100) / 12);
    return event;
}

static int draw(uint64_t *state, int bound)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)(*state >> 33) % bound;
}

static void add(Performance *performance, WendEvent event)
{
    performance->events[performance->count++] = event;
}

void perform_at_random(Performance *performance, uint64_t seed, int64_t step)
{
    bool sounding[TRACK_COUNT][KEY_COUNT] = {0};
    int64_t tick = 0;
    performance->count = 0;
    for (int move = 0; move < MOVES; move++) {
        tick += draw(&seed, 4) == 0 ? step * (1 + draw(&seed, 300)) : 0;
        const int track = draw(&seed, TRACK_COUNT);
        const int key = draw(&seed, KEY_COUNT);
        if (sounding[track][key]) {
            add(performance, note_off(tick, track, FIRST_KEY + key));
        }
        sounding[track][key] = draw(&seed, 3) > 0;
        if (sounding[track][key]) {
            add(performance, note_on(tick, track, FIRST_KEY + key, 1 + draw(&seed, 127)));
        }
        if (draw(&seed, 20) == 0) {
            add(performance, volume_at(tick, track, (1 + draw(&seed, 10)) / 10.0));
        }
    }
    for (int i = 0; i < TRACK_COUNT * KEY_COUNT; i++) {
        if (sounding[i / KEY_COUNT][i % KEY_COUNT]) {
            add(performance, note_off(tick, i / KEY_COUNT, FIRST_KEY + i % KEY_COUNT));
        }
    }
    add(performance, event_at(tick, WEND_EVENT_END));
}
