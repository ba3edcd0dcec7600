#include "perform/clip_cursor.h"

// Meters under which a clip has the opening one's timing share its composer.
static PhraseGenerator *composer_for(const ClipCursor *reel, const Clip *clip, int32_t meter)
{
    const int32_t own = clip->generators[meter] == clip->generators[0] ? 0 : meter;
    return &reel->composers[(clip - reel->track->clips) * reel->song->meter_count + own];
}

bool wend_clip_cursor_init(ClipCursor *reel, const WendSong *song, const Track *track,
                           const Grid *grid, Watchdog *watchdog, Arena *arena)
{
    *reel = (ClipCursor){
        .song = song,
        .track = track,
        .grid = grid,
        .watchdog = watchdog,
        .meter = grid->meter,
        .due = NEVER,
        .composers = ARENA_NEW(arena, PhraseGenerator, track->clip_count * song->meter_count),
    };
    int32_t most_lines = 0;
    bool ready = reel->composers != NULL;
    for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
        most_lines = MAX(most_lines, clip->line_count);
        for (int32_t i = 0; ready && clip->generators && i < song->meter_count; i++) {
            PhraseGenerator *composer = composer_for(reel, clip, i);
            ready = composer->generator ||
                    wend_phrase_generator_init(composer, clip->generators[i], clip->dice, arena);
        }
    }
    reel->lines = ARENA_NEW(arena, PatternCursor, most_lines);
    return ready && reel->lines;
}

void wend_clip_cursor_load(ClipCursor *reel, const Clip *clip, Tick origin)
{
    wend_clip_cursor_load_in(reel, reel->grid->meter, clip, origin);
}

void wend_clip_cursor_load_in(ClipCursor *reel, const Meter *meter, const Clip *clip, Tick origin)
{
    const bool generates = clip->generators && !reel->steps;
    reel->clip = clip;
    reel->meter = meter;
    reel->origin = origin;
    reel->composer = generates ? composer_for(reel, clip, meter->index) : NULL;
    reel->line_count = generates ? 0 : clip->line_count;
    for (int32_t i = 0; i < reel->line_count; i++) {
        reel->lines[i] = (PatternCursor){
            .pattern = reel->steps ? reel->steps->pattern : clip->lines[i],
            .rhythm = clip->rhythm,
            .direction = reel->has_direction ? reel->direction : clip->direction,
            .rate = wend_meter_ticks(meter, clip->rate),
            .origin = origin,
            // With the origin in it, a clip that is drawn again has other chances.
            .next.dice = wend_hash(clip->dice + (uint64_t)origin, (uint64_t)i),
        };
    }
}

void wend_clip_cursor_set_steps(ClipCursor *reel, const Steps *steps)
{
    reel->steps = steps;
    if (reel->clip) {
        wend_clip_cursor_load(reel, reel->clip, reel->origin);
    }
}

void wend_clip_cursor_set_direction(ClipCursor *reel, Direction direction, Tick now)
{
    reel->has_direction = true;
    reel->direction = direction;
    for (int32_t i = 0; i < reel->line_count; i++) {
        wend_pattern_cursor_turn(&reel->lines[i], reel->grid, now, direction);
    }
}

// Phrases are numbered by the song's time, so a clip that starts late takes up its lineage there.
static void compose_round(ClipCursor *reel)
{
    const PhraseRules *generator = reel->composer->generator;
    const int64_t first = MAX(reel->origin, 0) / (generator->length * generator->repeats);
    wend_phrase_generate(reel->composer, first + reel->round / generator->repeats, reel->watchdog);
}

// All of a clip's phrases have their first note at the same place, so the time of the next round's
// is known before it is composed.
static Onset phrase_onset(const ClipCursor *reel)
{
    const PhraseRules *generator = reel->composer->generator;
    const PhraseNote *note = &reel->composer->notes[reel->note];
    const Tick start = reel->origin + reel->round * generator->length;
    return (Onset){
        .strike = wend_phrase_generator_strike(reel->composer, reel->note),
        .start = start + note->start,
        .end = start + note->end,
        .last = MIN(note->end - note->start, generator->rate),
        .accent = note->accent,
    };
}

static void play_phrases(ClipCursor *reel, Tick now, OnsetFunc play, void *user)
{
    for (;;) {
        Onset onset = phrase_onset(reel);
        reel->due = wend_onset_due(&onset, reel->grid);
        if (reel->due > now) {
            return;
        }
        compose_round(reel);
        onset = phrase_onset(reel);
        if (play) {
            play(user, &onset);
        }
        reel->note = (reel->note + 1) % reel->composer->count;
        reel->round += reel->note == 0;
    }
}

void wend_clip_cursor_seek(ClipCursor *reel, Tick now, bool under_way)
{
    for (int32_t i = 0; i < reel->line_count; i++) {
        wend_pattern_cursor_seek(&reel->lines[i], reel->grid, now, under_way);
    }
    if (reel->composer) {
        const Tick length = reel->composer->generator->length;
        reel->round = MAX(wend_grid_count(reel->grid, reel->origin, length, now + 1), 1) - 1;
        reel->note = 0;
        compose_round(reel);
        play_phrases(reel, under_way ? -1 : now - 1, NULL, NULL);
    }
}

void wend_clip_cursor_play(ClipCursor *reel, Tick now, OnsetFunc play, void *user)
{
    reel->due = NEVER;
    for (PatternCursor *line = reel->lines; line < reel->lines + reel->line_count; line++) {
        for (; line->due <= now; wend_pattern_cursor_advance(line, reel->grid)) {
            play(user, &line->next);
        }
        reel->due = MIN(reel->due, line->due);
    }
    if (reel->composer) {
        play_phrases(reel, now, play, user);
    }
}
