#include "compose/phrase_generator.h"

#include "base/macros.h"
#include "base/random.h"

enum {
    // A phrase that grows out of the one before needs all those before it. Starting afresh this
    // often bounds the work of jumping far ahead.
    LONGEST_LINEAGE = 65536,
    CLOSING_TRIES = 16,
    MOST_SEARCHED = 32,    // first notes, which bounds the work where there is no round
    LONGEST_MUTATION = 16, // notes in a row
    ANY_STATE = -1,
};

// Notes to be given pitches, between the states on either side of them.
typedef struct Stretch {
    uint32_t first;
    uint32_t count;
    int32_t before; // or ANY_STATE, like `after`
    int32_t after;
    bool vary; // each should differ from what it was, where it can
} Stretch;

bool wend_phrase_generator_init(PhraseGenerator *composer, const PhraseRules *generator,
                                uint64_t dice, Arena *arena)
{
    const size_t states = generator->chain.unbound ? 0 : (size_t)generator->chain.state_count;
    *composer = (PhraseGenerator){
        .generator = generator,
        .dice = wend_hash(dice, PURPOSE_PHRASE),
        .number = -1,
        .notes = ARENA_NEW(arena, PhraseNote, generator->most_notes),
        .leads_on = ARENA_NEW(arena, bool, states * generator->most_notes),
    };
    return composer->notes && composer->leads_on;
}

static uint32_t draw(PhraseGenerator *composer, uint32_t count)
{
    composer->draws = wend_hash(composer->draws, 0);
    return wend_random_below(composer->draws, count);
}

static const Figure *draw_figure(PhraseGenerator *composer, Tick left)
{
    const PhraseRules *generator = composer->generator;
    const Figure *drawn = generator->figures;
    uint32_t total = 0;
    for (const Figure *figure = drawn; figure < generator->figures + generator->figure_count;
         figure++) {
        if (wend_figure_fits(generator, figure, left)) {
            total += figure->weight;
            drawn = draw(composer, total) < figure->weight ? figure : drawn;
        }
    }
    return drawn;
}

static void add_note(PhraseGenerator *composer, Tick start, Tick length, bool accent)
{
    const Tick limit = composer->generator->length;
    if (start < limit) {
        composer->notes[composer->count++] =
            (PhraseNote){.start = start, .end = MIN(start + length, limit), .accent = accent};
    }
}

static void lay_out_rhythm(PhraseGenerator *composer)
{
    const PhraseRules *generator = composer->generator;
    const Pattern *rhythm = generator->rhythm;
    composer->count = 0;
    for (Tick at = 0; rhythm && at < generator->length;
         at += rhythm->slot_count * generator->rate) {
        for (uint32_t i = 0; i < rhythm->note_count; i++) {
            const Note *hit = &rhythm->sides[0].notes[i];
            add_note(composer, at + hit->slot * generator->rate, generator->rate,
                     hit->strike.accent);
        }
    }
    for (Tick at = 0; !rhythm && at < generator->length;) {
        const Figure *figure = draw_figure(composer, generator->length - at);
        for (int32_t i = 0; i < figure->count + figure->fillers; i++) {
            const Tick length = i < figure->count ? figure->length : figure->filler;
            add_note(composer, at, length, false);
            at += length;
        }
    }
}

static bool has_edge(const Chain *chain, int32_t from, int32_t to, const bool *also_to)
{
    for (uint32_t edge = chain->first[from]; edge < chain->first[from + 1]; edge++) {
        if (also_to ? also_to[chain->edges[edge]] : chain->edges[edge] == to) {
            return true;
        }
    }
    return false;
}

// Works back from the state after the stretch, marking those that can reach it on time.
static void mark_ways(PhraseGenerator *composer, Stretch stretch)
{
    const Chain *chain = &composer->generator->chain;
    for (uint32_t note = stretch.count; note-- > 0;) {
        bool *row = composer->leads_on + (size_t)note * chain->state_count;
        const bool *next_row = note + 1 < stretch.count ? row + chain->state_count : NULL;
        for (int32_t state = 0; state < chain->state_count; state++) {
            row[state] = has_edge(chain, state, stretch.after, next_row);
        }
    }
}

// Draws an edge that `allowed` lets through and that does not sound like `avoid`; either may be
// null. Returns its state, or ANY_STATE if there is none.
static int32_t draw_edge(PhraseGenerator *composer, int32_t from, const bool *allowed,
                         const Strike *avoid)
{
    const Chain *chain = &composer->generator->chain;
    const int32_t list = from == ANY_STATE ? chain->state_count : from;
    State open[MAX_LEARNED];
    uint32_t count = 0;
    for (uint32_t edge = chain->first[list]; edge < chain->first[list + 1]; edge++) {
        const State to = chain->edges[edge];
        if ((!allowed || allowed[to]) &&
            (!avoid || wend_strike_compare(chain->strikes[to], avoid) != 0)) {
            open[count++] = to;
        }
    }
    return count ? open[draw(composer, count)] : ANY_STATE;
}

