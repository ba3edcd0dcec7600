#include "perform/harmony.h"

#include "command/batch.h"
#include "compose/progression.h"

#include <string.h>

enum {
    // A voicing depends on those before it, so it starts afresh after this many chords, and on
    // each pass. That bounds the work for a note.
    VOICED_TOGETHER = 16,
};

// A chord's place in its sequence, in straight time.
typedef struct ChordSpan {
    Tick until;
    Tick voiced_from;
} ChordSpan;

static const ChordSymbol *written_at(const DeckContext *context, Tick at, ChordSpan *span)
{
    const ChordSequence *chords = context->chords;
    const Tick slot_length = wend_meter_ticks(context->grid.meter, chords->every);
    const Tick in_pass =
        wend_floor_mod(at - context->grid.origin, chords->slot_count * slot_length);
    const int32_t index = wend_chord_sequence_find(chords, in_pass, slot_length);
    if (span) {
        const int32_t first = index - index % VOICED_TOGETHER;
        span->until = at - in_pass + wend_chord_sequence_start(chords, index + 1, slot_length);
        span->voiced_from = at - in_pass + wend_chord_sequence_start(chords, first, slot_length);
    }
    return &chords->changes[index].symbol;
}

static Chord composed_at(const DeckContext *context, Tick at, ChordSpan *span)
{
    const Grid *grid = &context->grid;
    const HarmonicPlan plan =
        wend_progression_auto(context->chords->seed, grid->meter->count, grid->meter->unit);
    const int32_t numeral = wend_progression_numeral(&plan, at - grid->origin, &span->until);
    const TuneChord *chord = &context->mode.chords[numeral];
    span->until += grid->origin;
    span->voiced_from = at - wend_floor_mod(at - grid->origin, plan.phrase);
    return wend_chord_of_steps(context->scale, chord->tones, chord->count);
}

// Whether the lead tune's own chords are the song's.
static bool follows_lead(const DeckContext *context)
{
    return context->lead.rules && context->chords->count == 0;
}

// A clip that starts again has a new tune, and so has a section with its own `chords: auto`.
static void compose(const DeckContext *context, Tune *tune, const TuneKey *key,
                    const TuneHarmony *harmony)
{
    TuneSpec spec = *key->placed.spec;
    spec.scale = context->scale;
    const uint64_t start = spec.repeats < 0 ? 0 : (uint64_t)key->placed.origin;
    const uint64_t section = context->chords == &context->song->chords ? 0 : context->chords->seed;
    wend_tune_compose(tune, &spec, key->placed.rules->seed + start + section, key->pass, harmony);
}

static Chord lead_chord_at(const DeckContext *context, Tick at, ChordSpan *span)
{
    const Tick length = wend_tune_length(context->lead.spec);
    const Tick pass = wend_floor_div(at - context->lead.origin, length);
    const Tick start = context->lead.origin + pass * length;
    const TuneKey key = {context->lead, pass, context->harmony_version, false};
    const Tune *tune = wend_tune_cache_find(context->tunes, &key);
    if (!tune) {
        Tune *room = wend_tune_cache_add(context->tunes, &key, true);
        compose(context, room, &key, NULL);
        tune = room;
    }
    const TuneBar *bar = &tune->bars[wend_tune_bar_at(tune, at - start)];
    int32_t pulse = wend_score_pulse_at(tune, bar, at - start);
    const TuneChord *chord = &tune->chords[pulse];
    while (pulse < bar->first_pulse + bar->pulse_count &&
           wend_tune_chords_equal(chord, &tune->chords[pulse])) {
        pulse++;
    }
    span->until = start + (pulse < tune->pulse_count ? tune->pulses[pulse].at : length);
    span->voiced_from = at - (at - start) % tune->spec.phrase;
    return wend_chord_of_steps(context->scale, chord->tones, chord->count);
}

// The chord that a `chord` command would overrule.
static Chord song_chord_at(const DeckContext *context, Tick at, ChordSpan *span)
{
    static const ChordSymbol tonic = {.notation = CHORD_ON_STEP};
    if (follows_lead(context)) {
        return lead_chord_at(context, at, span);
    }
    if (context->chords->composed) {
        return composed_at(context, at, span);
    }
    return wend_chord_in_scale(context->chords->count ? written_at(context, at, span) : &tonic,
                               context->scale);
}

static Chord chord_at(const DeckContext *context, Tick at, ChordSpan *span)
{
    *span = (ChordSpan){NEVER, at};
    return context->chord_command
               ? wend_chord_in_scale(context->chord_command->chord, context->scale)
               : song_chord_at(context, at, span);
}

static bool song_has_chords(const DeckContext *context)
{
    return context->lead.rules || !wend_chord_sequence_is_empty(context->chords);
}

static bool has_chord(const DeckContext *context)
{
    return context->chord_command || song_has_chords(context);
}

// The chords under a tune that begins at `origin`.
typedef struct ChordsUnder {
    const DeckContext *context;
    Tick origin;
    Chord (*chord_at)(const DeckContext *context, Tick at, ChordSpan *span);
} ChordsUnder;

static TuneChord chord_under(const void *user, Tick at)
{
    const ChordsUnder *under = user;
    const Chord chord = under->chord_at(under->context, under->origin + at, &(ChordSpan){0});
    TuneChord steps = {(int16_t)MIN(chord.count, MAX_TUNE_CHORD_TONES),
                       .bass = (int16_t)chord.bass.step};
    for (int32_t i = 0; i < steps.count; i++) {
        steps.tones[i] = (int16_t)chord.tones[i].step;
        steps.sharps[i] = (int8_t)chord.tones[i].bend.key;
    }
    return steps;
}

