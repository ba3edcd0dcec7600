#include "command/command.h"

static bool takes_any_steps(const Track *track)
{
    return !track->has_drums && !track->info.walks && !track->info.chart;
}

static bool rebind_track(Command *command, const WendSong *song)
{
    if (command->target == EVERY_TRACK) {
        return true;
    }
    command->target = wend_song_match_track(command->song, command->target, song);
    return command->target != NOT_FOUND &&
           (command->verb != VERB_STEPS || takes_any_steps(&song->tracks[command->target]));
}

static bool rebind_names(Command *command, const WendSong *song)
{
    switch (command->verb) {
    case VERB_SET:
    case VERB_PULSE:
        command->target =
            wend_song_match_param(command->song, command->target, song, &command->number);
        return command->target != NOT_FOUND;
    case VERB_CUE:
    case VERB_OCTAVE:
    case VERB_DIRECTION:
    case VERB_STEPS:
    case VERB_MUTE:
    case VERB_UNMUTE:
    case VERB_SOLO:
    case VERB_VOLUME:
        return rebind_track(command, song);
    case VERB_GO:
    case VERB_AT:
        return song->map.shape == command->song->map.shape;
    case VERB_TAP:
    case VERB_RELEASE:
        return command->target < (int32_t)song->info.lane_count;
    default:
        return true;
    }
}

bool wend_command_rebind(Command *command, const WendSong *song)
{
    const bool bound = command->song == song || rebind_names(command, song);
    command->song = song;
    return bound;
}
