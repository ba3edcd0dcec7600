#include "song/tune_rules.h"

#include "compose/phrase_rules.h"

#include <string.h>

Tick wend_tune_slot(const Tune *tune)
{
    const Tick pulse = wend_common_divisor(tune->meter.length, tune->meter.last_length);
    return wend_common_divisor(pulse, tune->spec.phrase);
}

bool wend_tune_rules_equal(const TuneRules *a, const TuneRules *b)
{
    const TuneSpec *x = a->specs;
    const TuneSpec *y = b->specs;
    return a->seed == b->seed && x->style == y->style && x->phrase == y->phrase &&
           x->repeats == y->repeats && x->has_range == y->has_range && x->lowest == y->lowest &&
           x->highest == y->highest && memcmp(&x->form, &y->form, sizeof x->form) == 0;
}
