// The passes of a part's audio clips. At each instant it works out which should be sounding, and
// starts and ends them to match, so an entry, a jump and a loop's join are all one thing.
#include "perform/track.h"

#include <string.h>

enum {
    MAX_LOOKAHEAD_STEPS = 128,
};

typedef struct WantedPasses {
    AudioPass passes[MAX_CLIP_INSTANCES + 1];
    int32_t count;
} WantedPasses;

static bool is_among(const AudioPass *pass, const AudioPass *passes, int32_t count)
{
    for (const AudioPass *other = passes; other < passes + count; other++) {
        if (other->clip == pass->clip && other->start == pass->start && other->side == pass->side) {
            return true;
        }
    }
    return false;
}

static Tick heard_end(const Grid *grid, const AudioPass *pass)
{
    return wend_grid_swing(grid, pass->start + pass->clip->audio->length);
}

// The pass of a clip that `now` is in. Before its origin, that is the first.
static AudioPass pass_at(const Grid *grid, const Clip *clip, Tick origin, int32_t side, Tick now)
{
    const Tick length = clip->audio->length;
    const int64_t begun = wend_grid_count(grid, origin, length, now + 1);
    return (AudioPass){.clip = clip, .start = origin + length * (MAX(begun, 1) - 1), .side = side};
}

static Tick lookahead_due(const ClipPicker *lookahead, const Grid *grid, const Conductor *conductor,
                          Tick now)
{
    Tick due = wend_clip_picker_due(lookahead, grid, now);
    const Tick form[] = {conductor->coming.at, conductor->mix_ends};
    for (size_t i = 0; i < COUNT_OF(form); i++) {
        due = form[i] > now ? MIN(due, form[i]) : due;
    }
    if (lookahead->clip && lookahead->clip->audio) {
        const AudioPass pass = pass_at(grid, lookahead->clip, lookahead->origin, 0, now);
        const Tick end = heard_end(grid, &pass);
        due = MIN(due, end);
    }
    return due;
}

// Steps the scout to `at` as the picker will be stepped, if no param changes before then.
static void step_lookahead(ClipPicker *lookahead, Grid *grid, const Conductor *conductor, Tick at)
{
    double *values = conductor->values;
    FormChange change = {.section = at == conductor->coming.at, .mix = at == conductor->mix_ends};
    values[VALUE_BAR] = (double)wend_grid_bar_number(grid, at);
    if (change.section) {
        values[VALUE_PREVIOUS] = values[VALUE_SECTION];
        values[VALUE_SECTION] = conductor->coming.section;
        change.restart = conductor->song->sections[conductor->coming.section].restarts;
    }
    if (change.restart) {
        change.mix = conductor->song->mix.count > 0;
        grid->origin = wend_grid_bar_start(grid, at);
    }
    wend_clip_picker_step(lookahead, grid, values, change, at);
}

// The next pass, if it is near, that will start from its first bar line and has a pickup.
static AudioPass next_pass_with_pickup(TrackState *track, const Conductor *conductor)
{
    ClipPicker *lookahead = &track->lookahead;
    Grid grid = track->context->grid;
    double built_ins[BUILT_IN_COUNT];
    memcpy(built_ins, conductor->values, sizeof built_ins);
    wend_clip_picker_copy(lookahead, &track->picker);
    Tick at = track->context->clock.song_now;
    const Tick horizon =
        at + track->spec->longest_pickup + grid.bar; // it looks again at each bar line
    AudioPass found = {0};
    for (int step = 0; !found.clip && step < MAX_LOOKAHEAD_STEPS &&
                       (at = lookahead_due(lookahead, &grid, conductor, at)) <= horizon;
         step++) {
        step_lookahead(lookahead, &grid, conductor, at);
        if (wend_clip_picker_is_heard(lookahead) && wend_clip_pickup(lookahead->clip) > 0) {
            const AudioPass pass =
                pass_at(&grid, lookahead->clip, lookahead->origin, track->front->side, at);
            found = wend_grid_swing(&grid, pass.start) == at ? pass : found;
        }
    }
    memcpy(conductor->values, built_ins, sizeof built_ins);
    return found;
}

