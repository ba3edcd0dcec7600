#include "perform/clip_picker.h"

#include "base/random.h"

#include <string.h>

bool wend_clip_picker_init(ClipPicker *picker, const Track *track, Arena *arena)
{
    *picker = (ClipPicker){
        .track = track, .holds = ARENA_NEW(arena, bool, track->clip_count), .end = NEVER};
    return picker->holds != NULL;
}

void wend_clip_picker_forget(ClipPicker *picker)
{
    picker->clip = NULL;
    picker->end = NEVER;
}

void wend_clip_picker_copy(ClipPicker *picker, const ClipPicker *original)
{
    bool *holds = picker->holds;
    *picker = *original;
    picker->holds =
        memcpy(holds, original->holds, (size_t)original->track->clip_count * sizeof *holds);
}

void wend_clip_picker_read(ClipPicker *picker, const double *values)
{
    picker->allowed = wend_condition_holds(picker->track->when, values);
    picker->any_holds = false;
    for (int32_t i = 0; i < picker->track->clip_count; i++) {
        const Clip *clip = &picker->track->clips[i];
        picker->holds[i] = clip->weight > 0 && wend_condition_holds(clip->when, values);
        picker->any_holds |= picker->holds[i];
    }
}

static uint64_t random_for(const ClipPicker *picker, Purpose purpose, Tick now)
{
    return wend_hash(wend_hash(picker->track->seed, purpose), (uint64_t)now);
}

static const Clip *next_in_order(const ClipPicker *picker)
{
    const Track *track = picker->track;
    ptrdiff_t index = picker->clip ? picker->clip - track->clips : -1;
    do {
        index = (index + 1) % track->clip_count;
    } while (!picker->holds[index]);
    return &track->clips[index];
}

static const Clip *draw_by_weight(const ClipPicker *picker, Tick now, double *chance)
{
    const Track *track = picker->track;
    uint32_t total = 0;
    for (int32_t i = 0; i < track->clip_count; i++) {
        total += picker->holds[i] ? track->clips[i].weight : 0;
    }
    uint32_t ticket = wend_random_below(random_for(picker, PURPOSE_CLIP, now), total);
    int32_t index = 0;
    for (; !picker->holds[index] || ticket >= track->clips[index].weight; index++) {
        ticket -= picker->holds[index] ? track->clips[index].weight : 0;
    }
    *chance = (double)track->clips[index].weight / total;
    return &track->clips[index];
}

const Clip *wend_clip_picker_draw_variation(ClipPicker *picker, const double *values,
                                            const Clip *last, Tick now, double *chance)
{
    const Track *track = picker->track;
    wend_clip_picker_read(picker, values);
    for (int32_t i = 0; last && i < track->clip_count; i++) {
        if (picker->holds[i] && &track->clips[i] != last) {
            picker->holds[last - track->clips] = false;
        }
    }
    return picker->any_holds ? draw_by_weight(picker, now, chance) : NULL;
}

// A different clip starts from `origin`. The same one carries on.
static void draw(ClipPicker *picker, WendReason reason, Tick origin, Tick now)
{
    const Track *track = picker->track;
    double chance = 1;
    const Clip *drawn =
        track->pick == PICK_ORDER ? next_in_order(picker) : draw_by_weight(picker, now, &chance);
    picker->origin = drawn == picker->clip ? picker->origin : origin;
    picker->clip = drawn;
    picker->silent = wend_random_below(random_for(picker, PURPOSE_SILENCE, now), 1000000) <
                     track->silence * 1000000;
    picker->choice = picker->silent
                         ? (WendChoice){reason, NULL, track->silence}
                         : (WendChoice){reason, drawn->info.when, chance * (1 - track->silence)};
}

