#include "perform/cues.h"

#include <string.h>

static void emit_upcoming(const Cues *cues, const CueStart *start, bool cancelled)
{
    const DeckContext *context = cues->context;
    if (start->cue != NOT_FOUND && start->begins >= context->clock.song_now) {
        wend_context_emit_upcoming(context, start->cue, context->song->tracks[start->cue].info.name,
                                   start->begins, cancelled);
    }
}

void wend_cues_init(Cues *cues, DeckContext *context, TrackState *tracks, const double *values)
{
    *cues = (Cues){.context = context,
                   .tracks = tracks,
                   .values = values,
                   .lead_ins = {NO_CUE_START, NO_CUE_START}};
    wend_cues_clear(cues);
}

bool wend_cues_keep_only(Cues *cues, int32_t cue)
{
    int32_t kept = 0;
    for (const CueStart *start = cues->pending; start < cues->pending + cues->pending_count;
         start++) {
        if (start->cue == cue) {
            cues->pending[kept++] = *start;
        } else {
            emit_upcoming(cues, start, true);
        }
    }
    cues->pending_count = kept;
    wend_cues_set_lead_in(cues, INTO_SECTION, NO_CUE_START);
    wend_cues_set_lead_in(cues, INTO_MIX, NO_CUE_START);
    return kept > 0;
}

void wend_cues_clear(Cues *cues)
{
    wend_cues_keep_only(cues, NOT_FOUND);
    for (size_t i = 0; i < COUNT_OF(cues->held); i++) {
        cues->held[i] = true; // true from the start does not count
    }
}

void wend_cues_emit_pending(const Cues *cues)
{
    for (int32_t i = 0; i < cues->pending_count; i++) {
        emit_upcoming(cues, &cues->pending[i], false);
    }
}

static bool is_same(const CueStart *a, const CueStart *b)
{
    return a->cue == b->cue && a->begins == b->begins;
}

static void add_pending(Cues *cues, CueStart start)
{
    for (int32_t i = 0; i < cues->pending_count; i++) {
        if (is_same(&cues->pending[i], &start)) {
            return;
        }
    }
    if (cues->pending_count < MAX_PENDING_CUES) {
        cues->pending[cues->pending_count++] = start;
        emit_upcoming(cues, &start, false);
    }
}

void wend_cues_schedule(Cues *cues, int32_t cue, Duration sync, WendReason reason)
{
    const DeckContext *context = cues->context;
    const Tick from = context->clock.song_now + context->song->tracks[cue].longest_pickup;
    const Tick point = wend_grid_sync_point(&context->grid, sync, from);
    add_pending(cues, wend_cue_start(context->song, &context->grid, cue, reason, point));
}

void wend_cues_inherit(Cues *cues, const Cues *old)
{
    const DeckContext *context = cues->context;
    const WendSong *song = context->song;
    const WendSong *old_song = old->context->song;
    const int32_t own_count = cues->pending_count;
    cues->pending_count = 0;
    for (int32_t i = 0; i < own_count; i++) { // these were timed from the song's start
        const CueStart start = cues->pending[i];
        wend_cues_schedule(cues, start.cue, song->tracks[start.cue].sync, start.reason);
    }
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        const int32_t was = wend_song_match_track(song, i, old_song);
        // A trigger that an edit has just made true does not fire.
        const bool same = was != NOT_FOUND && old_song->tracks[was].when && song->tracks[i].when &&
                          strcmp(old_song->tracks[was].info.when, song->tracks[i].info.when) == 0;
        cues->held[i] = !same || old->held[was];
    }
    for (const CueStart *start = old->pending; start < old->pending + old->pending_count; start++) {
        const int32_t match = wend_song_match_track(old_song, start->cue, song);
        if (match == NOT_FOUND) {
            continue;
        }
        const CueStart kept =
            wend_cue_start(song, &context->grid, match, start->reason, start->origin);
        if (context->clock.song_now == old->context->clock.song_now &&
            kept.begins >= context->clock.song_now) {
            add_pending(cues, kept);
        } else {
            wend_cues_schedule(cues, match, song->tracks[match].sync, start->reason);
        }
    }
}

void wend_cues_set_lead_in(Cues *cues, LeadIn lead, CueStart start)
{
    CueStart *planned = &cues->lead_ins[lead];
    if (is_same(planned, &start)) {
        return;
    }
    if (planned->cue != start.cue) {
        emit_upcoming(cues, planned, true);
    }
    *planned = start;
    emit_upcoming(cues, planned, false);
}

void wend_cues_rearm(Cues *cues)
{
    const WendSong *song = cues->context->song;
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        cues->held[i] = cues->held[i] && wend_condition_holds(song->tracks[i].when, cues->values);
    }
}

void wend_cues_read(const Cues *cues, bool holds[WEND_MAX_TRACKS])
{
    const WendSong *song = cues->context->song;
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        holds[i] = wend_condition_holds(song->tracks[i].when, cues->values);
    }
}

