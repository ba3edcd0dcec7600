#include "perform/clip_cursor.h"

// Meters that give a clip the same timing as the opening meter share one generator.
static PhraseGenerator *generator_for(const ClipCursor *cursor, const Clip *clip, int32_t meter)
{
    const int32_t own = clip->generators[meter] == clip->generators[0] ? 0 : meter;
    return &cursor->generators[(clip - cursor->track->clips) * cursor->song->meter_count + own];
}

bool wend_clip_cursor_init(ClipCursor *cursor, const WendSong *song, const Track *track,
                           const Grid *grid, Watchdog *watchdog, Arena *arena)
{
    *cursor = (ClipCursor){
        .song = song,
        .track = track,
        .grid = grid,
        .watchdog = watchdog,
        .meter = grid->meter,
        .due = NEVER,
        .generators = ARENA_NEW(arena, PhraseGenerator, track->clip_count * song->meter_count),
    };
    int32_t most_lines = 0;
    bool ready = cursor->generators != NULL;
    for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
        most_lines = MAX(most_lines, clip->line_count);
        for (int32_t i = 0; ready && clip->generators && i < song->meter_count; i++) {
            PhraseGenerator *generator = generator_for(cursor, clip, i);
            ready = generator->rules ||
                    wend_phrase_generator_init(generator, clip->generators[i], clip->dice, arena);
        }
    }
    cursor->lines = ARENA_NEW(arena, PatternCursor, most_lines);
    return ready && cursor->lines;
}

void wend_clip_cursor_load(ClipCursor *cursor, const Clip *clip, Tick origin)
{
    wend_clip_cursor_load_in(cursor, cursor->grid->meter, clip, origin);
}

void wend_clip_cursor_load_in(ClipCursor *cursor, const Meter *meter, const Clip *clip, Tick origin)
{
    const bool generates = clip->generators && !cursor->steps;
    cursor->clip = clip;
    cursor->meter = meter;
    cursor->origin = origin;
    cursor->generator = generates ? generator_for(cursor, clip, meter->index) : NULL;
    cursor->line_count = generates ? 0 : clip->line_count;
    for (int32_t i = 0; i < cursor->line_count; i++) {
        cursor->lines[i] = (PatternCursor){
            .pattern = cursor->steps ? cursor->steps->pattern : clip->lines[i],
            .rhythm = clip->rhythm,
            .direction = cursor->has_direction ? cursor->direction : clip->direction,
            .rate = wend_meter_ticks(meter, clip->rate),
            .origin = origin,
            // With the origin in it, a clip that is drawn again has other chances.
            .next.seed = wend_hash(clip->dice + (uint64_t)origin, (uint64_t)i),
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
    const PhraseRules *rules = cursor->generator->rules;
    const int64_t first = MAX(cursor->origin, 0) / (rules->length * rules->repeats);
    wend_phrase_generate(cursor->generator, first + cursor->round / rules->repeats,
                         cursor->watchdog);
}

// All of a clip's phrases have their first note at the same place, so the time of the next round's
// is known before it is composed.
static Onset phrase_onset(const ClipCursor *cursor)
{
    const PhraseRules *rules = cursor->generator->rules;
    const PhraseNote *note = &cursor->generator->notes[cursor->note];
    const Tick start = cursor->origin + cursor->round * rules->length;
    return (Onset){
        .strike = wend_phrase_generator_strike(cursor->generator, cursor->note),
        .start = start + note->start,
        .end = start + note->end,
        .last = MIN(note->end - note->start, rules->rate),
        .accent = note->accent,
    };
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
    }
}

void wend_clip_cursor_seek(ClipCursor *cursor, Tick now, bool with_held)
{
    for (int32_t i = 0; i < cursor->line_count; i++) {
        wend_pattern_cursor_seek(&cursor->lines[i], cursor->grid, now, with_held);
    }
    if (cursor->generator) {
        const Tick length = cursor->generator->rules->length;
        cursor->round = MAX(wend_grid_count(cursor->grid, cursor->origin, length, now + 1), 1) - 1;
        cursor->note = 0;
        generate_round(cursor);
        play_phrases(cursor, with_held ? -1 : now - 1, NULL, NULL);
    }
}

void wend_clip_cursor_play(ClipCursor *cursor, Tick now, OnsetFunc play, void *user)
{
    cursor->due = NEVER;
    for (PatternCursor *line = cursor->lines; line < cursor->lines + cursor->line_count; line++) {
        for (; line->due <= now; wend_pattern_cursor_advance(line, cursor->grid)) {
            play(user, &line->next);
        }
        cursor->due = MIN(cursor->due, line->due);
    }
    if (cursor->generator) {
        play_phrases(cursor, now, play, user);
    }
}
