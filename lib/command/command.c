#include "command/command.h"

#include <wend/engine.h>

// The words that verbs.def describes arguments with.
#define NEEDS(...) (&(const WendArgument){.required = true, .kind = WEND_ARGUMENT_##__VA_ARGS__})
#define MAY_HAVE(...) (&(const WendArgument){.kind = WEND_ARGUMENT_##__VA_ARGS__})
#define OVER MAY_HAVE(DURATION, .keyword = "over")
#define NOTHING NULL
#define ARGUMENTS(...) ((const WendArgument *const[]){__VA_ARGS__, NULL})

static const WendVerb verbs[VERB_COUNT] = {
#define DECK_VERB(id, name, parser, decks, usage, help, ...) \
    {#name, usage, help, ARGUMENTS(__VA_ARGS__)},
#define TRANSPORT_VERB(id, name, parser, usage, help, ...) \
    {#name, usage, help, ARGUMENTS(__VA_ARGS__)},
#include "command/verbs.def"
};

const WendVerb *wend_verb(size_t index)
{
    return index < VERB_COUNT ? &verbs[index] : NULL;
}

const Command *wend_command_for(const Command *command, const WendSong *song)
{
    for (const Command *each = command; each; each = each->alternative) {
        if (wend_song_equal(each->song, song)) {
            return each;
        }
    }
    return command;
}

// Steps that were read for another song were not checked against this one's drums, paths or chart.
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
    return command->target != NOT_FOUND;
}

static bool rebind_argument(Command *command, WendArgumentKind kind, const WendSong *song)
{
    switch (kind) {
    case WEND_ARGUMENT_PARAM:
    case WEND_ARGUMENT_FLAG:
        command->target =
            wend_song_match_param(command->song, command->target, song, &command->number);
        return command->target != NOT_FOUND;
    case WEND_ARGUMENT_TRACK:
    case WEND_ARGUMENT_CUE:
        return rebind_track(command, song);
    case WEND_ARGUMENT_STEPS:
        return takes_any_steps(&song->tracks[command->target]) &&
               wend_song_has_flags_of(song, command->steps->pattern);
    case WEND_ARGUMENT_PLACE:
    case WEND_ARGUMENT_PATH:
        return song->map.fingerprint == command->song->map.fingerprint;
    case WEND_ARGUMENT_LANE:
        return command->target < (int32_t)song->info.lane_count;
    case WEND_ARGUMENT_VALUE: // with its param
    case WEND_ARGUMENT_BUS:   // a trim keeps the name
    case WEND_ARGUMENT_NUMBER:
    case WEND_ARGUMENT_SWITCH:
    case WEND_ARGUMENT_DIRECTION:
    case WEND_ARGUMENT_TIME:
    case WEND_ARGUMENT_DURATION:
    case WEND_ARGUMENT_SCALE:
    case WEND_ARGUMENT_CHORD:
    case WEND_ARGUMENT_FILE:
    case WEND_ARGUMENT_COMMAND:
        break;
    }
    return true;
}

bool wend_command_rebind(Command *command, const WendSong *song)
{
    // After a `reload` of an unchanged file, commands are read for a copy of the song that plays.
    const bool same = wend_song_equal(command->song, song);
    bool bound = true;
    for (const WendArgument *const *argument = verbs[command->verb].arguments;
         *argument && bound && !same; argument++) {
        bound = rebind_argument(command, (*argument)->kind, song);
    }
    command->song = song;
    return bound;
}
