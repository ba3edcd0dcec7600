// Warnings about a song that loads, but has parts that cannot play as they are written.
#include "base/decimal.h"
#include "load/conditions.h"
#include "song/condition_search.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_SHARPS = 2,
    // Nodes that one search may visit, and all of a song's. What stays undecided gets no warning.
    SEARCH_BUDGET = 2000000,
    SONG_BUDGET = 30000000,
};

// The pitches of some patterns. The paths are summarized once, and not for each clip that walks.
typedef struct PitchSummary {
    bool has_notes;
    bool needs_mpe;
    bool has_steps[2 * MAX_SHARPS + 1]; // by accidental
    Range steps[2 * MAX_SHARPS + 1];
} PitchSummary;

typedef struct SongChecker {
    const WendSong *song;
    WendDiagnostics *diagnostics;
    Range chords;
    PitchSummary paths;
} SongChecker;

PRINTF_LIKE(3)
static void warn_at(WendDiagnostics *diagnostics, Location where, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    wend_diagnostics_add(diagnostics, WEND_OK, &where, format, values);
    va_end(values);
}

static Range sequence_range(Sequence sequence)
{
    Range range = {0, 0};
    for (int32_t i = 0; i < sequence.count; i++) {
        range.low = i ? fmin(range.low, sequence.values[i]) : sequence.values[i];
        range.high = i ? fmax(range.high, sequence.values[i]) : sequence.values[i];
    }
    return range;
}

// The steps of the chords' roots. Composed chords have theirs in the first octave.
static Range root_range(const WendSong *song)
{
    Range range = {0, song->chords.composed ? song->scale.length - 1 : 0};
    for (int32_t i = 0; i < song->chords.count; i++) {
        const int32_t root =
            wend_chord_in_scale(&song->chords.changes[i].symbol, &song->scale).tones[0].step;
        range.low = i ? fmin(range.low, root) : root;
        range.high = i ? fmax(range.high, root) : root;
    }
    return range;
}

// Turns the tones of `follow: tones` into steps, as the tonic's triad has them.
static void count_tones_as_steps(const WendSong *song, PitchSummary *summary)
{
    const Chord triad =
        wend_chord_in_scale(&(ChordSymbol){.notation = CHORD_ON_STEP}, &song->scale);
    for (Range *steps = summary->steps; steps < summary->steps + COUNT_OF(summary->steps);
         steps++) {
        steps->low = wend_chord_follow(&triad, FOLLOW_TONES, (int32_t)steps->low).step;
        steps->high = wend_chord_follow(&triad, FOLLOW_TONES, (int32_t)steps->high).step;
    }
}

// Whether every step stays within the MIDI keys under the lowest and the highest chord and octave.
static bool fits_keys(const WendSong *song, const PitchSummary *summary, int32_t octave,
                      Range chords, Range shifts)
{
    for (int32_t sharps = -MAX_SHARPS; sharps <= MAX_SHARPS; sharps++) {
        const Range steps = summary->steps[sharps + MAX_SHARPS];
        if (summary->has_steps[sharps + MAX_SHARPS] &&
            (wend_scale_tone(&song->scale, (int32_t)(steps.low + chords.low),
                             octave + (int32_t)shifts.low, sharps)
                 .moved ||
             wend_scale_tone(&song->scale, (int32_t)(steps.high + chords.high),
                             octave + (int32_t)shifts.high, sharps)
                 .moved)) {
            return false;
        }
    }
    return true;
}

static double detune_of(const WendSong *song, const WrittenNote *written)
{
    const TunedPitch tone = wend_scale_tone(&song->scale, written->step, 4, 0);
    return written->fixed ? 0 : wend_detune(tone.hz, tone.pitch.key);
}

// Whether it has a chord whose notes need different pitch bends.
static bool has_clashing_bends(const WendSong *song, const Pattern *pattern)
{
    const Note *notes = pattern->lists[0].notes;
    for (uint32_t i = 1; song->scale.cents && i < pattern->note_count; i++) {
        if (notes[i].slot == notes[i - 1].slot && notes[i].start == notes[i - 1].start &&
            notes[i].written.turn == notes[i - 1].written.turn &&
            wend_detunes_clash(detune_of(song, &notes[i].written),
                               detune_of(song, &notes[i - 1].written))) {
            return true;
        }
    }
    return false;
}

