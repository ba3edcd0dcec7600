#include "perform/clip_cursor.h"

#include "base/random.h"

enum {
    // A clip's phrase number depends on its origin, and can lag the song's time by this many.
    LINEAGE_LAG = 2,
    EXTRA_PHRASES = 16, // that a lineage which is behind makes up in one bar
};

// Meters that give a clip the same timing as the opening meter share one generator.
static ptrdiff_t generator_index(const Lineages *lineages, const Clip *clip, int32_t meter)
{
    const int32_t own = clip->phrase_rules[meter] == clip->phrase_rules[0] ? 0 : meter;
    return (clip - lineages->track->clips) * lineages->song->meter_count + own;
}

// One for each clip and meter. Null if there is no memory.
static PhraseGenerator *new_generators(const Lineages *lineages, bool shared, Arena *arena)
{
    const Track *track = lineages->track;
    const int32_t meter_count = lineages->song->meter_count;
    PhraseGenerator *generators =
        ARENA_NEW(arena, PhraseGenerator, track->clip_count * meter_count);
    bool ready = generators != NULL;
    for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
        for (int32_t i = 0; ready && clip->phrase_rules && i < meter_count; i++) {
            PhraseGenerator *generator =
                &generators[shared ? generator_index(lineages, clip, i)
                                   : (clip - track->clips) * meter_count + i];
            ready = generator->rules ||
                    wend_phrase_generator_init(generator, clip->phrase_rules[i], clip->seed, arena);
        }
    }
    return ready ? generators : NULL;
}

bool wend_lineages_init(Lineages *lineages, const WendSong *song, const Track *track, Arena *arena)
{
    *lineages = (Lineages){.song = song, .track = track};
    lineages->generators = new_generators(lineages, true, arena);
    lineages->by_bars = song->meter_count > 1 ? new_generators(lineages, false, arena) : NULL;
    return lineages->generators && (lineages->by_bars || song->meter_count == 1);
}

// The newest phrase that no clip can have yet to play. Negative if there is none.
static int64_t settled_phrase(Tick now, const PhraseRules *rules)
{
    return now / (rules->length * rules->repeats) - LINEAGE_LAG;
}

// Copies a generator that is further on the way to phrase `number`.
static void skip_ahead(PhraseGenerator *generator, const PhraseGenerator *other, int64_t number)
{
    if (other->number >= 0 && other->number <= number &&
        (generator->number < other->number || generator->number > number)) {
        wend_phrase_generator_copy(generator, other);
    }
}

static void approach(PhraseGenerator *generator, Tick now, Tick span, Watchdog *watchdog)
{
    const PhraseRules *rules = generator->rules;
    if (rules && wend_phrase_rules_inherit(rules) && settled_phrase(now, rules) >= 0) {
        const int64_t most = span / (rules->length * rules->repeats) + EXTRA_PHRASES;
        wend_phrase_approach(generator, settled_phrase(now, rules), most, watchdog);
    }
}

void wend_lineages_advance(Lineages *lineages, Tick now, Tick span, Watchdog *watchdog)
{
    const WendSong *song = lineages->song;
    const int64_t bars = (now - lineages->grid->origin) / lineages->grid->bar;
    lineages->now = now;
    for (int32_t i = 0; i < lineages->track->clip_count * song->meter_count; i++) {
        approach(&lineages->generators[i], now, span, watchdog);
        const Clip *clip = &lineages->track->clips[i / song->meter_count];
        const Meter *meter = &song->meters[i % song->meter_count];
        if (lineages->by_bars && clip->phrase_rules && bars * meter->bar > now) {
            PhraseGenerator *own = &lineages->by_bars[i];
            skip_ahead(own, &lineages->generators[generator_index(lineages, clip, meter->index)],
                       settled_phrase(bars * meter->bar, own->rules));
            approach(own, bars * meter->bar, span / lineages->grid->bar * meter->bar, watchdog);
        }
    }
}

bool wend_clip_cursor_init(ClipCursor *cursor, Lineages *lineages, DeckContext *context,
                           Arena *arena)
{
    const Grid *grid = &context->grid;
    const Track *track = lineages->track;
    lineages->grid = grid;
    int32_t most_lines = 0;
    for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
        most_lines = MAX(most_lines, clip->line_count);
    }
    *cursor = (ClipCursor){
        .song = lineages->song,
        .track = track,
        .grid = grid,
        .watchdog = &context->shared->watchdog,
        .meter = grid->meter,
        .due = NEVER,
        .feel = {.exit = NEVER},
        .lines = ARENA_NEW(arena, PatternCursor, most_lines),
        .lineages = lineages,
        .generators = new_generators(lineages, true, arena),
        .tune = track->has_tunes ? ARENA_NEW(arena, TuneCursor, 1) : NULL,
    };
    if (cursor->tune) {
        cursor->tune->context = context;
        cursor->tune->feel = &cursor->feel;
    }
    return cursor->lines && cursor->generators && (cursor->tune || !track->has_tunes);
}

