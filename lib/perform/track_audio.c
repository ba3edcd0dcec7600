// The passes of a part's audio clips. At each instant it works out which should be sounding, and
// starts and ends them to match, so an entry, a jump and a loop's join are all one thing.
#include "perform/track.h"

#include <string.h>

enum {
    MAX_SCOUTING_STEPS = 128,
};

typedef struct Wanted {
    Pass passes[MAX_CLIP_INSTANCES + 1];
    int32_t count;
} Wanted;

static bool is_among(const Pass *pass, const Pass *passes, int32_t count)
{
    for (const Pass *other = passes; other < passes + count; other++) {
        if (other->clip == pass->clip && other->start == pass->start && other->side == pass->side) {
            return true;
        }
    }
    return false;
}

static Tick heard_end(const Grid *grid, const Pass *pass)
{
    return wend_grid_swing(grid, pass->start + pass->clip->audio->length);
}

// The pass of a clip that `now` is in. Before its origin, that is the first.
static Pass pass_at(const Grid *grid, const Clip *clip, Tick origin, int32_t side, Tick now)
{
    const Tick length = clip->audio->length;
    const int64_t begun = wend_grid_count(grid, origin, length, now + 1);
    return (Pass){.clip = clip, .start = origin + length * (MAX(begun, 1) - 1), .side = side};
}

static Tick scout_due(const ClipPicker *scout, const Grid *grid, const Conductor *conductor,
                      Tick now)
{
    Tick due = wend_clip_picker_due(scout, grid, now);
    const Tick form[] = {conductor->coming.at, conductor->mix_ends};
    for (size_t i = 0; i < COUNT_OF(form); i++) {
        due = form[i] > now ? MIN(due, form[i]) : due;
    }
    if (scout->clip && scout->clip->audio) {
        const Pass pass = pass_at(grid, scout->clip, scout->origin, 0, now);
        const Tick end = heard_end(grid, &pass);
        due = MIN(due, end);
    }
    return due;
}

// Steps the scout to `at` as the picker will be stepped, if no param changes before then.
static void scout_to(ClipPicker *scout, Grid *grid, const Conductor *conductor, Tick at)
{
    double *values = conductor->values;
    FormChange turn = {.section = at == conductor->coming.at, .mix = at == conductor->mix_ends};
    values[VALUE_BAR] = (double)wend_grid_bar_number(grid, at);
    if (turn.section) {
        values[VALUE_PREVIOUS] = values[VALUE_SECTION];
        values[VALUE_SECTION] = conductor->coming.section;
        turn.restart = conductor->song->sections[conductor->coming.section].restarts;
    }
    if (turn.restart) {
        turn.mix = conductor->song->mix.count > 0;
        grid->origin = wend_grid_bar_start(grid, at);
    }
    wend_clip_picker_step(scout, grid, values, turn, at);
}

// The next pass, if it is near, that will start from its first bar line and has a pickup.
static Pass foresee(TrackState *part, const Conductor *conductor)
{
    ClipPicker *scout = &part->scout;
    Grid grid = part->stage->grid;
    double built_ins[BUILT_IN_COUNT];
    memcpy(built_ins, conductor->values, sizeof built_ins);
    wend_clip_picker_copy(scout, &part->picker);
    Tick at = part->stage->clock.song_now;
    const Tick horizon =
        at + part->track->longest_pickup + grid.bar; // it looks again at each bar line
    Pass found = {0};
    for (int step = 0; !found.clip && step < MAX_SCOUTING_STEPS &&
                       (at = scout_due(scout, &grid, conductor, at)) <= horizon;
         step++) {
        scout_to(scout, &grid, conductor, at);
        if (wend_clip_picker_is_heard(scout) && wend_clip_pickup(scout->clip) > 0) {
            const Pass pass = pass_at(&grid, scout->clip, scout->origin, part->front->side, at);
            found = wend_grid_swing(&grid, pass.start) == at ? pass : found;
        }
    }
    memcpy(conductor->values, built_ins, sizeof built_ins);
    return found;
}

static void want_pickup(TrackState *part, const Conductor *conductor, Wanted *wanted)
{
    const Pass pass = foresee(part, conductor);
    // A clip that fades in does so from its bar line, before which it would not be heard.
    const bool fades_in = part->track->fade.amount > 0 &&
                          (!part->front->wanted || part->front->reel.clip != pass.clip);
    if (!pass.clip || fades_in) {
        return;
    }
    const Tick begins = wend_grid_swing(&part->stage->grid, pass.start) - pass.clip->audio->pickup;
    if (begins <= part->stage->clock.song_now) {
        wanted->passes[wanted->count++] = pass;
    } else {
        part->pass_due = MIN(part->pass_due, begins);
    }
}

static void end_pass(const TrackState *part, const Pass *pass)
{
    const DeckContext *stage = part->stage;
    WendEvent event = wend_context_event(stage, WEND_EVENT_AUDIO_OFF, part->index);
    event.text = pass->clip->info.name;
    event.audio = (WendAudio){
        .id = pass->id,
        .clip = (int32_t)(pass->clip - part->track->clips),
        .side = pass->side,
        .ring_out = stage->clock.song_now >= heard_end(&stage->grid, pass),
    };
    wend_context_emit(stage, &event);
}

static void start_pass(TrackState *part, Pass pass)
{
    const DeckContext *stage = part->stage;
    const Tick offset = stage->clock.song_now - wend_grid_swing(&stage->grid, pass.start);
    pass.id = wend_context_new_id(stage);
    part->passes[part->pass_count++] = pass;
    WendEvent event = wend_context_event(stage, WEND_EVENT_AUDIO, part->index);
    event.text = pass.clip->info.name;
    event.audio = (WendAudio){
        .id = pass.id,
        .clip = (int32_t)(pass.clip - part->track->clips),
        .side = pass.side,
        .offset = (double)offset / BEAT,
        .beats = (double)(pass.clip->audio->length - offset) / BEAT,
    };
    wend_context_emit(stage, &event);
}

static void match(TrackState *part, const Wanted *wanted)
{
    int32_t kept = 0;
    for (const Pass *pass = part->passes; pass < part->passes + part->pass_count; pass++) {
        if (is_among(pass, wanted->passes, wanted->count)) {
            part->passes[kept++] = *pass;
        } else {
            end_pass(part, pass);
        }
    }
    part->pass_count = kept;
    for (const Pass *pass = wanted->passes; pass < wanted->passes + wanted->count; pass++) {
        const Tick end = heard_end(&part->stage->grid, pass);
        part->pass_due = MIN(part->pass_due, end);
        if (!is_among(pass, part->passes, part->pass_count)) {
            start_pass(part, *pass);
        }
    }
}

void wend_track_run_audio(TrackState *part, const Conductor *conductor)
{
    const DeckContext *stage = part->stage;
    Wanted wanted = {0};
    part->pass_due = NEVER;
    for (const ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        const ClipCursor *reel = &strand->reel;
        if (wend_clip_instance_is_running(strand) && reel->clip->audio) {
            wanted.passes[wanted.count++] = pass_at(&stage->grid, reel->clip, reel->origin,
                                                    strand->side, stage->clock.song_now);
        }
    }
    if (conductor && part->track->longest_pickup > 0 && !part->track->info.cue && !part->silenced) {
        want_pickup(part, conductor, &wanted);
    }
    match(part, &wanted);
}

void wend_track_end_passes(TrackState *part)
{
    part->pass_due = NEVER;
    match(part, &(Wanted){0});
}