static void summarize(const WendSong *song, const Pattern *pattern, PitchSummary *summary)
{
    summary->has_notes |= pattern->note_count > 0;
    summary->needs_mpe |= has_clashing_bends(song, pattern);
    for (uint32_t i = 0; i < pattern->note_count; i++) {
        const WrittenNote *written = &pattern->lists[0].notes[i].written;
        if (written->fixed) {
            continue;
        }
        const int32_t kind = written->pitch.key + MAX_SHARPS;
        Range *steps = &summary->steps[kind];
        steps->low = summary->has_steps[kind] ? fmin(steps->low, written->step) : written->step;
        steps->high = summary->has_steps[kind] ? fmax(steps->high, written->step) : written->step;
        summary->has_steps[kind] = true;
    }
}

// Without a range, a part lies mostly in the octave above its root.
static void summarize_tune(const WendSong *song, const Clip *clip, PitchSummary *summary)
{
    const TuneSpec *spec = clip->tune->specs;
    const bool has_range = spec->has_range && clip->part == TUNE_MELODY;
    summary->has_notes = true;
    summary->has_steps[MAX_SHARPS] = clip->part != TUNE_DRUMS;
    summary->steps[MAX_SHARPS] =
        has_range ? (Range){spec->lowest, spec->highest} : (Range){0, song->scale.length};
    summary->needs_mpe = clip->part == TUNE_CHORDS && song->scale.cents;
}

// Whether it is there to be played from a keyboard, or has a lone rest to be recorded over.
static bool is_for_keys(const WendSong *song, const Track *track, const Clip *clip)
{
    return track->thru != THRU_OFF || (song->takes_keys && !wend_track_cannot_record(track) &&
                                       clip->line_count == 1 && clip->lines[0]->slot_count == 1);
}

static void check_notes(const SongChecker *checker, const Track *track, const Clip *clip)
{
    const WendSong *song = checker->song;
    const bool moves = clip->follow != FOLLOW_NONE && !clip->voices_closely;
    const Range chords = moves ? checker->chords : (Range){0, 0};
    PitchSummary summary = clip->source == SOURCE_WALK ? checker->paths : (PitchSummary){0};
    for (int32_t i = 0; i < clip->line_count; i++) {
        summarize(song, clip->lines[i], &summary);
    }
    if (clip->tune) {
        summarize_tune(song, clip, &summary);
    }
    if (clip->follow == FOLLOW_TONES) {
        count_tones_as_steps(song, &summary);
    }
    if (summary.needs_mpe && !track->info.mpe) {
        warn_at(checker->diagnostics, clip->where,
                "%s has chords that are out of tune over MIDI unless the track has mpe: true",
                clip->info.name);
    }
    if ((!summary.has_notes && !is_for_keys(song, track, clip) && clip->control_count == 0) ||
        (clip->rhythm && clip->rhythm->note_count == 0)) {
        warn_at(checker->diagnostics, clip->where, "%s has only rests", clip->info.name);
    } else if (!fits_keys(song, &summary, clip->octave, chords, sequence_range(clip->octaves))) {
        warn_at(checker->diagnostics, clip->where,
                "%s may reach past keys 0..127, where steps move by octaves to fit",
                clip->info.name);
    }
}

static void check_channel(const SongChecker *checker, const Track *track)
{
    const WendTrackInfo *info = &track->info;
    for (const Track *other = checker->song->tracks; other < track; other++) {
        if (info->has_notes && other->info.has_notes && other->info.channel == info->channel &&
            strcmp(info->port ? info->port : "", other->info.port ? other->info.port : "") == 0 &&
            (other->info.instrument != info->instrument || other->info.pan != info->pan)) {
            warn_at(checker->diagnostics, track->where,
                    "%s shares channel %d with %s, so over MIDI they cannot "
                    "differ in instrument or pan",
                    info->name, info->channel, other->info.name);
            return;
        }
    }
}

static void check_paths(const SongChecker *checker)
{
    const WendSong *song = checker->song;
    const Map *map = &song->map;
    bool played = false;
    for (int32_t i = 0; i < song->track_names.count; i++) {
        played = played || song->tracks[i].info.walks;
    }
    if (!played && map->path_names.count > 0) {
        warn_at(checker->diagnostics, map->paths[0].where,
                "no track plays the paths; give one walk: true");
    }
    for (int32_t i = 0; i < map->path_names.count; i++) {
        const Path *path = &map->paths[i];
        if (map->places[path->ends[0]].component != map->places[song->walker.start].component) {
            warn_at(checker->diagnostics, path->where,
                    "%s, from %s to %s, cannot be reached from %s except by the at command",
                    map->path_names.names[i], map->place_names.names[path->ends[0]],
                    map->place_names.names[path->ends[1]],
                    map->place_names.names[song->walker.start]);
        }
    }
}

