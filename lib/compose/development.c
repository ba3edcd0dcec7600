#include "compose/development.h"

#include "base/macros.h"
#include "compose/draw.h"

#include <string.h>

enum {
    SCHEME_BARS = 4,
};

// A bar of a scheme such as "a b a' c".
typedef struct SchemeBar {
    int32_t model; // the first bar with its letter
    char mark;
} SchemeBar;

static SchemeBar read_scheme(const char *scheme, int32_t bar)
{
    const char *words[SCHEME_BARS] = {scheme};
    for (int32_t i = 1; i <= bar; i++) {
        words[i] = strchr(words[i - 1], ' ') + 1;
    }
    int32_t model = 0;
    while (model < bar && words[model][0] != words[bar][0]) {
        model++;
    }
    return (SchemeBar){model, words[bar][1]};
}

static bool same_chords(const Tune *tune, int32_t bar, int32_t model)
{
    const TuneBar *a = &tune->bars[bar];
    return wend_score_same_chords(tune, a, &tune->bars[model], a->pulse_count);
}

static bool start_alike(const Tune *tune, int32_t bar, int32_t model)
{
    const TuneBar *a = &tune->bars[bar];
    return a->pulse_count > 1 &&
           wend_score_same_chords(tune, a, &tune->bars[model], wend_pulse_halfway(a->pulse_count));
}

// A bar can come only from one that has the same pulses.
static void develop(Tune *tune, int32_t bar, Development development, int32_t model)
{
    if (wend_score_same_chords(tune, &tune->bars[bar], &tune->bars[model], 0)) {
        tune->bars[bar].development = development;
        tune->bars[bar].model = model;
    }
}

// An idea comes back as it was if its chords do, and otherwise moves to suit the new ones.
static Development development_of(const Tune *tune, int32_t bar, int32_t model, char mark)
{
    switch (mark) {
    case '=':
        return DEVELOP_REPEAT;
    case '+':
        return DEVELOP_SEQUENCE;
    case '^':
        return DEVELOP_INVERSION;
    case '/':
        return DEVELOP_FRAGMENT;
    case '~':
        return DEVELOP_RHYTHM;
    case '\'':
        return start_alike(tune, bar, model) ? DEVELOP_NEW_END : DEVELOP_RHYTHM;
    default:
        return same_chords(tune, bar, model)   ? DEVELOP_REPEAT
               : start_alike(tune, bar, model) ? DEVELOP_NEW_END
                                               : DEVELOP_SEQUENCE;
    }
}

// An idea comes back best over its own chords, and moves best to new ones. In eighths.
static int32_t scheme_fit(const Tune *tune, int32_t first, const char *scheme)
{
    int32_t fit = 8;
    for (int32_t bar = 1; bar < MIN(tune->phrase_bars, SCHEME_BARS) - 1; bar++) {
        const SchemeBar plan = read_scheme(scheme, bar);
        const bool alike = start_alike(tune, first + bar, first + plan.model);
        if (plan.model < bar && plan.mark == '+') {
            fit = alike ? fit / 4
                        : fit * (wend_score_in_second_part(tune, &tune->bars[first]) ? 5 : 2);
        } else if (plan.model < bar && (plan.mark == '\'' || plan.mark == ' ')) {
            fit = alike ? fit * 2 : fit / 4;
        }
    }
    return MAX(fit, 1);
}

static const char *draw_scheme(const Tune *tune, int32_t first)
{
    StyleOptions schemes;
    memcpy(schemes, tune->spec.style->schemes, sizeof(schemes));
    for (StyleOption *scheme = schemes; scheme->weight; scheme++) {
        scheme->weight *= scheme_fit(tune, first, scheme->text);
    }
    return wend_style_draw(schemes, wend_draw(tune->seed, DRAW_SCHEME, first));
}

// A long phrase says its first four bars again, until it has to cadence.
static void follow_scheme(Tune *tune, int32_t first)
{
    const char *scheme = draw_scheme(tune, first);
    for (int32_t place = 1; place < tune->phrase_bars; place++) {
        const int32_t bar = first + place;
        const SchemeBar plan = place < SCHEME_BARS ? read_scheme(scheme, place)
                                                   : (SchemeBar){place - SCHEME_BARS, '\0'};
        const int32_t model = first + plan.model;
        if (model == bar || tune->bars[bar].ending == ENDING_FULL) {
            continue;
        }
        if (tune->bars[bar].ending == ENDING_NONE) {
            develop(tune, bar, development_of(tune, bar, model, plan.mark), model);
        } else if (plan.mark == '+') {
            develop(tune, bar, DEVELOP_SEQUENCE, model);
        } else if (start_alike(tune, bar, model)) {
            develop(tune, bar, DEVELOP_NEW_END, model);
        }
    }
}

// A new letter often starts from the tune's opening, and always does if that is a theme.
static void recall_opening(Tune *tune, int32_t first)
{
    static const Development plain[] = {DEVELOP_NONE, DEVELOP_NONE, DEVELOP_NONE, DEVELOP_RHYTHM};
    static const Development thematic[] = {
        DEVELOP_SEQUENCE, DEVELOP_SEQUENCE,     DEVELOP_INVERSION,
        DEVELOP_FRAGMENT, DEVELOP_AUGMENTATION,
    };
    const uint64_t hash = wend_draw(tune->seed, DRAW_DEVELOPMENT, first);
    const Development development = tune->spec.theme_count
                                        ? thematic[wend_random_below(hash, COUNT_OF(thematic))]
                                        : plain[wend_random_below(hash, COUNT_OF(plain))];
    if (development == DEVELOP_NONE || tune->phrase_bars < 2) {
        return;
    }
    develop(tune, first, development, 0);
    if (tune->phrase_bars > 2 && development == DEVELOP_AUGMENTATION) {
        develop(tune, first + 1, DEVELOP_AUGMENTED_END, 0);
    } else if (tune->phrase_bars > 2 && tune->spec.theme_length > tune->bars[0].length) {
        develop(tune, first + 1, development, development == DEVELOP_FRAGMENT ? 0 : 1);
    }
}

