// What a song's conditions rule out. Each question is put as a condition of its own, to be
// searched.
#include "load/check.h"

#include "base/decimal.h"
#include "load/conditions.h"

#include <stdio.h>

// Nodes visited: for one question, and for a song. What is left unsettled gets no warning.
enum {
    QUESTION_BUDGET = 2000000,
    SONG_BUDGET = 30000000,
};

typedef struct Inquiry {
    const WendSong *song;
    WendDiagnostics *diagnostics;
    Arena arena;
    bool out_of_memory;
    Domain *domains;
    int64_t budget;
} Inquiry;

static const Condition always = {.constant = 1};

static const Condition *make(Inquiry *inquiry, Condition node)
{
    Condition *copy = ARENA_NEW(&inquiry->arena, Condition, 1);
    if (!copy) {
        inquiry->out_of_memory = true;
        inquiry->budget = 0;
        return &always;
    }
    *copy = node;
    return copy;
}

static const Condition *join(Inquiry *inquiry, Operator op, const Condition *a, const Condition *b)
{
    return make(inquiry, (Condition){.op = op, .left = a ? a : &always, .right = b ? b : &always});
}

static const Condition *negate(Inquiry *inquiry, const Condition *a)
{
    return make(inquiry, (Condition){.op = OP_NOT, .left = a ? a : &always});
}

static Finding ask(Inquiry *inquiry, Search search, const Condition *question)
{
    const int64_t budget = MIN(inquiry->budget, QUESTION_BUDGET);
    search.domains = inquiry->domains;
    search.budget = budget;
    const Finding finding = wend_search(&search, question);
    inquiry->budget -= budget - search.budget;
    return finding;
}

static bool never_holds(Inquiry *inquiry, const Condition *question)
{
    return ask(inquiry, (Search){0}, question) == NEVER_HOLDS;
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
static const Condition *any_clip(Inquiry *inquiry, const Clip *clips, int32_t count)
{
    if (count == 1) {
        return clips->weight > 0 ? clips->when : negate(inquiry, NULL);
    }
    const Condition *first = any_clip(inquiry, clips, count / 2);
    return join(inquiry, OP_OR, first, any_clip(inquiry, clips + count / 2, count - count / 2));
}

// False if it can never play.
static bool check_track(Inquiry *inquiry, const Track *track)
{
    if (never_holds(inquiry, track->when)) {
        wend_warn_at(inquiry->diagnostics, track->where, "%s can never play: '%s' never holds",
                     track->info.name, track->info.when);
        return false;
    }
    bool plays = false;
    for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
        if (never_holds(inquiry, clip->when)) {
            wend_warn_at(inquiry->diagnostics, clip->where, "%s can never play: '%s' never holds",
                         clip->info.name, clip->info.when);
        } else if (clip->when && track->when &&
                   never_holds(inquiry, join(inquiry, OP_AND, track->when, clip->when))) {
            wend_warn_at(inquiry->diagnostics, clip->where,
                         "%s can never play: '%s' never holds while its track's '%s' does",
                         clip->info.name, clip->info.when, track->info.when);
        } else {
            plays = true;
        }
    }
    return plays;
}

static void check_trigger(Inquiry *inquiry, const Track *cue)
{
    const char *fault = never_holds(inquiry, cue->when) ? "never holds"
                        : never_holds(inquiry, negate(inquiry, cue->when))
                            ? "always holds, so it never turns true"
                            : NULL;
    if (fault) {
        wend_warn_at(inquiry->diagnostics, cue->where, "%s can never play by its trigger: '%s' %s",
                     cue->info.name, cue->info.when, fault);
    }
}

static const Condition *is_playing(Inquiry *inquiry, int32_t section)
{
    const Condition *value = make(inquiry, (Condition){.op = OP_VALUE, .value = VALUE_SECTION});
    return join(inquiry, OP_EQUAL, value, make(inquiry, (Condition){.constant = section}));
}

// Returns a condition that holds when `section` is one that the other values can keep playing.
static const Condition *check_sections(Inquiry *inquiry)
{
    const WendSong *song = inquiry->song;
    const int32_t count = (int32_t)song->info.section_count;
    const Condition *none_before =
        NULL; // one with `bars` gives way in the end, so it does not count
    const Condition *settled = count ? negate(inquiry, NULL) : NULL;
    for (int32_t i = 0; i < count; i++) {
        const Section *section = &song->sections[i];
        const Condition *own = i + 1 == count ? NULL : section->when; // the last is the fallback
        const Condition *chosen = join(inquiry, OP_AND, own, none_before);
        if (never_holds(inquiry, own)) {
            wend_warn_at(inquiry->diagnostics, section->where,
                         "%s can never play: '%s' never holds", section->info.name,
                         section->info.when);
        } else if (never_holds(inquiry, chosen)) {
            wend_warn_at(inquiry->diagnostics, section->where,
                         "%s can never play: a section before it holds whenever it does, and the "
                         "first that holds is chosen",
                         section->info.name);
        }
        settled =
            join(inquiry, OP_OR, settled, join(inquiry, OP_AND, is_playing(inquiry, i), chosen));
        if (!section->info.bars) {
            none_before = join(inquiry, OP_AND, none_before, negate(inquiry, section->when));
        }
    }
    return settled;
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
    const Inquiry *inquiry = user;
    const WendSong *song = inquiry->song;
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
    wend_warn_at(inquiry->diagnostics, song->tracks->where, "the whole song is silent%s", text);
}

static void inquire(Inquiry *inquiry)
{
    const WendSong *song = inquiry->song;
    const Condition *silent = check_sections(inquiry);
    bool any_plays = false;
    for (const Track *track = song->tracks; track < song->tracks + song->track_names.count;
         track++) {
        if (!track->info.cue && check_track(inquiry, track)) {
            const Condition *sounds = join(inquiry, OP_AND, track->when,
                                           any_clip(inquiry, track->clips, track->clip_count));
            silent = join(inquiry, OP_AND, negate(inquiry, sounds), silent);
            any_plays = true;
        } else if (track->info.cue && track->when) {
            check_trigger(inquiry, track);
        }
    }
    if (any_plays) {
        ask(inquiry, (Search){.found = warn_of_silence, .user = inquiry}, silent);
    }
}

bool wend_check_conditions(const WendSong *song, WendDiagnostics *diagnostics)
{
    const int32_t count = BUILT_IN_COUNT + song->param_names.count;
    Inquiry inquiry = {.song = song, .diagnostics = diagnostics, .budget = SONG_BUDGET};
    inquiry.domains = ARENA_NEW(&inquiry.arena, Domain, count);
    inquiry.out_of_memory = !inquiry.domains;
    for (int32_t i = 0; inquiry.domains && i < count; i++) {
        inquiry.domains[i] = domain_of(song, i);
    }
    if (inquiry.domains) {
        inquire(&inquiry);
    }
    wend_arena_free(&inquiry.arena);
    return !inquiry.out_of_memory;
}
