#include "compose/phrase_rules.h"

#include "base/macros.h"

static const WrittenNote *written_at(const Pattern *melody, int32_t place)
{
    return &melody->lists[0].notes[wend_floor_mod(place, melody->note_count)].written;
}

static bool allocate_chain(MarkovChain *chain, Arena *arena, size_t states, size_t edges)
{
    chain->written = ARENA_NEW(arena, const WrittenNote *, states);
    chain->first = ARENA_NEW(arena, uint32_t, states + 2);
    chain->edges = ARENA_NEW(arena, ChainState, edges);
    return chain->written && chain->first && chain->edges;
}

bool wend_chain_choose(MarkovChain *chain, Arena *arena, const Pattern *chosen, int32_t leap)
{
    const int32_t count = (int32_t)chosen->note_count;
    *chain = (MarkovChain){.state_count = count, .unconstrained = leap >= count - 1};
    if (!allocate_chain(chain, arena, (size_t)count, (size_t)count * (count + 1))) {
        return false;
    }
    uint32_t edge = 0;
    for (int32_t from = 0; from <= count; from++) {
        for (int32_t to = 0; to < count; to++) {
            if (from == count || (to >= from - leap && to <= from + leap)) {
                chain->edges[edge++] = (ChainState)to;
            }
        }
        chain->first[from + 1] = edge;
    }
    for (int32_t place = 0; place < count; place++) {
        chain->written[place] = written_at(chosen, place);
    }
    return true;
}

// Whether the same `memory` steps lead up to two places of the melody.
static bool same_context(const Pattern *melody, int32_t a, int32_t b, int32_t memory)
{
    for (int32_t back = 0; back < memory; back++) {
        if (wend_written_compare(written_at(melody, a - back), written_at(melody, b - back)) != 0) {
            return false;
        }
    }
    return true;
}

bool wend_chain_learn(MarkovChain *chain, Arena *arena, const Pattern *melody, int32_t memory)
{
    const int32_t count = (int32_t)melody->note_count;
    *chain = (MarkovChain){0};
    if (!allocate_chain(chain, arena, (size_t)count, 2 * (size_t)count)) {
        return false;
    }
    // The state at each place of the melody, which is also the list of beginnings.
    ChainState *states = chain->edges + count;
    for (int32_t place = 0; place < count; place++) {
        int32_t earlier = 0;
        while (!same_context(melody, earlier, place, memory)) {
            earlier++;
        }
        states[place] = earlier < place ? states[earlier] : (ChainState)chain->state_count++;
        chain->written[states[place]] = written_at(melody, earlier);
    }
    uint32_t edge = 0;
    for (int32_t state = 0; state < chain->state_count; state++) {
        for (int32_t place = 0; place < count; place++) {
            if (states[place] == state) {
                chain->edges[edge++] = states[(place + 1) % count];
            }
        }
        chain->first[state + 1] = edge;
    }
    chain->first[chain->state_count + 1] = 2 * (uint32_t)count;
    return true;
}

Tick wend_common_divisor(Tick a, Tick b)
{
    return b ? wend_common_divisor(b, a % b) : a;
}

// A short value that leaves part of its beat empty takes the longest other value that fills that
// part, as in 3/16 1/16. Failing that, any value repeats until it lands on a beat.
static void plan_runs(RhythmFigure *figures, int32_t count)
{
    for (RhythmFigure *figure = figures; figure < figures + count; figure++) {
        const Tick gap = figure->length < BEAT ? BEAT % figure->length : 0;
        for (const RhythmFigure *other = figures; gap > 0 && other < figures + count; other++) {
            if (gap % other->length == 0) {
                figure->filler = MAX(figure->filler, other->length);
            }
        }
        const Tick unit =
            figure->filler ? figure->length : wend_common_divisor(figure->length, BEAT);
        figure->count = (int32_t)(BEAT / unit);
        figure->fillers = figure->filler ? (int32_t)(gap / figure->filler) : 0;
    }
}

// A run of short notes over several beats, such as 3/16 four times, must not be cut short.
static bool is_uncuttable(const RhythmFigure *figure)
{
    return figure->length < BEAT && wend_figure_span(figure) > BEAT;
}

bool wend_figure_fits(const PhraseRules *rules, const RhythmFigure *figure, Tick left)
{
    const Tick rest = left - wend_figure_span(figure);
    if (rules->fillable) {
        return rest >= 0 && rest % BEAT == 0 && rules->fillable[rest / BEAT];
    }
    return rest >= 0 || !is_uncuttable(figure);
}

bool wend_figures_plan(PhraseRules *rules, Arena *arena)
{
    plan_runs(rules->figures, rules->figure_count);
    const RhythmFigure *end = rules->figures + rules->figure_count;
    for (const RhythmFigure *figure = rules->figures; figure < end; figure++) {
        if (!is_uncuttable(figure)) {
            return true;
        }
    }
    bool *fillable = ARENA_NEW(arena, bool, (size_t)(rules->length / BEAT) + 1);
    if (!fillable) {
        return false;
    }
    rules->fillable = fillable;
    fillable[0] = true;
    for (Tick beats = 1; beats <= rules->length / BEAT; beats++) {
        for (const RhythmFigure *figure = rules->figures; figure < end; figure++) {
            fillable[beats] |= wend_figure_fits(rules, figure, beats * BEAT);
        }
    }
    return true;
}

bool wend_phrase_rules_same_timing(const PhraseRules *a, const PhraseRules *b)
{
    bool same = a->rate == b->rate && a->length == b->length;
    for (int32_t i = 0; same && i < a->figure_count; i++) {
        same = a->figures[i].length == b->figures[i].length;
    }
    return same;
}