static void find_end(ClipPicker *picker, const Grid *grid, Tick now)
{
    const Track *track = picker->track;
    const Tick length = picker->clip ? wend_clip_length(picker->clip, grid->meter) : 0;
    picker->end = NEVER;
    if (length > 0 && track->pick != PICK_MIX && (track->lists_clips || track->silence > 0)) {
        const Tick intro = picker->clip->audio ? picker->clip->audio->loop_start : 0;
        const Tick first = picker->origin + (intro > 0 ? length : 0); // of the ends that repeat
        picker->end =
            first + (length - intro) * wend_grid_count(grid, first, length - intro, now + 1);
    }
}

Tick wend_clip_picker_end(const ClipPicker *picker, const Grid *grid)
{
    return picker->end == NEVER ? NEVER : wend_grid_swing(grid, picker->end);
}

bool wend_clip_picker_step(ClipPicker *picker, const Grid *grid, const double *values,
                           FormChange change, Tick now)
{
    const Track *track = picker->track;
    if (change.start || change.section ||
        (track->conditional && wend_grid_sync(grid, track->sync, now) == now)) {
        wend_clip_picker_read(picker, values);
    }
    const bool ended = wend_clip_picker_end(picker, grid) <= now;
    const bool recounts = wend_form_change_restarts_count(change, picker->clip);
    const bool remixed = change.mix && track->pick == PICK_MIX;
    const bool fits = picker->clip && picker->holds[picker->clip - track->clips];
    const bool draws = picker->any_holds && (ended || remixed || !fits);
    if (recounts) {
        picker->origin = grid->origin;
    }
    if (draws && !picker->clip) {
        draw(picker, WEND_REASON_START, grid->origin, now);
    } else if (draws && ended) {
        draw(picker, WEND_REASON_ENDED, change.restart ? grid->origin : picker->end, now);
    } else if (draws && remixed) {
        draw(picker, WEND_REASON_MIX, wend_grid_bar_start(grid, now), now);
    } else if (draws) {
        draw(picker, WEND_REASON_CONDITION, grid->origin, now);
    }
    if (draws || ended || recounts) {
        find_end(picker, grid, now);
    }
    return draws;
}

Tick wend_clip_picker_due(const ClipPicker *picker, const Grid *grid, Tick now)
{
    const Track *track = picker->track;
    const Tick end = wend_clip_picker_end(picker, grid);
    const bool reads = track->conditional && track->sync.amount > 0;
    const Tick reading = reads ? wend_grid_sync(grid, track->sync, now + 1) : NEVER;
    return MIN(end, reading);
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

void wend_clip_picker_inherit(ClipPicker *picker, const ClipPicker *old, const Grid *grid, Tick now)
{
    const Track *track = picker->track;
    picker->allowed =
        same_text(track->info.when, old->track->info.when) ? old->allowed : picker->allowed;
    for (int32_t i = 0; i < track->clip_count; i++) {
        const Clip *clip = &track->clips[i];
        const Clip *was = wend_track_match_clip(old->track, clip);
        if (was && was->weight > 0 && clip->weight > 0 &&
            same_text(clip->info.when, was->info.when)) {
            picker->holds[i] = old->holds[was - old->track->clips];
        }
    }
    picker->clip = wend_track_match_clip(track, old->clip);
    if (picker->clip) {
        picker->silent = old->silent;
        picker->choice = (WendChoice){WEND_REASON_START, picker->clip->info.when, 1};
        picker->origin = old->origin;
    }
    wend_clip_picker_refit(picker, grid, now);
}

void wend_clip_picker_refit(ClipPicker *picker, const Grid *grid, Tick now)
{
    const Track *track = picker->track;
    picker->allowed = picker->allowed || !track->when;
    picker->any_holds = false;
    for (int32_t i = 0; i < track->clip_count; i++) {
        const Clip *clip = &track->clips[i];
        picker->holds[i] = clip->weight > 0 && (picker->holds[i] || !clip->when);
        picker->any_holds |= picker->holds[i];
    }
    if (picker->clip) {
        picker->silent = picker->silent && track->silence > 0;
        find_end(picker, grid, MAX(now - 1, picker->origin));
    }
}
