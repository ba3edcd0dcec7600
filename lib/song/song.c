#include "song/song.h"

WendSong *wend_song_hold(WendSong *song)
{
    atomic_fetch_add(&song->holders, 1);
    return song;
}

void wend_song_release(WendSong *song)
{
    if (song && atomic_fetch_sub(&song->holders, 1) == 1) {
        wend_arena_free(&song->arena);
    }
}

const WendSongInfo *wend_song_info(const WendSong *song)
{
    return &song->info;
}

Tick wend_song_ticks(const WendSong *song, Duration duration)
{
    return wend_duration_ticks(duration, song->bar, song->tempo);
}

int64_t wend_pass_slots(const Pattern *pattern, Direction direction)
{
    if (direction != DIRECTION_PINGPONG || pattern->cell_count < 2) {
        return pattern->slot_count;
    }
    // The way back leaves out the cells at both ends.
    const uint32_t *starts = pattern->cell_starts;
    return (int64_t)pattern->slot_count + starts[pattern->cell_count - 1] - starts[1];
}

Tick wend_clip_length(const WendSong *song, const Clip *clip)
{
    if (clip->generator) {
        return clip->generator->length * clip->generator->repeats;
    }
    int64_t slots = 0;
    for (int32_t i = 0; i < clip->line_count; i++) {
        slots = MAX(slots, wend_pass_slots(clip->lines[i], clip->direction));
    }
    return (clip->rhythm ? clip->rhythm->slot_count : slots) * wend_song_ticks(song, clip->rate);
}

Tick wend_song_longest_clip(const WendSong *song)
{
    Tick longest = 0;
    for (const Track *track = song->tracks; track < song->tracks + song->track_names.count;
         track++) {
        for (int32_t i = 0; i < track->clip_count; i++) {
            longest = MAX(longest, wend_clip_length(song, &track->clips[i]));
        }
    }
    return longest;
}
