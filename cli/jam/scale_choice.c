#include "scale_choice.h"

#include "paint.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_OCTAVES = 3,
    LOWEST_OCTAVE = -1,
    HIGHEST_OCTAVE = 9,
};

// The first is the song's own. Neighbours differ enough for each press to be heard.
static const char *const scales[] = {
    NULL,         "minor",     "major",    "minor pentatonic", "dorian",         "major pentatonic",
    "lydian",     "hirajoshi", "phrygian", "minor blues",      "harmonic minor", "mixolydian",
    "whole tone",
};

void scale_choice_change_scale(ScaleChoice *scale_choice, const Playback *playback, int by)
{
    const int count = sizeof scales / sizeof *scales;
    const char *own = playback->performance->info->scale;
    const int root_length = (int)strcspn(own, " ");
    const char *own_name = own + root_length + (own[root_length] != '\0');
    do {
        scale_choice->scale = (scale_choice->scale + by + count) % count;
    } while (scale_choice->scale != 0 && strcmp(scales[scale_choice->scale], own_name) == 0);

    StrBuf command = {0};
    strbuf_add(&command, "scale %.*s %s", root_length, own,
               scale_choice->scale ? scales[scale_choice->scale] : own_name);
    playback_send(playback, command.bytes);
    strbuf_free(&command);
}

static bool is_played(const WendTrackInfo *track)
{
    return !track->drums && (track->walks || track->chart);
}

void scale_choice_change_octave(ScaleChoice *scale_choice, const Playback *playback, int by)
{
    const WendSongInfo *song = playback->performance->info;
    bool any_played = false;
    for (uint32_t i = 0; i < song->track_count; i++) {
        any_played |= is_played(song->tracks[i]);
    }
    const int octaves = scale_choice->octaves + by;
    StrBuf lines = {0};
    for (uint32_t i = 0; i < song->track_count && abs(octaves) <= MOST_OCTAVES; i++) {
        const WendTrackInfo *track = song->tracks[i];
        if (any_played ? is_played(track) : !track->drums) {
            strbuf_add(&lines, "octave \"%s\" %d\n", track->name,
                       clamp(track->octave + octaves, LOWEST_OCTAVE, HIGHEST_OCTAVE));
        }
    }
    if (lines.bytes && playback_send(playback, lines.bytes)) {
        scale_choice->octaves = octaves;
    }
    strbuf_free(&lines);
}