void wend_cues_rearm_turned(Cues *cues, const bool before[WEND_MAX_TRACKS])
{
    const WendSong *song = cues->context->song;
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        if (!before[i] && wend_condition_holds(song->tracks[i].when, cues->values)) {
            cues->held[i] = false;
        }
    }
}

void wend_cues_watch(Cues *cues)
{
    const WendSong *song = cues->context->song;
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        if (wend_track_is_paused(&cues->tracks[i])) {
            continue;
        }
        const bool holds = wend_condition_holds(song->tracks[i].when, cues->values);
        if (holds && !cues->held[i]) {
            wend_cues_schedule(cues, i, song->tracks[i].sync, WEND_REASON_CONDITION);
        }
        cues->held[i] = holds;
    }
}

static void start_cue(Cues *cues, const CueStart *start)
{
    const DeckContext *context = cues->context;
    TrackState *track = &cues->tracks[start->cue];
    const Track *spec = track->spec;
    Tick origin = wend_track_prepare_start(track, start->origin);
    if (track->front->live && track->front->cursor.origin == origin) {
        return; // it was scheduled twice for this time
    }
    const Tick now = context->clock.song_now + context->clock.in_pauses.tick;
    double chance = 1;
    const Clip *clip =
        spec->lists_clips ? wend_clip_picker_draw_variation(&track->picker, cues->values,
                                                            track->front->cursor.clip, now, &chance)
                          : spec->clips;
    if (!clip) {
        return;
    }
    const bool triggered = start->reason == WEND_REASON_CONDITION;
    WendEvent event = wend_context_event(context, WEND_EVENT_CUE, start->cue);
    event.text = spec->info.name;
    event.choice = (WendChoice){start->reason, triggered ? spec->info.when : NULL, 1};
    wend_context_emit(context, &event);
    if (spec->lists_clips) {
        event.type = WEND_EVENT_CLIP;
        event.text = clip->info.name;
        event.choice = (WendChoice){WEND_REASON_START, clip->info.when, chance};
        wend_context_emit(context, &event);
    }
    if (start->reason == WEND_REASON_LEAD_IN) { // every variation ends on time
        origin += wend_track_length(spec, context->grid.meter) -
                  wend_clip_length(clip, context->grid.meter);
    }
    wend_track_start(track, clip, origin, cues->values);
}

static void start_at_once(Cues *cues, CueStart start)
{
    const DeckContext *context = cues->context;
    const Tick from = context->clock.song_now + context->song->tracks[start.cue].longest_pickup;
    start.origin = wend_grid_sync_point(&context->grid, (Duration){0}, from);
    start_cue(cues, &start);
}

// A muted cue still ducks, because muting changes no other track's notes.
static void duck_tracks(Cues *cues)
{
    DeckContext *context = cues->context;
    const WendSong *song = context->song;
    double duck = 1;
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        duck = wend_track_retire(&cues->tracks[i]) ? MIN(duck, song->tracks[i].duck) : duck;
    }
    for (int32_t i = 0; duck != context->duck && i < song->first_cue; i++) {
        wend_track_gain_changed(&cues->tracks[i].gain, 0);
    }
    context->duck = duck;
}

void wend_cues_step(Cues *cues)
{
    const Tick now = cues->context->clock.song_now;
    const bool paused = cues->context->clock.paused;
    for (const CueStart *lead = cues->lead_ins; lead < cues->lead_ins + LEAD_IN_COUNT; lead++) {
        if (lead->begins == now && !paused) {
            start_cue(cues, lead);
        }
    }
    int32_t kept = 0;
    for (const CueStart *start = cues->pending; start < cues->pending + cues->pending_count;
         start++) {
        if (paused && !wend_track_is_paused(&cues->tracks[start->cue])) {
            start_at_once(cues, *start);
        } else if (!paused && start->begins <= now) {
            start_cue(cues, start);
        } else {
            cues->pending[kept++] = *start;
        }
    }
    cues->pending_count = kept;
    duck_tracks(cues);
}

static Tick earliest_start(const Cues *cues, int32_t cue, const CueStart *starts, int32_t count)
{
    Tick earliest = NEVER;
    for (const CueStart *start = starts; start < starts + count; start++) {
        if (start->cue == cue && start->begins > cues->context->clock.song_now) {
            earliest = MIN(earliest, start->begins);
        }
    }
    return earliest;
}

Tick wend_cues_next_start(const Cues *cues, int32_t cue)
{
    const Tick pending = earliest_start(cues, cue, cues->pending, cues->pending_count);
    const Tick lead_in = earliest_start(cues, cue, cues->lead_ins, LEAD_IN_COUNT);
    return MIN(pending, lead_in);
}

Tick wend_cues_due(const Cues *cues)
{
    Tick due = NEVER;
    for (int32_t i = 0; i < cues->pending_count; i++) {
        due = MIN(due, cues->pending[i].begins);
    }
    return due;
}