// False, with nothing changed, if no walk of that length joins the two sides.
static bool walk(PhraseGenerator *composer, Stretch stretch)
{
    const Chain *chain = &composer->generator->chain;
    const bool bound = !chain->unbound && stretch.after != ANY_STATE;
    if (bound && stretch.count == 0) {
        return has_edge(chain, stretch.before, stretch.after, NULL);
    }
    if (bound) {
        mark_ways(composer, stretch);
    }
    int32_t state = stretch.before;
    for (uint32_t i = 0; i < stretch.count; i++) {
        PhraseNote *note = &composer->notes[stretch.first + i];
        const bool *allowed = bound ? composer->leads_on + (size_t)i * chain->state_count : NULL;
        const int32_t varied = stretch.vary
                                   ? draw_edge(composer, state, allowed, chain->strikes[note->was])
                                   : ANY_STATE;
        state = varied != ANY_STATE ? varied : draw_edge(composer, state, allowed, NULL);
        if (state == ANY_STATE) {
            return false;
        }
        note->state = (State)state;
    }
    return true;
}

// Gives pitches to the notes after the first, so that the last leads to `after`.
static bool walk_on(PhraseGenerator *composer, int32_t after)
{
    return walk(composer,
                (Stretch){1, composer->count - 1, composer->notes[0].state, after, false});
}

// Tries the first notes in turn, for a round that is too rare to be met by chance.
static bool search_for_round(PhraseGenerator *composer, int32_t before)
{
    const Chain *chain = &composer->generator->chain;
    const int32_t list = before == ANY_STATE ? chain->state_count : before;
    bool tried[MAX_LEARNED] = {false};
    int tries = 0;
    for (uint32_t edge = chain->first[list]; edge < chain->first[list + 1]; edge++) {
        const State first = chain->edges[edge];
        if (!tried[first] && tries++ < MOST_SEARCHED) {
            tried[first] = true;
            composer->notes[0].state = first;
            if (walk_on(composer, first)) {
                return true;
            }
        }
    }
    return false;
}

static void begin_phrase(PhraseGenerator *composer, int32_t before)
{
    lay_out_rhythm(composer);
    composer->notes[0].state = (State)draw_edge(composer, before, NULL, NULL);
}

// A phrase that will be heard again, as it is or mutated, should end where it can lead back to its
// start. Some melodies have no such round of the right length, and then that one move is free.
static void invent(PhraseGenerator *composer, int32_t before)
{
    if (composer->generator->repeats > 1 || composer->generator->mutates) {
        for (int tries = 0; tries < CLOSING_TRIES; tries++) {
            begin_phrase(composer, before);
            if (walk_on(composer, composer->notes[0].state)) {
                return;
            }
        }
        if (search_for_round(composer, before)) {
            return;
        }
    }
    begin_phrase(composer, before);
    walk_on(composer, ANY_STATE);
}

static uint32_t count_changed(const PhraseGenerator *composer, Stretch stretch)
{
    const Strike **strikes = composer->generator->chain.strikes;
    uint32_t changed = 0;
    for (uint32_t i = stretch.first; i < stretch.first + stretch.count; i++) {
        const PhraseNote *note = &composer->notes[i];
        changed += wend_strike_compare(strikes[note->state], strikes[note->was]) != 0;
    }
    return changed;
}

// Changes the note at `first` and as few after it as the chain allows. Returns how many changed.
static uint32_t mutate_at(PhraseGenerator *composer, uint32_t first)
{
    const PhraseNote *notes = composer->notes;
    const PhraseNote *last = &notes[composer->count - 1];
    if (first == 0 && last->state != last->was && !composer->generator->chain.unbound) {
        return 0; // the first note would have to follow both the old last note and the new
    }
    Stretch stretch = {first, 1, first ? notes[first - 1].state : last->was, ANY_STATE, true};
    for (; first + stretch.count <= composer->count && stretch.count <= LONGEST_MUTATION;
         stretch.count++) {
        const uint32_t next = first + stretch.count;
        if (count_changed(composer, stretch) > 0 ||
            (next > 1 && stretch.count == composer->count)) {
            break;
        }
        stretch.after = notes[next % composer->count].state;
        if (walk(composer, stretch) && count_changed(composer, stretch) > 0) {
            return count_changed(composer, stretch);
        }
    }
    return 0;
}

static void mutate(PhraseGenerator *composer)
{
    const double share = composer->generator->mutation;
    const uint32_t count = composer->count;
    const uint32_t wanted = (uint32_t)MAX(lround(share * count), share > 0);
    const uint64_t order = wend_hash(composer->draws, PURPOSE_SHUFFLE);
    for (uint32_t i = 0; i < count; i++) {
        composer->notes[i].was = composer->notes[i].state;
    }
    uint32_t changed = 0;
    for (uint32_t i = 0; i < count && changed < wanted; i++) {
        changed += mutate_at(composer, wend_shuffled(order, i, count));
    }
}

void wend_phrase_generate(PhraseGenerator *composer, int64_t number, Watchdog *watchdog)
{
    const PhraseRules *generator = composer->generator;
    const bool inherits = generator->mutates || !generator->chain.unbound;
    const int64_t eldest = inherits ? number - number % LONGEST_LINEAGE : number;
    if (composer->number < eldest || composer->number > number) {
        composer->number = eldest - 1;
    }
    while (composer->number < number) {
        composer->draws = wend_hash(composer->dice, (uint64_t)++composer->number);
        if (!wend_watchdog_allows(watchdog)) {
            composer->number = number;
            begin_phrase(composer, ANY_STATE);
            walk_on(composer, ANY_STATE);
        } else if (composer->number == eldest) {
            invent(composer, ANY_STATE);
        } else if (generator->mutates) {
            mutate(composer);
        } else {
            invent(composer, composer->notes[composer->count - 1].state);
        }
    }
}
