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

void scale_choice_change_scale(ScaleChoice *tuning, const Playback *sound, int by)
{
    const int count = sizeof scales / sizeof *scales;
    const char *own = sound->performance->info->scale;
    const int root_length = (int)strcspn(own, " ");
    const char *own_name = own + root_length + (own[root_length] != '\0');
    do {
        tuning->scale = (tuning->scale + by + count) % count;
    } while (tuning->scale != 0 && strcmp(scales[tuning->scale], own_name) == 0);

    StrBuf command = {0};
    strbuf_add(&command, "scale %.*s %s", root_length, own,
               tuning->scale ? scales[tuning->scale] : own_name);
    playback_send(sound, command.bytes);
    strbuf_free(&command);
}

static bool is_played(const WendTrackInfo *track)
{
    return !track->drums && (track->walks || track->chart);
}

void scale_choice_change_octave(ScaleChoice *tuning, const Playback *sound, int by)
{
    const WendSongInfo *song = sound->performance->info;
    bool any_played = false;
    for (uint32_t i = 0; i < song->track_count; i++) {
        any_played |= is_played(song->tracks[i]);
    }
    const int octaves = tuning->octaves + by;
    StrBuf lines = {0};
    for (uint32_t i = 0; i < song->track_count && abs(octaves) <= MOST_OCTAVES; i++) {
        const WendTrackInfo *track = song->tracks[i];
        if (any_played ? is_played(track) : !track->drums) {
            strbuf_add(&lines, "octave \"%s\" %d\n", track->name,
                       clamp(track->octave + octaves, LOWEST_OCTAVE, HIGHEST_OCTAVE));
        }
    }
    if (lines.bytes && playback_send(sound, lines.bytes)) {
        tuning->octaves = octaves;
    }
    strbuf_free(&lines);
}
