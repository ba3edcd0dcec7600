#include "compose/phrase_generator.h"

#include "base/macros.h"
#include "base/random.h"

#include <string.h>

enum {
    // A phrase that grows out of the one before needs all those before it. Starting afresh this
    // often bounds the work of jumping far ahead.
    RESTART_INTERVAL = 65536,
    CLOSING_TRIES = 16,
    MOST_SEARCHED = 32,    // first notes, which bounds the work where there is no cycle
    LONGEST_MUTATION = 16, // notes in a row
    ANY_STATE = -1,
};

// Notes to be given pitches, between the states on either side of them.
typedef struct NoteSpan {
    uint32_t first;
    uint32_t count;
    int32_t before; // or ANY_STATE, like `after`
    int32_t after;
    bool vary; // each should differ from what it was, where it can
} NoteSpan;

bool wend_phrase_generator_init(PhraseGenerator *generator, const PhraseRules *rules, uint64_t seed,
                                Arena *arena)
{
    const size_t states = rules->chain.unconstrained ? 0 : (size_t)rules->chain.state_count;
    *generator = (PhraseGenerator){
        .rules = rules,
        .seed = wend_hash(seed, PURPOSE_PHRASE),
        .number = -1,
        .notes = ARENA_NEW(arena, PhraseNote, rules->most_notes),
        .reaches_end = ARENA_NEW(arena, bool, states * rules->most_notes),
    };
    return generator->notes && generator->reaches_end;
}

static uint32_t draw(PhraseGenerator *generator, uint32_t count)
{
    generator->draws = wend_hash(generator->draws, 0);
    return wend_random_below(generator->draws, count);
}

static const RhythmFigure *draw_figure(PhraseGenerator *generator, Tick left)
{
    const PhraseRules *rules = generator->rules;
    const RhythmFigure *drawn = rules->figures;
    uint32_t total = 0;
    for (const RhythmFigure *figure = drawn; figure < rules->figures + rules->figure_count;
         figure++) {
        if (wend_figure_fits(rules, figure, left)) {
            total += figure->weight;
            drawn = draw(generator, total) < figure->weight ? figure : drawn;
        }
    }
    return drawn;
}

static void add_note(PhraseGenerator *generator, Tick start, Tick length, const WrittenNote *hit)
{
    const Tick limit = generator->rules->length;
    if (start < limit) {
        generator->notes[generator->count++] =
            (PhraseNote){.start = start, .end = MIN(start + length, limit), .hit = hit};
    }
}

static void lay_out_rhythm(PhraseGenerator *generator)
{
    const PhraseRules *rules = generator->rules;
    const Pattern *rhythm = rules->rhythm;
    generator->count = 0;
    for (Tick at = 0; rhythm && at < rules->length; at += rhythm->slot_count * rules->rate) {
        for (uint32_t i = 0; i < rhythm->note_count; i++) {
            const Note *hit = &rhythm->lists[0].notes[i];
            const Tick start = wend_note_start(hit, rules->rate);
            add_note(generator, at + start, wend_note_end(hit, rules->rate) - start, &hit->written);
        }
    }
    for (Tick at = 0; !rhythm && at < rules->length;) {
        const RhythmFigure *figure = draw_figure(generator, rules->length - at);
        for (int32_t i = 0; i < figure->count + figure->fillers; i++) {
            const Tick length = i < figure->count ? figure->length : figure->filler;
            add_note(generator, at, length, NULL);
            at += length;
        }
    }
}

static bool has_edge(const MarkovChain *chain, int32_t from, int32_t to, const bool *also_to)
{
    for (uint32_t edge = chain->first[from]; edge < chain->first[from + 1]; edge++) {
        if (also_to ? also_to[chain->edges[edge]] : chain->edges[edge] == to) {
            return true;
        }
    }
    return false;
}

