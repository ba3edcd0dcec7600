#include "perform/onset.h"

#include "base/random.h"

static bool holds(const WrittenNote *written, const Onset *onset, Purpose purpose,
                  const DeckContext *context)
{
    if (written->flag) {
        const int32_t flag = wend_song_find_flag(context->song, written->flag);
        return (flag != NOT_FOUND && context->values[BUILT_IN_COUNT + flag] != 0) !=
               written->negated;
    }
    if (written->passes) {
        return (onset->pass % written->passes == written->on_pass) != written->negated;
    }
    if (written->percent == ALWAYS) {
        return true;
    }
    const uint64_t slot = wend_hash(wend_hash(onset->seed, purpose), (uint64_t)onset->position);
    return wend_random_below(wend_hash(slot, written->draw), ALWAYS) < written->percent;
}

static bool has_turn(const WrittenNote *written, int64_t pass)
{
    return !written->turns || pass % written->turns == written->turn;
}

bool wend_onset_conditions_hold(const Onset *onset, const DeckContext *context)
{
    const WrittenNote *hit = onset->hit;
    return has_turn(onset->written, onset->steps_pass) &&
           holds(onset->written, onset, PURPOSE_CHANCE, context) &&
           (!hit || (has_turn(hit, onset->pass) && holds(hit, onset, PURPOSE_HIT_CHANCE, context)));
}
