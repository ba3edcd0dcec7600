#include "load/check_conditions.h"

#include "base/decimal.h"
#include "load/conditions.h"
#include "load/warning.h"
#include "song/condition_search.h"

#include <stdio.h>

enum {
    // Nodes that one search may visit, and all of a song's. What stays undecided gets no warning.
    SEARCH_BUDGET = 2000000,
    SONG_BUDGET = 30000000,
};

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
        wend_warn_at(checker->diagnostics, clip->where, "%s can never play: '%s' never holds",
                     clip->info.name, clip->info.when);
    }
    return !never;
}

// False if it can never play.
static bool check_track(ConditionChecker *checker, const Track *track)
{
    if (never_holds(checker, track->when)) {
        wend_warn_at(checker->diagnostics, track->where, "%s can never play: '%s' never holds",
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
            wend_warn_at(checker->diagnostics, clip->where,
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
        wend_warn_at(checker->diagnostics, cue->where, "%s can never play by its trigger: '%s' %s",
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
            wend_warn_at(checker->diagnostics, section->where,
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
            wend_warn_at(checker->diagnostics, section->where,
                         "%s can never play: '%s' never holds", section->info.name,
                         section->info.when);
        } else if (never_holds(checker, chosen)) {
            wend_warn_at(checker->diagnostics, section->where,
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
    wend_warn_at(checker->diagnostics, song->tracks->where,
                 "the whole song is silent%s, once any notes held from before have ended", text);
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

bool wend_check_conditions(const WendSong *song, WendDiagnostics *diagnostics)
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