static void load_feel(ClipCursor *cursor)
{
    const Clip *clip = cursor->clip;
    const bool walks = clip->source == SOURCE_WALK;
    uint32_t nudge = walks ? cursor->song->walker.largest_nudge : 0;
    for (int32_t i = 0; i < clip->line_count; i++) {
        nudge =
            MAX(nudge, (cursor->steps ? cursor->steps->pattern : clip->lines[i])->largest_nudge);
    }
    const Tick rate = walks ? wend_song_ticks(cursor->song, cursor->song->walker.slot)
                            : wend_meter_ticks(cursor->meter, clip->rate);
    wend_feel_load(&cursor->feel, clip, cursor->grid, rate,
                   nudge + (clip->rhythm ? clip->rhythm->largest_nudge : 0));
}

void wend_clip_cursor_load(ClipCursor *cursor, const Clip *clip, Tick origin)
{
    wend_clip_cursor_load_in(cursor, cursor->grid->meter, clip, origin);
}

void wend_clip_cursor_load_in(ClipCursor *cursor, const Meter *meter, const Clip *clip, Tick origin)
{
    const bool generates = clip->phrase_rules && !cursor->steps;
    cursor->clip = clip;
    cursor->meter = meter;
    cursor->origin = origin;
    cursor->generator =
        generates ? &cursor->generators[generator_index(cursor->lineages, clip, meter->index)]
                  : NULL;
    load_feel(cursor);
    cursor->plays_tune = clip->tune && !cursor->steps;
    if (cursor->plays_tune) {
        wend_tune_cursor_load(cursor->tune, clip, meter, origin);
    }
    cursor->line_count = generates || cursor->plays_tune ? 0 : clip->line_count;
    for (int32_t i = 0; i < cursor->line_count; i++) {
        cursor->lines[i] = (PatternCursor){
            .pattern = cursor->steps ? cursor->steps->pattern : clip->lines[i],
            .rhythm = clip->rhythm,
            .direction = cursor->has_direction ? cursor->direction : clip->direction,
            .rate = wend_meter_ticks(meter, clip->rate),
            .origin = origin,
            .length = wend_meter_ticks(meter, clip->length),
            // With the origin in it, a clip that is drawn again has other chances.
            .next.seed = wend_hash(clip->seed + (uint64_t)origin, (uint64_t)i),
        };
    }
}

void wend_clip_cursor_set_steps(ClipCursor *cursor, const Steps *steps)
{
    cursor->steps = steps;
    if (cursor->clip) {
        wend_clip_cursor_load(cursor, cursor->clip, cursor->origin);
    }
}

void wend_clip_cursor_set_direction(ClipCursor *cursor, Direction direction, Tick now)
{
    cursor->has_direction = true;
    cursor->direction = direction;
    for (int32_t i = 0; i < cursor->line_count; i++) {
        wend_pattern_cursor_turn(&cursor->lines[i], cursor->grid, now, direction);
    }
}

// Phrases are numbered by the song's time, so a clip that starts late skips the earlier ones.
static void generate_round(ClipCursor *cursor)
{
    PhraseGenerator *generator = cursor->generator;
    const PhraseRules *rules = generator->rules;
    const int64_t number =
        MAX(cursor->origin, 0) / (rules->length * rules->repeats) + cursor->round / rules->repeats;
    const int64_t settled = settled_phrase(cursor->lineages->now, rules);
    const bool lost_place = generator->number < settled || generator->number > number;
    if (lost_place && wend_phrase_rules_inherit(rules) && settled >= 0 && settled <= number) {
        PhraseGenerator *lineage = &cursor->lineages->generators[generator - cursor->generators];
        wend_phrase_generate(lineage, settled, cursor->watchdog);
        wend_phrase_generator_copy(generator, lineage);
    }
    if (cursor->lineages->by_bars && wend_phrase_rules_inherit(rules)) {
        const ptrdiff_t first = (cursor->clip - cursor->track->clips) * cursor->song->meter_count;
        skip_ahead(generator, &cursor->lineages->by_bars[first + cursor->meter->index], number);
    }
    wend_phrase_generate(generator, number, cursor->watchdog);
}

