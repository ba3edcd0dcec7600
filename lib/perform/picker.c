#include "perform/picker.h"

#include "base/random.h"

bool wend_picker_init(Picker *picker, const WendSong *song, const Track *track, Arena *arena)
{
    *picker = (Picker){
        .song = song,
        .track = track,
        .holds = ARENA_NEW(arena, bool, track->clip_count),
        .end = NEVER,
    };
    return picker->holds != NULL;
}

void wend_picker_read(Picker *picker, const double *values)
{
    picker->any_holds = false;
    for (int32_t i = 0; i < picker->track->clip_count; i++) {
        const Clip *clip = &picker->track->clips[i];
        picker->holds[i] = clip->weight > 0 && wend_condition_holds(clip->when, values);
        picker->any_holds |= picker->holds[i];
    }
}

void wend_picker_restart(Picker *picker)
{
    picker->clip = NULL;
    picker->end = NEVER;
}

static uint64_t toss(const Picker *picker, Purpose purpose, Tick now)
{
    return wend_hash(wend_hash(picker->track->dice, purpose), (uint64_t)now);
}

static const Clip *next_in_order(const Picker *picker)
{
    const Track *track = picker->track;
    ptrdiff_t index = picker->clip ? picker->clip - track->clips : -1;
    do {
        index = (index + 1) % track->clip_count;
    } while (!picker->holds[index]);
    return &track->clips[index];
}

static const Clip *draw_by_weight(const Picker *picker, Tick now)
{
    const Track *track = picker->track;
    uint32_t total = 0;
    for (int32_t i = 0; i < track->clip_count; i++) {
        total += picker->holds[i] ? track->clips[i].weight : 0;
    }
    uint32_t ticket = wend_random_below(toss(picker, PURPOSE_CLIP, now), total);
    int32_t index = 0;
    for (; !picker->holds[index] || ticket >= track->clips[index].weight; index++) {
        ticket -= picker->holds[index] ? track->clips[index].weight : 0;
    }
    return &track->clips[index];
}

static void find_end(Picker *picker, const Grid *grid, Tick now)
{
    const Tick length = wend_clip_length(picker->song, picker->clip);
    picker->end = NEVER;
    if (length > 0 && (picker->track->lists_clips || picker->track->silence > 0)) {
        picker->end =
            picker->origin + length * wend_grid_count(grid, picker->origin, length, now + 1);
    }
}

Draw wend_picker_step(Picker *picker, const Grid *grid, Tick now)
{
    const Track *track = picker->track;
    const bool ended = wend_picker_due(picker, grid) <= now;
    if (!picker->any_holds) {
        if (ended) {
            find_end(picker, grid, now); // it may still be fading out
        }
        return NO_DRAW;
    }
    if (!ended && picker->clip && picker->holds[picker->clip - track->clips]) {
        return NO_DRAW;
    }
    const Clip *drawn = track->in_order ? next_in_order(picker) : draw_by_weight(picker, now);
    if (drawn != picker->clip) {
        picker->origin = ended ? picker->end : 0;
    }
    picker->clip = drawn;
    picker->silent =
        wend_random_below(toss(picker, PURPOSE_SILENCE, now), 1000000) < track->silence * 1000000;
    find_end(picker, grid, now);
    return ended ? DRAW_AT_END : DRAW_MIDWAY;
}

Tick wend_picker_due(const Picker *picker, const Grid *grid)
{
    return picker->end == NEVER ? NEVER : wend_grid_swing(grid, picker->end);
}