// Under a `chord` command the tune is only adjusted, so that it stays the same tune.
const Tune *wend_harmony_tune(const DeckContext *context, PlacedTune placed, int64_t pass)
{
    const TuneKey key = {placed, pass, context->harmony_version, context->chord_command != NULL};
    const Tune *known = wend_tune_cache_find(context->tunes, &key);
    if (known) {
        return known;
    }
    ChordsUnder under = {context, placed.origin, song_chord_at};
    const TuneHarmony harmony = {chord_under, &under};
    const bool leads = follows_lead(context) && wend_placed_tunes_equal(placed, context->lead);
    Tune *tune = wend_tune_cache_add(context->tunes, &key, false);
    compose(context, tune, &key, leads || !song_has_chords(context) ? NULL : &harmony);
    if (key.overruled) {
        under.chord_at = chord_at;
        wend_tune_refit(tune, &harmony, pass);
    }
    return tune;
}

void wend_harmony_set_lead(DeckContext *context, PlacedTune lead)
{
    if (!wend_placed_tunes_equal(lead, context->lead)) {
        context->lead = lead;
        wend_context_harmony_changed(context);
    }
}

BentStep wend_harmony_bend(const DeckContext *context, int32_t step, Tick at)
{
    if (!context->chord_command && context->chords->count == 0) { // composed chords bend nothing
        return (BentStep){.step = step};
    }
    const Chord chord = chord_at(context, at, &(ChordSpan){0});
    return wend_chord_bend(&chord, step);
}

bool wend_harmony_chord_at(const DeckContext *context, Tick at, Chord *chord, Tick *until)
{
    ChordSpan span;
    *chord = chord_at(context, at, &span);
    if (until) {
        *until = span.until;
    }
    return has_chord(context);
}

static bool leads_to(const VoicingCache *cache, const VoicingCache *start, Tick at)
{
    const Voicing *a = &cache->voicing;
    const Voicing *b = &start->voicing;
    return cache->harmony_version == start->harmony_version && cache->meter == start->meter &&
           cache->origin == start->origin && cache->voiced_from == start->voiced_from &&
           cache->since <= at && a->follow == b->follow && a->voice_count == b->voice_count &&
           memcmp(a->voices, b->voices, sizeof a->voices) == 0;
}

static BentStep follow_closely(const DeckContext *context, const Clip *clip, const Pattern *pattern,
                               VoicingCache *cache, int32_t step, Tick at)
{
    ChordSpan span;
    chord_at(context, at, &span);
    VoicingCache start = {.harmony_version = context->harmony_version,
                          .meter = context->grid.meter,
                          .origin = context->grid.origin,
                          .voiced_from = span.voiced_from,
                          .until = span.voiced_from};
    wend_voicing_init(&start.voicing, pattern, clip->follow);
    if (!leads_to(cache, &start, at)) {
        *cache = start;
    }
    while (cache->until <= at) {
        const Chord chord = chord_at(context, cache->until, &span);
        wend_voicing_move(&cache->voicing, &chord);
        cache->since = cache->until;
        cache->until = span.until;
    }
    return wend_voicing_follow(&cache->voicing, step);
}

BentStep wend_harmony_follow(const DeckContext *context, const Clip *clip, const Pattern *pattern,
                             VoicingCache *cache, int32_t step, Tick at)
{
    if (clip->follow == FOLLOW_NONE) {
        return (BentStep){.step = step};
    }
    if (clip->voices_closely) {
        return follow_closely(context, clip, pattern, cache, step, at);
    }
    // A chord that is written as a step bends nothing, so its tones need not be found.
    if (clip->follow != FOLLOW_TONES && !context->chord_command && context->chords->count) {
        const ChordSymbol *symbol = written_at(context, at, NULL);
        if (symbol->notation == CHORD_ON_STEP) {
            return (BentStep){.step = symbol->step + step};
        }
    }
    const Chord chord = chord_at(context, at, &(ChordSpan){0});
    return wend_chord_follow(&chord, clip->follow, step);
}

void wend_harmony_command(DeckContext *context, const Command *command)
{
    context->chord_command = command->chord ? command->original : NULL;
    wend_context_harmony_changed(context);
    wend_batch_use(&context->chord_owner, command->chord ? command->batch : NULL);
}

void wend_harmony_emit_change(DeckContext *context)
{
    const Grid *grid = &context->grid;
    const Tick now = context->clock.song_now;
    WendEvent event = wend_context_event(context, WEND_EVENT_CHORD, NO_TRACK);
    Chord chord;
    Tick until = NEVER;
    // The last straight time that has been heard.
    const Tick at = wend_grid_straighten(grid, now + 1) - 1;
    event.chord = wend_harmony_chord_at(context, at, &chord, &until) ? wend_chord_describe(&chord)
                                                                     : (WendChord){0};
    context->chord_due = until == NEVER ? NEVER : MAX(wend_grid_swing(grid, until), now + 1);
    if (!context->standby && strcmp(event.chord.name, context->shared->reported_chord.name) != 0) {
        context->shared->reported_chord = event.chord;
        wend_context_emit(context, &event);
    }
}