static bool is_kick(const Pattern *line)
{
    const int32_t key = line->note_count ? line->lists[0].notes->written.pitch.key : 0;
    return key == 35 || key == 36; // General MIDI's two bass drums
}

// Whether something of this length comes round in step with the beats, or with the bars.
static bool keeps_time(const WendSong *song, Tick length)
{
    return length % BEAT == 0 || length % song->bar == 0 || song->bar % length == 0;
}

static void check_kick(const SongChecker *checker, const Track *track, const Clip *clip)
{
    const WendSong *song = checker->song;
    const Pattern *kick = NULL;
    bool differ = false;
    for (int32_t i = 0; i < clip->line_count; i++) {
        kick = is_kick(clip->lines[i]) ? clip->lines[i] : kick;
        differ |= clip->lines[i]->slot_count != clip->lines[0]->slot_count;
    }
    if (!kick || !differ || clip->length.amount > 0 || track->info.cue) {
        return;
    }
    const Tick rate = wend_meter_ticks(song->meters, clip->rate);
    const Tick length = wend_clip_length(clip, song->meters);
    if (!keeps_time(song, kick->slot_count * rate)) {
        warn_at(checker->diagnostics, clip->where,
                "the kick of %s loops after %u slots, unlike its other lines, so it will move off "
                "the beat; check its hits, or give the clip length: 1 bar",
                clip->info.name, kick->slot_count);
    } else if (track->clip_count > 1 && track->pick != PICK_MIX && !keeps_time(song, length)) {
        warn_at(checker->diagnostics, clip->where,
                "%s ends with its longest line, after %lld slots, so the next clip's kick will be "
                "off the beat; give it length: 1 bar",
                clip->info.name, (long long)(length / rate));
    }
}

static void check_clips(const SongChecker *checker, const Track *track)
{
    if (track->silence == 1) {
        warn_at(checker->diagnostics, track->where, "%s can never play: its silence is 1",
                track->info.name);
    }
    for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
        if (clip->weight == 0) {
            warn_at(checker->diagnostics, clip->where, "%s can never play: its weight is 0",
                    clip->info.name);
        } else if (!clip->audio) {
            check_notes(checker, track, clip);
        }
        if (clip->source == SOURCE_DRUMS) {
            check_kick(checker, track, clip);
        }
    }
}

// Each check builds a condition of its own, and searches for values that make it true.
typedef struct ConditionChecker {
    const WendSong *song;
    WendDiagnostics *diagnostics;
    Arena arena;
    bool out_of_memory;
    Domain *domains;
    int64_t budget;
} ConditionChecker;

static const Condition always = {.constant = 1};

static const Condition *new_node(ConditionChecker *checker, Condition node)
{
    Condition *copy = ARENA_NEW(&checker->arena, Condition, 1);
    if (!copy) {
        checker->out_of_memory = true;
        checker->budget = 0;
        return &always;
    }
    *copy = node;
    return copy;
}

static const Condition *join(ConditionChecker *checker, Operator op, const Condition *a,
                             const Condition *b)
{
    return new_node(checker,
                    (Condition){.op = op, .left = a ? a : &always, .right = b ? b : &always});
}

static const Condition *negate(ConditionChecker *checker, const Condition *a)
{
    return new_node(checker, (Condition){.op = OP_NOT, .left = a ? a : &always});
}

static SearchResult run_search(ConditionChecker *checker, ConditionSearch search,
                               const Condition *condition)
{
    const int64_t budget = MIN(checker->budget, SEARCH_BUDGET);
    search.domains = checker->domains;
    search.budget = budget;
    const SearchResult result = wend_condition_search(&search, condition);
    checker->budget -= budget - search.budget;
    return result;
}

static bool never_holds(ConditionChecker *checker, const Condition *condition)
{
    return run_search(checker, (ConditionSearch){0}, condition) == NEVER_HOLDS;
}

static Domain domain_of(const WendSong *song, int32_t value)
{
    if (value >= BUILT_IN_COUNT) {
        const WendParamInfo *info = &song->params[value - BUILT_IN_COUNT].info;
        return (Domain){{info->low, info->high}, info->kind != WEND_PARAM_NUMBER};
    }
    if (value == VALUE_SECTION || value == VALUE_PREVIOUS) {
        return (Domain){{NOT_FOUND, (double)song->info.section_count - 1}, true};
    }
    const double high = value == VALUE_LEVEL ? song->judge.level_count : ANY_NUMBER;
    return (Domain){{value == VALUE_BAR, high}, value != VALUE_SECONDS};
}