// Works back from the state after the span, marking those that reach it in the notes left.
static void mark_reachable(PhraseGenerator *generator, NoteSpan span)
{
    const MarkovChain *chain = &generator->rules->chain;
    for (uint32_t note = span.count; note-- > 0;) {
        bool *row = generator->reaches_end + (size_t)note * chain->state_count;
        const bool *next_row = note + 1 < span.count ? row + chain->state_count : NULL;
        for (int32_t state = 0; state < chain->state_count; state++) {
            row[state] = has_edge(chain, state, span.after, next_row);
        }
    }
}

// Draws an edge that `allowed` lets through and that does not sound like `avoid`; either may be
// null. Returns its state, or ANY_STATE if there is none.
static int32_t draw_edge(PhraseGenerator *generator, int32_t from, const bool *allowed,
                         const WrittenNote *avoid)
{
    const MarkovChain *chain = &generator->rules->chain;
    const int32_t list = from == ANY_STATE ? chain->state_count : from;
    ChainState allowed_edges[MAX_LEARNED];
    uint32_t count = 0;
    for (uint32_t edge = chain->first[list]; edge < chain->first[list + 1]; edge++) {
        const ChainState to = chain->edges[edge];
        if ((!allowed || allowed[to]) &&
            (!avoid || wend_written_compare(chain->written[to], avoid) != 0)) {
            allowed_edges[count++] = to;
        }
    }
    return count ? allowed_edges[draw(generator, count)] : ANY_STATE;
}

// False, with nothing changed, if no walk of that length joins the two sides.
static bool fill_span(PhraseGenerator *generator, NoteSpan span)
{
    const MarkovChain *chain = &generator->rules->chain;
    const bool constrained = !chain->unconstrained && span.after != ANY_STATE;
    if (constrained && span.count == 0) {
        return has_edge(chain, span.before, span.after, NULL);
    }
    if (constrained) {
        mark_reachable(generator, span);
    }
    int32_t state = span.before;
    for (uint32_t i = 0; i < span.count; i++) {
        PhraseNote *note = &generator->notes[span.first + i];
        const bool *allowed =
            constrained ? generator->reaches_end + (size_t)i * chain->state_count : NULL;
        const int32_t varied =
            span.vary ? draw_edge(generator, state, allowed, chain->written[note->previous_state])
                      : ANY_STATE;
        state = varied != ANY_STATE ? varied : draw_edge(generator, state, allowed, NULL);
        if (state == ANY_STATE) {
            return false;
        }
        note->state = (ChainState)state;
    }
    return true;
}

// Gives pitches to the notes after the first, so that the last leads to `after`.
static bool fill_after_first(PhraseGenerator *generator, int32_t after)
{
    return fill_span(generator,
                     (NoteSpan){1, generator->count - 1, generator->notes[0].state, after, false});
}

// Tries the first notes in turn, for a cycle that is too rare to find at random.
static bool search_for_cycle(PhraseGenerator *generator, int32_t before)
{
    const MarkovChain *chain = &generator->rules->chain;
    const int32_t list = before == ANY_STATE ? chain->state_count : before;
    bool tried[MAX_LEARNED] = {false};
    int tries = 0;
    for (uint32_t edge = chain->first[list]; edge < chain->first[list + 1]; edge++) {
        const ChainState first = chain->edges[edge];
        if (!tried[first] && tries++ < MOST_SEARCHED) {
            tried[first] = true;
            generator->notes[0].state = first;
            if (fill_after_first(generator, first)) {
                return true;
            }
        }
    }
    return false;
}

static void begin_phrase(PhraseGenerator *generator, int32_t before)
{
    lay_out_rhythm(generator);
    generator->notes[0].state = (ChainState)draw_edge(generator, before, NULL, NULL);
}

// A phrase that will be heard again, as it is or mutated, should end where it can lead back to its
// start. Some melodies have no such cycle of the right length, and then that one move is free.
static void make_new_phrase(PhraseGenerator *generator, int32_t before)
{
    if (generator->rules->repeats > 1 || generator->rules->mutates) {
        for (int tries = 0; tries < CLOSING_TRIES; tries++) {
            begin_phrase(generator, before);
            if (fill_after_first(generator, generator->notes[0].state)) {
                return;
            }
        }
        if (search_for_cycle(generator, before)) {
            return;
        }
    }
    begin_phrase(generator, before);
    fill_after_first(generator, ANY_STATE);
}

