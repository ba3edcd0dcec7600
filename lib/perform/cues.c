#include "perform/cues.h"

static void foretell(const Cues *cues, const CueStart *call, bool called_off)
{
    const DeckContext *stage = cues->stage;
    if (call->cue != NOT_FOUND && call->begins >= stage->clock.song_now) {
        wend_context_foretell(stage, call->cue, stage->song->tracks[call->cue].info.name,
                              call->begins, called_off);
    }
}

void wend_cues_init(Cues *cues, DeckContext *stage, TrackState *parts, const double *values)
{
    *cues = (Cues){
        .stage = stage, .parts = parts, .values = values, .leads = {NO_CUE_START, NO_CUE_START}};
    wend_cues_clear(cues);
}

bool wend_cues_keep_only(Cues *cues, int32_t cue)
{
    int32_t kept = 0;
    for (const CueStart *call = cues->calls; call < cues->calls + cues->call_count; call++) {
        if (call->cue == cue) {
            cues->calls[kept++] = *call;
        } else {
            foretell(cues, call, true);
        }
    }
    cues->call_count = kept;
    wend_cues_lead(cues, INTO_SECTION, NO_CUE_START);
    wend_cues_lead(cues, INTO_MIX, NO_CUE_START);
    return kept > 0;
}

void wend_cues_clear(Cues *cues)
{
    wend_cues_keep_only(cues, NOT_FOUND);
    for (size_t i = 0; i < COUNT_OF(cues->held); i++) {
        cues->held[i] = true; // true from the start does not count
    }
}

void wend_cues_retell(const Cues *cues)
{
    for (int32_t i = 0; i < cues->call_count; i++) {
        foretell(cues, &cues->calls[i], false);
    }
}

static bool is_same(const CueStart *a, const CueStart *b)
{
    return a->cue == b->cue && a->begins == b->begins;
}

void wend_cues_call(Cues *cues, int32_t cue, Duration sync, WendReason reason)
{
    const DeckContext *stage = cues->stage;
    const Tick now = stage->clock.song_now;
    const Tick point =
        wend_grid_sync_point(&stage->grid, sync, now + stage->song->tracks[cue].longest_pickup);
    const CueStart call = wend_cue_start(stage->song, &stage->grid, cue, reason, point);
    for (int32_t i = 0; i < cues->call_count; i++) {
        if (is_same(&cues->calls[i], &call)) {
            return;
        }
    }
    if (cues->call_count < MAX_CALLS) {
        cues->calls[cues->call_count++] = call;
        foretell(cues, &call, false);
    }
}

void wend_cues_inherit(Cues *cues, const Cues *old)
{
    const WendSong *song = cues->stage->song;
    const WendSong *old_song = old->stage->song;
    const int32_t own_count = cues->call_count;
    cues->call_count = 0;
    for (int32_t i = 0; i < own_count; i++) { // these were timed from the song's start
        const CueStart call = cues->calls[i];
        wend_cues_call(cues, call.cue, song->tracks[call.cue].sync, call.reason);
    }
    for (const CueStart *call = old->calls; call < old->calls + old->call_count; call++) {
        const int32_t match = wend_song_match_track(old_song, call->cue, song);
        if (match != NOT_FOUND) {
            wend_cues_call(cues, match, song->tracks[match].sync, call->reason);
        }
    }
}

void wend_cues_lead(Cues *cues, LeadIn lead, CueStart call)
{
    CueStart *planned = &cues->leads[lead];
    if (is_same(planned, &call)) {
        return;
    }
    if (planned->cue != call.cue) {
        foretell(cues, planned, true);
    }
    *planned = call;
    foretell(cues, planned, false);
}

void wend_cues_rearm(Cues *cues)
{
    const WendSong *song = cues->stage->song;
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        cues->held[i] = cues->held[i] && wend_condition_holds(song->tracks[i].when, cues->values);
    }
}

void wend_cues_read(const Cues *cues, bool holds[WEND_MAX_TRACKS])
{
    const WendSong *song = cues->stage->song;
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        holds[i] = wend_condition_holds(song->tracks[i].when, cues->values);
    }
}

void wend_cues_rearm_turned(Cues *cues, const bool before[WEND_MAX_TRACKS])
{
    const WendSong *song = cues->stage->song;
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        if (!before[i] && wend_condition_holds(song->tracks[i].when, cues->values)) {
            cues->held[i] = false;
        }
    }
}

void wend_cues_watch(Cues *cues)
{
    const WendSong *song = cues->stage->song;
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        const bool holds = wend_condition_holds(song->tracks[i].when, cues->values);
        if (holds && !cues->held[i]) {
            wend_cues_call(cues, i, song->tracks[i].sync, WEND_REASON_CONDITION);
        }
        cues->held[i] = holds;
    }
}

static void start(Cues *cues, const CueStart *call)
{
    TrackState *part = &cues->parts[call->cue];
    if (part->front->live && part->front->reel.origin == call->origin) {
        return; // it was called for this moment twice over
    }
    const bool triggered = call->reason == WEND_REASON_CONDITION;
    WendEvent event = wend_context_event(cues->stage, WEND_EVENT_CUE, call->cue);
    event.text = part->track->info.name;
    event.choice = (WendChoice){call->reason, triggered ? part->track->info.when : NULL, 1};
    wend_context_emit(cues->stage, &event);
    wend_track_start(part, call->origin, cues->values);
}

// A muted cue still ducks, because muting changes no other track's notes.
static void duck_tracks(Cues *cues)
{
    DeckContext *stage = cues->stage;
    const WendSong *song = stage->song;
    double duck = 1;
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        duck = wend_track_retire(&cues->parts[i]) ? MIN(duck, song->tracks[i].duck) : duck;
    }
    for (int32_t i = 0; duck != stage->duck && i < song->first_cue; i++) {
        wend_track_touch_gain(&cues->parts[i], 0);
    }
    stage->duck = duck;
}

void wend_cues_step(Cues *cues)
{
    const Tick now = cues->stage->clock.song_now;
    for (const CueStart *lead = cues->leads; lead < cues->leads + LEAD_COUNT; lead++) {
        if (lead->begins == now) {
            start(cues, lead);
        }
    }
    int32_t kept = 0;
    for (const CueStart *call = cues->calls; call < cues->calls + cues->call_count; call++) {
        if (call->begins <= now) {
            start(cues, call);
        } else {
            cues->calls[kept++] = *call;
        }
    }
    cues->call_count = kept;
    duck_tracks(cues);
}

Tick wend_cues_due(const Cues *cues)
{
    Tick due = NEVER;
    for (int32_t i = 0; i < cues->call_count; i++) {
        due = MIN(due, cues->calls[i].begins);
    }
    return due;
}
