// What the keys do.
#include "game.h"

#include <math.h>
#include <stdio.h>

#define KEY_GLOW_SECONDS 0.1

// Wider than the judge's usual windows, so that a press with no note this near is a miss.
#define NEAR_SECONDS 0.2

void set_paused(Game *game, bool paused)
{
    if (paused != game->paused && playback_send(&game->playback, paused ? "pause" : "resume")) {
        game->paused = paused;
    }
}

static void send_stamped(const Game *game, const char *command, KeyEvent key)
{
    wend_engine_send_stamped(game->playback.performance->engine, command, key.at - game->offset,
                             NULL);
}

static void play_lane(Game *game, int lane, KeyEvent key)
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

static void steer(Steering *steering, int code)
{
    static const Point arrows[] = {{0, -1}, {0, 1}, {1, 0}, {-1, 0}};
    if (code >= '1' && code <= '9') {
        steering_pick(steering, code - '1');
    } else if (code >= CODE_UP && code <= CODE_LEFT) {
        steering_pick_towards(steering, arrows[code - CODE_UP]);
    } else if (code == CODE_TAB) {
        steering_pick_next(steering);
    } else if (code == CODE_BACKSPACE || code == 't') {
        steering_turn(steering);
    }
}

// A letter does its job here only if it is not a lane's key.
static void press(Game *game, KeyEvent key)
{
    const WendSongInfo *song = game->song;
    switch (key.code) {
    case ' ':
        if (game->paused) {
            set_paused(game, false);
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
        set_paused(game, !game->paused);
        break;
    case '[':
    case ']':
    case 's':
        scale_choice_change_scale(&game->scale_choice, &game->playback, key.code == '[' ? -1 : 1);
        break;
    case '-':
    case '+':
    case '=':
        scale_choice_change_octave(&game->scale_choice, &game->playback, key.code == '-' ? -1 : 1);
        break;
    default:
        if (song->path_count > 0) {
            steer(&game->steering, key.code);
        }
    }
}

static void act(Game *game, KeyEvent key)
{
    const int lane = chart_view_lane(&game->chart, key.code);
    if (lane >= 0 && key.action != ACTION_REPEAT) {
        play_lane(game, lane, key);
    } else if (key.action == ACTION_PRESS) {
        press(game, key);
    }
}

static bool is_expected(const Game *game, KeyEvent key)
{
    const int lane = chart_view_lane(&game->chart, key.code);
    const double beat = playback_heard(&game->playback, key.at - game->offset).beat;
    return lane < 0 || chart_view_expects(&game->chart, lane, beat,
                                          NEAR_SECONDS * game->playback.position.tempo / 60);
}

void handle_keys(Game *game)
{
    KeyEvent key;
    KeyEvent held_back;
    while (!game->quit && terminal_next_key(&game->terminal, &key)) {
        if (key_repeat_release(&game->key_repeat, key.code, key.at, &held_back)) {
            act(game, held_back);
        }
        if (game->terminal.decoder.has_releases ||
            key_repeat_admit(&game->key_repeat, key, is_expected(game, key))) {
            act(game, key);
        }
    }
    if (key_repeat_release(&game->key_repeat, 0, game->terminal.read_at, &held_back)) {
        act(game, held_back);
    }
}