// All of a clip's phrases have their first note at the same place, so the time of the next round's
// is known before it is composed.
static Onset phrase_onset(const ClipCursor *cursor)
{
    const PhraseRules *rules = cursor->generator->rules;
    const PhraseNote *note = &cursor->generator->notes[cursor->note];
    const Tick start = cursor->origin + cursor->round * rules->length;
    Onset onset = {
        .written = wend_phrase_generator_note(cursor->generator, cursor->note),
        .start = start + note->start,
        .end = start + note->end,
        .last = MIN(note->end - note->start, rules->rate),
        .hit = note->hit,
        .pass = cursor->round,
        .seed = cursor->clip->seed + (uint64_t)cursor->origin,
        .position = start + note->start,
    };
    if (cursor->feel.reach) {
        wend_feel_move(&cursor->feel, &onset, -NEVER);
    }
    return onset;
}

static void play_phrases(ClipCursor *cursor, Tick now, OnsetFunc play, void *user)
{
    for (;;) {
        Onset onset = phrase_onset(cursor);
        cursor->due = wend_onset_due(&onset, cursor->grid);
        if (cursor->due > now) {
            return;
        }
        generate_round(cursor);
        onset = phrase_onset(cursor);
        if (play) {
            play(user, &onset);
        }
        cursor->note = (cursor->note + 1) % cursor->generator->count;
        cursor->round += cursor->note == 0;
        if (cursor->note == 0 && cursor->feel.reach) {
            generate_round(cursor); // which note comes next decides when it is due
        }
    }
}

void wend_clip_cursor_seek(ClipCursor *cursor, Tick now, bool with_held)
{
    const Tick from = now - cursor->feel.reach;
    cursor->played_until = with_held ? -NEVER : now - 1;
    for (int32_t i = 0; i < cursor->line_count; i++) {
        wend_pattern_cursor_seek(&cursor->lines[i], cursor->grid, from, with_held);
    }
    if (cursor->plays_tune) {
        wend_tune_cursor_seek(cursor->tune, now, with_held);
    }
    if (cursor->generator) {
        const Tick length = cursor->generator->rules->length;
        cursor->round = MAX(wend_grid_count(cursor->grid, cursor->origin, length, from + 1), 1) - 1;
        cursor->note = 0;
        generate_round(cursor);
        play_phrases(cursor, with_held ? -1 : now - 1, NULL, NULL);
    }
}

// A slide must last until the note after it has begun, wherever that has been moved to.
static void fit_slide(const Feel *feel, PatternCursor ahead, Onset *onset)
{
    Tick latest = -NEVER;
    for (; ahead.next.start <= onset->end + 1; wend_pattern_cursor_advance(&ahead, feel->grid)) {
        Onset next = ahead.next;
        if (next.start >= onset->end - 1) {
            wend_feel_move(feel, &next, -NEVER);
            latest = MAX(latest, next.delay);
        }
    }
    onset->slide = latest == -NEVER ? 0 : latest - onset->delay;
}

// Returns when the line's next note is due.
static Tick play_moved_notes(const ClipCursor *cursor, PatternCursor *line, Tick now,
                             OnsetFunc play, void *user)
{
    const Feel *feel = &cursor->feel;
    while (line->due + feel->reach <= cursor->played_until) {
        wend_pattern_cursor_advance(line, cursor->grid);
    }
    Tick next = NEVER;
    for (PatternCursor ahead = *line; ahead.due != NEVER && ahead.due - feel->reach < next;
         wend_pattern_cursor_advance(&ahead, cursor->grid)) {
        Onset onset = ahead.next;
        const Tick due = wend_feel_move(feel, &onset, -NEVER);
        if (due > now) {
            next = MIN(next, due);
        } else if (due > cursor->played_until) {
            if (onset.written->slides || (onset.hit && onset.hit->slides)) {
                fit_slide(feel, ahead, &onset);
            }
            play(user, &onset);
        }
    }
    return next;
}

void wend_clip_cursor_play(ClipCursor *cursor, Tick now, OnsetFunc play, void *user)
{
    cursor->due = NEVER;
    for (PatternCursor *line = cursor->lines; line < cursor->lines + cursor->line_count; line++) {
        if (cursor->feel.reach) {
            const Tick due = play_moved_notes(cursor, line, now, play, user);
            cursor->due = MIN(cursor->due, due);
            continue;
        }
        for (; line->due <= now; wend_pattern_cursor_advance(line, cursor->grid)) {
            play(user, &line->next);
        }
        cursor->due = MIN(cursor->due, line->due);
    }
    cursor->played_until = now;
    if (cursor->plays_tune) {
        cursor->due = wend_tune_cursor_play(cursor->tune, now, play, user);
    }
    if (cursor->generator) {
        play_phrases(cursor, now, play, user);
    }
}