// Halving keeps the tree shallow, however many clips there are.
static const Condition *any_clip(ConditionChecker *checker, const Clip *clips, int32_t count)
{
    if (count == 1) {
        return clips->weight > 0 ? clips->when : negate(checker, NULL);
    }
    const Condition *first = any_clip(checker, clips, count / 2);
    return join(checker, OP_OR, first, any_clip(checker, clips + count / 2, count - count / 2));
}

// False if it can never play.
static bool check_clip(ConditionChecker *checker, const Clip *clip)
{
    const bool never = never_holds(checker, clip->when);
    if (never) {
        warn_at(checker->diagnostics, clip->where, "%s can never play: '%s' never holds",
                clip->info.name, clip->info.when);
    }
    return !never;
}

// False if it can never play.
static bool check_track(ConditionChecker *checker, const Track *track)
{
    if (never_holds(checker, track->when)) {
        warn_at(checker->diagnostics, track->where, "%s can never play: '%s' never holds",
                track->info.name, track->info.when);
        return false;
    }
    bool plays = false;
    for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
        if (!check_clip(checker, clip)) {
            continue;
        }
        if (clip->when && track->when &&
            never_holds(checker, join(checker, OP_AND, track->when, clip->when))) {
            warn_at(checker->diagnostics, clip->where,
                    "%s can never play: '%s' never holds while its track's '%s' does",
                    clip->info.name, clip->info.when, track->info.when);
        } else {
            plays = true;
        }
    }
    return plays;
}

static void check_trigger(ConditionChecker *checker, const Track *cue)
{
    const char *reason = never_holds(checker, cue->when) ? "never holds"
                         : never_holds(checker, negate(checker, cue->when))
                             ? "always holds, so it never turns true"
                             : NULL;
    if (reason) {
        warn_at(checker->diagnostics, cue->where, "%s can never play by its trigger: '%s' %s",
                cue->info.name, cue->info.when, reason);
    }
}

static const Condition *is_playing(ConditionChecker *checker, int32_t section)
{
    const Condition *value = new_node(checker, (Condition){.op = OP_VALUE, .value = VALUE_SECTION});
    return join(checker, OP_EQUAL, value, new_node(checker, (Condition){.constant = section}));
}

// Returns a condition that holds when `section` is in the form.
static const Condition *check_form(ConditionChecker *checker)
{
    const Condition *any = negate(checker, NULL);
    for (int32_t i = 0; i < (int32_t)checker->song->info.section_count; i++) {
        const Section *section = &checker->song->sections[i];
        if (section->in_form) {
            any = join(checker, OP_OR, any, is_playing(checker, i));
        } else if (!section->when) {
            warn_at(checker->diagnostics, section->where,
                    "%s can never play: it is not in the form, and has no when",
                    section->info.name);
        }
    }
    return any;
}

// Returns a condition that holds when `section` is the one that the other values would choose.
static const Condition *check_sections(ConditionChecker *checker)
{
    const WendSong *song = checker->song;
    const int32_t count = (int32_t)song->info.section_count;
    // No earlier section's `when` holds. One with `bars` ends by itself, so it does not count.
    const Condition *none_before = NULL;
    const Condition *stable = count ? negate(checker, NULL) : NULL;
    for (int32_t i = 0; i < count; i++) {
        const Section *section = &song->sections[i];
        if (song->form.count && !section->when) {
            continue;
        }
        // Without a form, the last is the fallback.
        const Condition *own = i + 1 == count && !song->form.count ? NULL : section->when;
        const Condition *chosen = join(checker, OP_AND, own, none_before);
        if (never_holds(checker, own)) {
            warn_at(checker->diagnostics, section->where, "%s can never play: '%s' never holds",
                    section->info.name, section->info.when);
        } else if (never_holds(checker, chosen)) {
            warn_at(checker->diagnostics, section->where,
                    "%s can never play: a section before it holds whenever it does, and the "
                    "first that holds is chosen",
                    section->info.name);
        }
        stable =
            join(checker, OP_OR, stable, join(checker, OP_AND, is_playing(checker, i), chosen));
        if (!section->info.bars) {
            none_before = join(checker, OP_AND, none_before, negate(checker, section->when));
        }
    }
    return song->form.count ? join(checker, OP_OR, stable,
                                   join(checker, OP_AND, check_form(checker), none_before))
                            : stable;
}