// An answer with a letter of its own often says its question again, from another chord or note.
static void echo_question(Tune *tune, int32_t first)
{
    const int32_t question = first - tune->phrase_bars;
    const int32_t percent = same_chords(tune, first, question) ? 15 : 70;
    if (!wend_draw_percent(wend_draw(tune->seed, DRAW_DEVELOPMENT, first), percent)) {
        return;
    }
    for (int32_t place = 0; place < tune->phrase_bars / 2; place++) {
        if (place == 1 && tune->bars[question + 1].development == DEVELOP_REPEAT) {
            develop(tune, first + 1, development_of(tune, first + 1, first, '\0'), first);
        } else {
            develop(tune, first + place, DEVELOP_SEQUENCE, question + place);
        }
    }
}

// The bars at the end of a phrase that may differ when it comes back.
static int32_t cadence_bars(const Tune *tune)
{
    return tune->phrase_bars < 4 ? 1 : 2;
}

static bool same_cadence(const Tune *tune, int32_t phrase, int32_t other)
{
    const int32_t last = (phrase + 1) * tune->phrase_bars - 1;
    const int32_t other_last = (other + 1) * tune->phrase_bars - 1;
    bool same = tune->bars[last].ending == tune->bars[other_last].ending;
    for (int32_t back = 0; back < cadence_bars(tune); back++) {
        same = same && same_chords(tune, last - back, other_last - back);
    }
    return same;
}

// The earlier phrase that this one is most like, or NO_MODEL if its letter is new.
static int32_t model_phrase(const Tune *tune, int32_t phrase)
{
    const FormPhrase *phrases = tune->spec.form.phrases;
    int32_t best = NO_MODEL;
    int32_t most = 0;
    for (int32_t other = 0; other < phrase; other++) {
        const int32_t bars = tune->phrase_bars;
        const int32_t likeness = 1 + 4 * (phrases[other].primes == phrases[phrase].primes) +
                                 2 * same_chords(tune, phrase * bars, other * bars) +
                                 same_cadence(tune, phrase, other);
        if (phrases[other].letter == phrases[phrase].letter && likeness > most) {
            most = likeness;
            best = other;
        }
    }
    return best;
}

// The same opening, and a new ending if it has to cadence in another way.
static void restate(Tune *tune, int32_t phrase, int32_t model)
{
    const FormPhrase *phrases = tune->spec.form.phrases;
    const int32_t bars = tune->phrase_bars;
    const bool varied = phrases[phrase].primes != phrases[model].primes;
    const int32_t parity =
        bars > 2 ? phrases[phrase].primes % 2 : 0; // A'' varies other bars than A'
    const int32_t kept = same_cadence(tune, phrase, model) ? bars : bars - cadence_bars(tune);
    for (int32_t place = 0; place < bars; place++) {
        const int32_t bar = phrase * bars + place;
        const int32_t source = model * bars + place;
        if (place < kept) {
            const bool varies = varied && place % 2 == parity && (place < bars - 1 || bars == 1);
            develop(tune, bar, varies ? DEVELOP_VARIATION : DEVELOP_REPEAT, source);
        } else if (place < bars - 1 || bars == 1) {
            const bool alike = start_alike(tune, bar, source) || bars == 1;
            develop(tune, bar, alike ? DEVELOP_NEW_END : DEVELOP_NONE, source);
        }
    }
}

// The parts of a tune often end alike. One draw serves all its rhymes, so that some tunes repeat
// much and others little.
static void rhyme(Tune *tune, int32_t phrase)
{
    const int32_t bars = tune->phrase_bars;
    const int32_t last = (phrase + 1) * bars - 1;
    if (bars < 3 || tune->bars[last].development == DEVELOP_REPEAT ||
        !wend_draw_percent(wend_draw(tune->seed, DRAW_RHYME, 0),
                           tune->bars[last].ending == ENDING_FULL ? 55 : 25)) {
        return;
    }
    for (int32_t other = 0; other < phrase; other++) {
        if (same_cadence(tune, phrase, other)) {
            for (int32_t back = 0; back < cadence_bars(tune); back++) {
                develop(tune, last - back, DEVELOP_REPEAT, (other + 1) * bars - 1 - back);
            }
            return;
        }
    }
}

void wend_compose_development(Tune *tune)
{
    for (int32_t phrase = 0; phrase < tune->spec.form.count; phrase++) {
        const int32_t model = model_phrase(tune, phrase);
        if (model != NO_MODEL) {
            restate(tune, phrase, model);
        } else {
            follow_scheme(tune, phrase * tune->phrase_bars);
            if (phrase % 2 == 1 && !tune->spec.theme_count) {
                echo_question(tune, phrase * tune->phrase_bars);
            } else if (phrase > 0) {
                recall_opening(tune, phrase * tune->phrase_bars);
            }
        }
        rhyme(tune, phrase);
    }
    for (int32_t bar = 0; bar < tune->phrase_bars; bar++) {
        if (tune->bars[bar].at < tune->spec.theme_length) {
            tune->bars[bar].development = DEVELOP_NONE;
        }
    }
}
