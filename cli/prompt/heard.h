// How the song stands to the ear: what the events that have been heard say, with the notes around
// the playhead. Those still to come are from the engine's forecast, so every kind of clip has them.
// Times are in ticks of the song.
#ifndef CLI_PROMPT_HEARD_H
#define CLI_PROMPT_HEARD_H

#include <wend/engine.h>

enum {
    MAX_PAGE_BARS = 4,
    MAX_HEARD_NOTES = 16384,
    HEARD_NAME_SIZE = 64,
    MIDI_KEY_COUNT = 128,
};

// A note, or a pass of an audio clip.
typedef struct HeardNote {
    int64_t start;
    int64_t end;
    int32_t track;
    int32_t key;                     // or for audio, -1
    int32_t clip;                    // of audio
    uint32_t id;                     // 0 until it is heard
    char label[WEND_NOTE_NAME_SIZE]; // its step, its name or its drum's letter
} HeardNote;

typedef struct Heard {
    HeardNote notes[MAX_HEARD_NOTES];
    int count;
    int64_t cell; // the longest that fits all notes so far: a beat, or a half, third or quarter
    char melody[MIDI_KEY_COUNT][WEND_NOTE_NAME_SIZE]; // the first track's keys so far, by name

    uint32_t deck;
    int64_t offset; // of the performance's ticks from the song's
    int64_t tick;   // of the last event,
    double tick_at; // and when that was heard
    int64_t end;    // of the song, or INT64_MAX
    bool begun;
    bool paused;
    bool ended;
    int64_t bar; // from 1
    int64_t bar_start;
    int64_t bar_length;
    double tempo;
    char scale[HEARD_NAME_SIZE];
    char chord[HEARD_NAME_SIZE];
    char section[HEARD_NAME_SIZE];
    char coming[HEARD_NAME_SIZE]; // section
    char player[HEARD_NAME_SIZE]; // the last place or grade
    int32_t armed;                // the track of `record`, or -1
    bool records;                 // its bar line has come

    bool stale; // the forecast may no longer hold
    double next_forecast;
} Heard;

void heard_init(Heard *heard, const WendSongInfo *song);
void heard_add(Heard *heard, const WendEvent *event, double now);

// Renews the notes to come, if that is needed and was not done just before.
void heard_forecast(Heard *heard, WendEngine *engine);

int64_t heard_playhead(const Heard *heard, double now);

#endif