static uint32_t count_changed(const PhraseGenerator *generator, NoteSpan span)
{
    const WrittenNote **written = generator->rules->chain.written;
    uint32_t changed = 0;
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        const PhraseNote *note = &generator->notes[i];
        changed += wend_written_compare(written[note->state], written[note->previous_state]) != 0;
    }
    return changed;
}

// Changes the note at `first` and as few after it as the chain allows. Returns how many changed.
static uint32_t mutate_at(PhraseGenerator *generator, uint32_t first)
{
    const PhraseNote *notes = generator->notes;
    const PhraseNote *last = &notes[generator->count - 1];
    if (first == 0 && last->state != last->previous_state &&
        !generator->rules->chain.unconstrained) {
        return 0; // the first note would have to follow both the old last note and the new
    }
    NoteSpan span = {first, 1, first ? notes[first - 1].state : last->previous_state, ANY_STATE,
                     true};
    for (; first + span.count <= generator->count && span.count <= LONGEST_MUTATION; span.count++) {
        const uint32_t next = first + span.count;
        if (count_changed(generator, span) > 0 || (next > 1 && span.count == generator->count)) {
            break;
        }
        span.after = notes[next % generator->count].state;
        if (fill_span(generator, span) && count_changed(generator, span) > 0) {
            return count_changed(generator, span);
        }
    }
    return 0;
}

static void mutate(PhraseGenerator *generator)
{
    const double share = generator->rules->mutation;
    const uint32_t count = generator->count;
    const uint32_t wanted = (uint32_t)MAX(lround(share * count), share > 0);
    const uint64_t order = wend_hash(generator->draws, PURPOSE_SHUFFLE);
    for (uint32_t i = 0; i < count; i++) {
        generator->notes[i].previous_state = generator->notes[i].state;
    }
    uint32_t changed = 0;
    for (uint32_t i = 0; i < count && changed < wanted; i++) {
        changed += mutate_at(generator, wend_shuffled(order, i, count));
    }
}

void wend_phrase_generator_copy(PhraseGenerator *generator, const PhraseGenerator *original)
{
    generator->number = original->number;
    generator->count = original->count;
    memcpy(generator->notes, original->notes, original->count * sizeof *original->notes);
}

// The first of the phrases that `number` grows out of.
static int64_t eldest_of(const PhraseRules *rules, int64_t number)
{
    return wend_phrase_rules_inherit(rules) ? number - number % RESTART_INTERVAL : number;
}

// The phrase after which work towards `number` begins: the present one, if it is on the way.
static int64_t resume_after(const PhraseGenerator *generator, int64_t number)
{
    const int64_t first_needed = eldest_of(generator->rules, number);
    return generator->number < first_needed || generator->number > number ? first_needed - 1
                                                                          : generator->number;
}

void wend_phrase_approach(PhraseGenerator *generator, int64_t number, int64_t most,
                          Watchdog *watchdog)
{
    const int64_t limit = resume_after(generator, number) + most;
    wend_phrase_generate(generator, MIN(number, limit), watchdog);
}

void wend_phrase_generate(PhraseGenerator *generator, int64_t number, Watchdog *watchdog)
{
    const PhraseRules *rules = generator->rules;
    const int64_t first_needed = eldest_of(rules, number);
    generator->number = resume_after(generator, number);
    while (generator->number < number) {
        generator->draws = wend_hash(generator->seed, (uint64_t)++generator->number);
        if (!wend_watchdog_allows(watchdog)) {
            generator->number = number;
            begin_phrase(generator, ANY_STATE);
            fill_after_first(generator, ANY_STATE);
        } else if (generator->number == first_needed) {
            make_new_phrase(generator, ANY_STATE);
        } else if (rules->mutates) {
            mutate(generator);
        } else {
            make_new_phrase(generator, generator->notes[generator->count - 1].state);
        }
    }
}