static void want_pickup(TrackState *track, const Conductor *conductor, WantedPasses *wanted)
{
    const AudioPass pass = next_pass_with_pickup(track, conductor);
    // A clip that fades in does so from its bar line, before which it would not be heard.
    const bool fades_in = track->spec->fade.amount > 0 &&
                          (!track->front->wanted || track->front->cursor.clip != pass.clip);
    if (!pass.clip || fades_in) {
        return;
    }
    const Tick begins =
        wend_grid_swing(&track->context->grid, pass.start) - pass.clip->audio->pickup;
    if (begins <= track->context->clock.song_now) {
        wanted->passes[wanted->count++] = pass;
    } else {
        track->pass_due = MIN(track->pass_due, begins);
    }
}

static void end_pass(const TrackState *track, const AudioPass *pass)
{
    const DeckContext *context = track->context;
    WendEvent event = wend_context_event(context, WEND_EVENT_AUDIO_OFF, track->index);
    event.text = pass->clip->info.name;
    event.audio = (WendAudio){
        .id = pass->id,
        .clip = (int32_t)(pass->clip - track->spec->clips),
        .side = pass->side,
        .ring_out = context->clock.song_now >= heard_end(&context->grid, pass),
    };
    wend_context_emit(context, &event);
}

static void start_pass(TrackState *track, AudioPass pass)
{
    const DeckContext *context = track->context;
    const Tick offset = context->clock.song_now - wend_grid_swing(&context->grid, pass.start);
    pass.id = wend_context_new_id(context);
    track->passes[track->pass_count++] = pass;
    WendEvent event = wend_context_event(context, WEND_EVENT_AUDIO, track->index);
    event.text = pass.clip->info.name;
    event.audio = (WendAudio){
        .id = pass.id,
        .clip = (int32_t)(pass.clip - track->spec->clips),
        .side = pass.side,
        .offset = (double)offset / BEAT,
        .beats = (double)(pass.clip->audio->length - offset) / BEAT,
    };
    wend_context_emit(context, &event);
}

static void match(TrackState *track, const WantedPasses *wanted)
{
    int32_t kept = 0;
    for (const AudioPass *pass = track->passes; pass < track->passes + track->pass_count; pass++) {
        if (is_among(pass, wanted->passes, wanted->count)) {
            track->passes[kept++] = *pass;
        } else {
            end_pass(track, pass);
        }
    }
    track->pass_count = kept;
    for (const AudioPass *pass = wanted->passes; pass < wanted->passes + wanted->count; pass++) {
        const Tick end = heard_end(&track->context->grid, pass);
        track->pass_due = MIN(track->pass_due, end);
        if (!is_among(pass, track->passes, track->pass_count)) {
            start_pass(track, *pass);
        }
    }
}

void wend_track_run_audio(TrackState *track, const Conductor *conductor)
{
    const DeckContext *context = track->context;
    WantedPasses wanted = {0};
    track->pass_due = NEVER;
    for (const ClipInstance *instance = track->instances; instance < track->instances_end;
         instance++) {
        const ClipCursor *cursor = &instance->cursor;
        if (wend_clip_instance_is_running(instance) && cursor->clip->audio) {
            wanted.passes[wanted.count++] = pass_at(&context->grid, cursor->clip, cursor->origin,
                                                    instance->side, context->clock.song_now);
        }
    }
    if (conductor && track->spec->longest_pickup > 0 && !track->spec->info.cue &&
        !track->silenced) {
        want_pickup(track, conductor, &wanted);
    }
    match(track, &wanted);
}

void wend_track_end_passes(TrackState *track)
{
    track->pass_due = NEVER;
    match(track, &(WantedPasses){0});
}
