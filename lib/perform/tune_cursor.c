#include "perform/tune_cursor.h"

#include "perform/harmony.h"

enum {
    HELD_BARS = 4,       // how far back a note that is still sounding is looked for
    USUAL_VELOCITY = 96, // the clip's velocity at which the composer's are unchanged
};

void wend_tune_cursor_load(TuneCursor *cursor, const Clip *clip, const Meter *meter, Tick origin)
{
    cursor->clip = clip;
    cursor->placed = (PlacedTune){clip->tune, &clip->tune->specs[meter->index], origin};
    cursor->energy.bar = NEVER;
    cursor->harmony_version = 0;
    cursor->start = origin;
}

// Goes to the bar that is `back` before the one in which a straight time falls, in the same tune.
static void enter_bar(TuneCursor *cursor, Tick at, int32_t back)
{
    DeckContext *context = cursor->context;
    const Tick length = wend_tune_length(cursor->placed.spec);
    const int64_t pass = (at - cursor->placed.origin) / length;
    const Tick tune_start = cursor->placed.origin + pass * length;
    const Tune *tune = wend_harmony_tune(context, cursor->placed, pass);
    const int32_t bar = MAX(wend_tune_bar_at(tune, at - tune_start) - back, 0);
    cursor->harmony_version = context->harmony_version;
    cursor->start = tune_start + tune->bars[bar].at;
    cursor->end = cursor->start + tune->bars[bar].length;
    cursor->slot = wend_tune_slot(tune);
    if (cursor->energy.bar == NEVER || cursor->energy.bar < cursor->start) {
        cursor->energy =
            (BarEnergy){cursor->start, wend_clip_energy(cursor->clip, context->values)};
        context->state_version++;
    }
    cursor->count =
        wend_tune_notes(tune, cursor->clip->part, bar, cursor->energy.percent, cursor->notes);
    cursor->next = 0;
    for (TuneNote *note = cursor->notes; note < cursor->notes + cursor->count; note++) {
        note->at += tune_start;
    }
}

void wend_tune_cursor_seek(TuneCursor *cursor, Tick now, bool with_held)
{
    const Tick heard = wend_grid_straighten(&cursor->context->grid, now + 1) - 1;
    cursor->played_until = with_held ? -NEVER : now - 1;
    enter_bar(cursor, MAX(heard, cursor->placed.origin), with_held ? HELD_BARS : 0);
}

// The gate applies to the share of a slot that the note would end with, if it were written out.
static Onset onset_of(const TuneCursor *cursor, const TuneNote *note, WrittenNote *written)
{
    *written = (WrittenNote){.percent = ALWAYS};
    if (cursor->clip->part == TUNE_DRUMS) {
        written->fixed = true;
        written->pitch = wend_pitch_of_key(note->step);
    } else {
        written->step = (int16_t)note->step;
        written->pitch.key = note->sharps;
    }
    const Tick end = note->at + note->length;
    const Tick share = wend_common_divisor(end - cursor->start, cursor->slot);
    return (Onset){.written = written,
                   .start = note->at,
                   .end = end,
                   .last = wend_common_divisor(note->length, share)};
}

// The clip's feel moves no note out of its bar, since the next may not be composed until it comes.
static Tick move_within_bar(const TuneCursor *cursor, Onset *onset)
{
    const Grid *grid = &cursor->context->grid;
    const Tick due = wend_feel_move(cursor->feel, onset, wend_grid_swing(grid, cursor->start));
    const Tick late = MAX(due - (wend_grid_swing(grid, cursor->end) - 1), 0);
    onset->delay -= late;
    return due - late;
}

// Returns when the next of the bar's notes is due, or NEVER.
static Tick play_bar(TuneCursor *cursor, Tick now, OnsetFunc play, void *user)
{
    const Tick reach = cursor->feel->reach;
    Tick next = NEVER;
    for (int32_t i = cursor->next; i < cursor->count; i++) {
        const TuneNote *note = &cursor->notes[i];
        const Tick on_grid = wend_grid_swing(&cursor->context->grid, note->at);
        if (on_grid - reach > now) {
            return MIN(next, on_grid - reach);
        }
        WrittenNote written;
        Onset onset = onset_of(cursor, note, &written);
        const Tick due = reach ? move_within_bar(cursor, &onset) : on_grid;
        if (due > now) {
            next = MIN(next, due);
        } else if (due > cursor->played_until) {
            const int32_t velocity = note->velocity *
                                     wend_feel_velocity(cursor->clip, &onset, &written) /
                                     USUAL_VELOCITY;
            written.velocity = (uint8_t)CLAMP(velocity, 1, 127);
            play(user, &onset);
        }
        cursor->next += next == NEVER;
    }
    return next;
}

Tick wend_tune_cursor_play(TuneCursor *cursor, Tick now, OnsetFunc play, void *user)
{
    if (wend_tune_cursor_is_stale(cursor)) {
        const Tick played = cursor->played_until;
        wend_tune_cursor_seek(cursor, now, false);
        cursor->played_until = MAX(cursor->played_until, played);
    }
    for (;;) {
        const Tick next = play_bar(cursor, now, play, user);
        const Tick bar_end = wend_grid_swing(&cursor->context->grid, cursor->end);
        if (bar_end > now) {
            cursor->played_until = now;
            return MIN(next, bar_end);
        }
        enter_bar(cursor, cursor->end, 0);
    }
}
