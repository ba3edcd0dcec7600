#include "stage.h"

#include <wend/player.h>

#include <ctype.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define LONGEST_TWO_BLOCKS 0.25 // seconds

void stage_init(Stage *stage, WendEngine *engine)
{
    *stage = (Stage){.engine = engine};
    pthread_mutex_init(&stage->lock, NULL);
}

static bool is_script(const char *text)
{
    for (text += strspn(text, " \t\r\n"); *text == '#'; text += strspn(text, " \t\r\n")) {
        text += strcspn(text, "\r\n");
    }
    return isdigit((unsigned char)*text) || *text == '.';
}

WendStatus stage_send(Stage *stage, const char *commands, double came_at,
                      WendDiagnostics *diagnostics)
{
    WendEngine *engine = stage->engine;
    const WendStatus status =
        is_script(commands)
            ? wend_engine_schedule(engine, commands, strlen(commands), "<command>", diagnostics)
            : wend_engine_send_stamped(engine, commands, came_at, diagnostics);
    stage->sent_at = wend_now();
    return status;
}

// The block under way may have begun too soon to take them, so it is the next that counts.
void stage_settle(Stage *stage)
{
    const double deadline = stage->sent_at + LONGEST_TWO_BLOCKS;
    WendPosition position = {.size = sizeof position};
    wend_engine_position(stage->engine, &position);
    for (int blocks = 0; blocks < 2 && wend_now() < deadline;) {
        const double before = position.seconds;
        poll(NULL, 0, 1);
        wend_engine_position(stage->engine, &position);
        blocks += position.seconds != before;
    }
}

static void keep(Text *text, const char *string)
{
    text->length = 0;
    text_add(text, "%s", string ? string : "");
}

static void forget_song(Memo *memo)
{
    keep(&memo->path, NULL);
    keep(&memo->place, NULL);
    for (int track = 0; track < WEND_MAX_TRACKS; track++) {
        text_free(&memo->why[track]);
    }
}

// The command was valid, so its one word is some way to write true or false.
static void note_auto(Memo *memo, const char *command)
{
    char word[4];
    if (sscanf(command, "auto%*[ \t\"]%3[^\"]", word) == 1) {
        memo->taps_itself = !strchr("fFnN0", *word) && strcasecmp(word, "off") != 0;
    }
}

static void remember(Memo *memo, const WendEvent *event)
{
    switch (event->type) {
    case WEND_EVENT_SCALE:
        keep(&memo->scale, event->text);
        break;
    case WEND_EVENT_METER:
        memo->meter = event->meter;
        break;
    case WEND_EVENT_MOVE:
        keep(&memo->path, event->text);
        keep(&memo->place, event->move.place < 0 ? NULL : event->song->places[event->move.place]);
        memo->offset = event->move.offset;
        break;
    case WEND_EVENT_COMMAND:
        note_auto(memo, event->text);
        break;
    case WEND_EVENT_CLIP: {
        Text *why = &memo->why[event->track];
        why->length = 0;
        text_add_event(why, event, wend_event_explain);
        if (why->length > 0) {
            why->bytes[--why->length] = '\0'; // its newline
        }
        break;
    }
    default:
        break;
    }
}

void stage_note(Stage *stage, const WendEvent *event)
{
    Memo *memo = &stage->memo;
    const WendEventType type = event->type;
    // Notes never take the lock. Only this thread writes `deck`, so it may read it freely.
    if (event->deck < memo->deck ||
        (type != WEND_EVENT_SCALE && type != WEND_EVENT_METER && type != WEND_EVENT_MOVE &&
         type != WEND_EVENT_CLIP && type != WEND_EVENT_COMMAND && type != WEND_EVENT_LOAD)) {
        return;
    }
    pthread_mutex_lock(&stage->lock);
    if (event->deck > memo->deck) {
        memo->deck = event->deck;
        forget_song(memo);
    }
    remember(memo, event);
    pthread_mutex_unlock(&stage->lock);
}

void stage_note_watch(Stage *stage, const char *error)
{
    pthread_mutex_lock(&stage->lock);
    keep(&stage->memo.watch_error, error);
    pthread_mutex_unlock(&stage->lock);
}

void stage_free(Stage *stage)
{
    Memo *memo = &stage->memo;
    forget_song(memo);
    text_free(&memo->scale);
    text_free(&memo->path);
    text_free(&memo->place);
    text_free(&memo->watch_error);
    pthread_mutex_destroy(&stage->lock);
}
