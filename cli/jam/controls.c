// What the keys do.
#include "game.h"

#include <math.h>
#include <stdio.h>

#define KEY_GLOW_SECONDS 0.1

// Wider than the judge's usual windows, so that a press with no note this near is a miss.
#define NEAR_SECONDS 0.2

void controls_pause(Game *game, bool paused)
{
    if (paused != game->paused && playback_send(&game->sound, paused ? "pause" : "resume")) {
        game->paused = paused;
    }
}

static void send_stamped(const Game *game, const char *command, Key key)
{
    wend_engine_send_stamped(game->sound.performance->engine, command, key.at - game->offset, NULL);
}

static void play_lane(Game *game, int lane, Key key)
{
    const bool down = key.action == ACTION_PRESS;
    const double glow = game->terminal.decoder.has_releases ? INFINITY : KEY_GLOW_SECONDS;
    game->chart.lanes[lane].lit_until = game->now.seconds + (down ? glow : 0);
    if (!down || !game->paused) {
        char command[24];
        snprintf(command, sizeof command, "%s %d", down ? "tap" : "release", lane);
        send_stamped(game, command, key);
    }
}

static void steer(Steering *walk, int code)
{
    static const Point arrows[] = {{0, -1}, {0, 1}, {1, 0}, {-1, 0}};
    if (code >= '1' && code <= '9') {
        steering_pick(walk, code - '1');
    } else if (code >= CODE_UP && code <= CODE_LEFT) {
        steering_pick_towards(walk, arrows[code - CODE_UP]);
    } else if (code == CODE_TAB) {
        steering_pick_next(walk);
    } else if (code == CODE_BACKSPACE || code == 't') {
        steering_turn(walk);
    }
}

// A letter does its job here only if it is not a lane's key.
static void press(Game *game, Key key)
{
    const WendSongInfo *song = game->song;
    switch (key.code) {
    case ' ':
        if (game->paused) {
            controls_pause(game, false);
        } else if (song->path_count > 0 || song->lane_count == 0) {
            send_stamped(game, "tap", key);
        }
        break;
    case CODE_ESCAPE:
    case 'q':
        game->quit = true;
        break;
    case CODE_ENTER:
    case 'p':
        controls_pause(game, !game->paused);
        break;
    case '[':
    case ']':
    case 's':
        scale_choice_change_scale(&game->tuning, &game->sound, key.code == '[' ? -1 : 1);
        break;
    case '-':
    case '+':
    case '=':
        scale_choice_change_octave(&game->tuning, &game->sound, key.code == '-' ? -1 : 1);
        break;
    default:
        if (song->path_count > 0) {
            steer(&game->walk, key.code);
        }
    }
}

static void act(Game *game, Key key)
{
    const int lane = chart_lane(&game->chart, key.code);
    if (lane >= 0 && key.action != ACTION_REPEAT) {
        play_lane(game, lane, key);
    } else if (key.action == ACTION_PRESS) {
        press(game, key);
    }
}

static bool is_expected(const Game *game, Key key)
{
    const int lane = chart_lane(&game->chart, key.code);
    const double beat = playback_heard(&game->sound, key.at - game->offset).beat;
    return lane < 0 ||
           chart_expects(&game->chart, lane, beat, NEAR_SECONDS * game->sound.position.tempo / 60);
}

void controls_serve(Game *game)
{
    Key key;
    Key held_back;
    while (!game->quit && terminal_next_key(&game->terminal, &key)) {
        if (key_repeat_release(&game->repeats, key.code, key.at, &held_back)) {
            act(game, held_back);
        }
        if (game->terminal.decoder.has_releases ||
            key_repeat_admit(&game->repeats, key, is_expected(game, key))) {
            act(game, key);
        }
    }
    if (key_repeat_release(&game->repeats, 0, game->terminal.read_at, &held_back)) {
        act(game, held_back);
    }
}
