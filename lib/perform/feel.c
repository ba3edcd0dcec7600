#include "perform/feel.h"

#include "base/random.h"

// The default gate leaves a tenth of the last slot silent, but no more than this.
#define LONGEST_GAP (BEAT / 4)

// A slide overlaps the next note by a quarter of its last slot, but by no more than this.
#define LONGEST_OVERLAP (BEAT / 16)

void wend_feel_load(Feel *feel, const Clip *clip, const Grid *grid, Tick rate, uint32_t nudge)
{
    feel->clip = clip;
    feel->grid = grid;
    feel->rate = rate;
    feel->lead = (nudge ? wend_slot_ticks(nudge, rate) + 1 : 0) + clip->humanize;
    feel->reach = feel->lead + (clip->swing.unit ? clip->swing.unit + grid->pair : 0);
}

void wend_feel_expect_exit(Feel *feel, Tick exit, Tick now)
{
    if (feel->exit <= now) {
        wend_feel_enter(feel, feel->exit); // it has played on after all
    }
    if (MIN(exit, feel->exit) - now >= feel->lead || feel->entry == now) {
        feel->exit = exit;
    }
}

// Each note has its own, even in a chord.
static uint32_t draw_for(const Clip *clip, const Onset *onset, Purpose purpose, uint32_t count)
{
    const WrittenNote *written = onset->written;
    const uint64_t time = wend_hash(wend_hash(clip->seed, purpose), (uint64_t)onset->start);
    return wend_random_below(
        wend_hash(wend_hash(time, (uint64_t)written->step), (uint64_t)written->pitch.key), count);
}

static bool is_tuplet(Tick length, Tick swing_unit)
{
    const Tick odd_factor = swing_unit / (swing_unit & -swing_unit);
    return length % odd_factor != 0;
}

// Unlike the song's swing, which bends all time, a clip's moves only what lies on an off beat.
static Tick swing_of_clip(const Clip *clip, const Grid *grid, const Onset *onset, Tick straight)
{
    const Tick unit = clip->swing.unit;
    const Tick in_bar = straight - wend_grid_bar_start(grid, straight);
    if (is_tuplet(onset->last, unit) || in_bar % (2 * unit) != unit || in_bar + unit > grid->bar) {
        return straight;
    }
    return straight - unit + llround(2 * (double)unit * clip->swing.share);
}

Tick wend_feel_straighten(const Clip *clip, const Grid *grid, Tick heard, Tick slot)
{
    const Tick unit = clip->swing.unit;
    if (!unit) {
        return wend_grid_straighten(grid, heard);
    }
    if (is_tuplet(slot, unit)) {
        return heard;
    }
    const Tick in_pair = (heard - wend_grid_bar_start(grid, heard)) % (2 * unit);
    const Tick off_beat = llround(2 * (double)unit * clip->swing.share);
    return heard - in_pair +
           (in_pair < off_beat ? in_pair * unit / off_beat
                               : unit + (in_pair - off_beat) * unit / (2 * unit - off_beat));
}

// How much later than the song's swing the clip's puts a straight time.
static Tick swing_difference(const Feel *feel, const Onset *onset, Tick straight)
{
    return feel->clip->swing.unit ? swing_of_clip(feel->clip, feel->grid, onset, straight) -
                                        wend_grid_swing(feel->grid, straight)
                                  : 0;
}

Tick wend_feel_move(const Feel *feel, Onset *onset, Tick earliest)
{
    const Clip *clip = feel->clip;
    const Tick on_grid = wend_onset_due(onset, feel->grid);
    const int64_t nudge = (int64_t)onset->written->nudge + (onset->hit ? onset->hit->nudge : 0);
    Tick due = on_grid + llround((double)nudge * (double)feel->rate / ONE_SLOT) +
               swing_difference(feel, onset, onset->start);
    if (clip->humanize) {
        due += draw_for(clip, onset, PURPOSE_HUMANIZE, (uint32_t)(2 * clip->humanize + 1)) -
               clip->humanize;
    }
    earliest = on_grid >= feel->entry ? MAX(earliest, feel->entry) : earliest;
    earliest = on_grid >= feel->exit ? MAX(earliest, feel->exit) : earliest;
    due = MAX(due, earliest);
    onset->delay += due - on_grid;
    // As late as the next note can be. A caller that knows that note does better.
    onset->slide = swing_difference(feel, onset, onset->end) + feel->lead - (due - on_grid);
    return due;
}

static inline Tick gated_end(Tick end, Tick last, double gate)
{
    if (gate == 0) {
        return end - MIN((last + 5) / 10, LONGEST_GAP);
    }
    return end - last + llround((double)last * gate);
}

Tick wend_feel_note_end(const Clip *clip, const Grid *grid, const Onset *onset)
{
    WrittenNote room;
    const WrittenNote *written = wend_onset_note(onset, &room);
    if (written->slides) {
        return wend_grid_swing(grid, onset->end) + onset->delay + onset->slide +
               MIN(onset->last / 4, LONGEST_OVERLAP);
    }
    const double gate = written->gate > 0 ? written->gate : clip->gate;
    if (!clip->swing.unit) {
        return wend_grid_swing(grid, gated_end(onset->end, onset->last, gate)) + onset->delay;
    }
    const Tick end = swing_of_clip(clip, grid, onset, onset->end);
    const Tick last = end - swing_of_clip(clip, grid, onset, onset->end - onset->last);
    const Tick length = gated_end(end, last, gate) - swing_of_clip(clip, grid, onset, onset->start);
    // Swing can push a short note past the end of its slot.
    return wend_onset_due(onset, grid) + (last > 0 ? length : onset->last / 2);
}

int32_t wend_feel_marked_velocity(const Clip *clip, const Onset *onset, const WrittenNote *written)
{
    int32_t velocity = written->velocity;
    if (velocity == 0) {
        velocity = clip->velocity;
        if (clip->velocity_spread) {
            velocity += (int32_t)draw_for(clip, onset, PURPOSE_VELOCITY,
                                          (uint32_t)clip->velocity_spread + 1);
        }
        velocity = written->ghost ? (velocity + 1) / 2 : velocity;
    }
    return MIN(velocity + (written->accent || onset->accent ? ACCENT : 0), 127);
}