// One of the values in a range, and a round one if it has any.
static double example_in(Range range)
{
    const double nearest = CLAMP(0, range.low, range.high);
    const double whole = nearest > 0 ? ceil(nearest) : floor(nearest);
    return whole >= range.low && whole <= range.high ? whole : (range.low + range.high) / 2;
}

static size_t describe_value(const WendSong *song, int32_t value, double example, char *text,
                             size_t size)
{
    const char *name = wend_value_name(song, value);
    const bool is_section = value == VALUE_SECTION || value == VALUE_PREVIOUS;
    const Param *param = value >= BUILT_IN_COUNT ? &song->params[value - BUILT_IN_COUNT]
                         : is_section            ? &song->section_type
                                                 : NULL;
    if (!param || param->info.kind == WEND_PARAM_NUMBER) {
        return (size_t)snprintf(text, size, "%s is %s", name, wend_decimal(example, 6).text);
    }
    if (param->info.kind == WEND_PARAM_FLAG) {
        return (size_t)snprintf(text, size, "%s is %s", name, example != 0 ? "true" : "false");
    }
    return (size_t)snprintf(text, size, "%s is %s", name,
                            example < 0 ? "none" : param->choices.names[(int32_t)example]);
}

static void warn_of_silence(void *user, const Domain *domains)
{
    const ConditionChecker *checker = user;
    const WendSong *song = checker->song;
    char text[400] = "";
    size_t used = 0;
    for (int32_t i = 0; i < BUILT_IN_COUNT + song->param_names.count && used + 8 < sizeof text;
         i++) {
        const Range whole = domain_of(song, i).range;
        if (domains[i].range.low != whole.low || domains[i].range.high != whole.high) {
            used +=
                (size_t)snprintf(text + used, sizeof text - used, "%s", used ? " and " : " when ");
            used += describe_value(song, i, example_in(domains[i].range), text + used,
                                   sizeof text - used);
        }
    }
    warn_at(checker->diagnostics, song->tracks->where, "the whole song is silent%s", text);
}

static void check_all_conditions(ConditionChecker *checker)
{
    const WendSong *song = checker->song;
    const Condition *silent = check_sections(checker);
    bool any_plays = false;
    for (const Track *track = song->tracks; track < song->tracks + song->track_names.count;
         track++) {
        if (!track->info.cue && check_track(checker, track)) {
            const Condition *sounds = join(checker, OP_AND, track->when,
                                           any_clip(checker, track->clips, track->clip_count));
            silent = join(checker, OP_AND, negate(checker, sounds), silent);
            any_plays = true;
        } else if (track->info.cue && track->when) {
            check_trigger(checker, track);
        }
        for (int32_t i = 0; track->info.cue && i < track->clip_count; i++) {
            check_clip(checker, &track->clips[i]);
        }
    }
    if (any_plays) {
        run_search(checker, (ConditionSearch){.found = warn_of_silence, .user = checker}, silent);
    }
}

// Warns of the tracks, clips, sections and triggers that no values let play, and of values under
// which nothing does. False if there is no memory.
static bool check_conditions(const WendSong *song, WendDiagnostics *diagnostics)
{
    const int32_t count = BUILT_IN_COUNT + song->param_names.count;
    ConditionChecker checker = {.song = song, .diagnostics = diagnostics, .budget = SONG_BUDGET};
    checker.domains = ARENA_NEW(&checker.arena, Domain, count);
    checker.out_of_memory = !checker.domains;
    for (int32_t i = 0; checker.domains && i < count; i++) {
        checker.domains[i] = domain_of(song, i);
    }
    if (checker.domains) {
        check_all_conditions(&checker);
    }
    wend_arena_free(&checker.arena);
    return !checker.out_of_memory;
}

WendStatus wend_song_check(const WendSong *song, WendDiagnostics *diagnostics)
{
    SongChecker checker = {song, diagnostics, .chords = root_range(song)};
    for (int32_t i = 0; i < song->map.path_names.count; i++) {
        summarize(song, song->map.paths[i].steps, &checker.paths);
    }
    if (!check_conditions(song, diagnostics)) {
        return wend_report_no_memory(diagnostics);
    }
    for (const Track *track = song->tracks; track < song->tracks + song->track_names.count;
         track++) {
        check_clips(&checker, track);
        check_channel(&checker, track);
    }
    check_paths(&checker);
    return WEND_OK;
}
