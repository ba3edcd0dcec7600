#include "compose/energy.h"

#include "compose/draw.h"

#include <stdlib.h>

enum {
    OCTAVE_UP_ENERGY = 85,
    SHRILL = 6 * OCTAVE_CENTS + 950, // above A6, if the tonic is C
    FASTEST_ORNAMENT = 500,          // notes a minute, at the style's tempo
};

// Like bars draw alike, so what repeats in the tune repeats at any energy.
static int32_t threshold(const PartNotes *part, Tick at, int32_t pitch, int32_t low, int32_t high)
{
    const int64_t which = (at - part->bar->at) * MAX_GAMUT + pitch;
    return wend_draw_between(wend_draw(part->tune->seed, DRAW_ORNAMENT, which), low, high);
}

static bool is_heard(const PartNotes *part, const MelodyNote *note)
{
    static const int32_t needs[][2] = {{38, 48}, {22, 44}, {4, 24}, {0, 0}, {0, 0}}; // by accent
    const Tune *tune = part->tune;
    const bool essential = note == &tune->notes[part->bar->first_note] ||
                           (note->role != ROLE_ORDINARY && note->role != ROLE_PICKUP) ||
                           note->pitch == tune->peak ||
                           note->at + note->length > part->bar->at + part->bar->length ||
                           (note->accent >= ACCENT_PULSE &&
                            tune->chord_tones[note->pulse] != tune->chord_tones[note->pulse - 1]);
    // A discord that is heard is not left hanging.
    const bool resolves = !essential && note[-1].accent > note->accent &&
                          !wend_gamut_has(tune->chord_tones[note[-1].pulse], note[-1].pitch) &&
                          is_heard(part, note - 1);
    return essential || resolves ||
           part->energy >= threshold(part, note->at, note->pitch, needs[note->accent][0],
                                     needs[note->accent][1]);
}

// A theme is first heard as it was written.
static bool states_theme(const Tune *tune, const TuneBar *bar)
{
    return tune->spec.theme_count && bar->at < tune->spec.phrase;
}

// The steps by which a phrase is raised: an octave, if it then stays within the tune's range and is
// not shrill.
static int32_t octave_up(const PartNotes *part, const TuneBar *bar)
{
    const Tune *tune = part->tune;
    const TuneSpec *spec = &tune->spec;
    if (part->energy < OCTAVE_UP_ENERGY || states_theme(tune, bar)) {
        return 0;
    }
    // A part of the tune goes up as a whole, so that what repeats stays in one octave.
    const bool second = wend_score_in_second_part(tune, bar);
    int32_t highest = -MAX_STEP;
    for (const TuneBar *other = tune->bars; other < tune->bars + tune->bar_count; other++) {
        const int32_t count =
            wend_score_in_second_part(tune, other) == second ? other->note_count : 0;
        for (int32_t i = 0; i < count; i++) {
            highest = MAX(highest, tune->notes[other->first_note + i].step);
        }
    }
    const int32_t top = wend_mode_cents(&tune->mode, highest + tune->mode.octave) +
                        spec->style->players[TUNE_MELODY].octave * OCTAVE_CENTS;
    for (int32_t pitch = 0; pitch <= tune->peak; pitch++) { // an ornament may be any of these
        highest = MAX(highest, tune->gamut.steps[pitch]);
    }
    const bool fits = !spec->has_range || highest + tune->mode.octave <= spec->highest;
    return fits && top <= SHRILL ? tune->mode.octave : 0;
}

// A phrase swells towards its third quarter and its high notes, and eases off at its end.
static int32_t velocity_of(const PartNotes *part, Tick at, int32_t pitch)
{
    const Tune *tune = part->tune;
    const int32_t percent = (int32_t)(at % tune->spec.phrase * 100 / tune->spec.phrase);
    const int32_t swell = percent < 60 ? percent / 8 - 3 : 4 - (percent - 60) / 4;
    const int32_t height = 10 * (pitch - tune->floor) / (tune->peak - tune->floor + 1) - 4;
    return tune->spec.style->players[TUNE_MELODY].velocity + swell + height;
}

// The pitch of a note added between two: a passing note, or else the upper neighbour or the chord
// tone above.
static int32_t ornament(const PartNotes *part, Tick at, int32_t from, int32_t to, bool leads_on)
{
    const Tune *tune = part->tune;
    const Gamut *gamut = &tune->gamut;
    const GamutSet tones = tune->chord_tones[wend_score_pulse_at(tune, part->bar, at)];
    const GamutSet compass = wend_gamut_between(tune->floor, tune->peak) & ~gamut->accidentals;
    const int32_t distance = abs(gamut->ranks[to] - gamut->ranks[from]);
    const GamutSet between =
        distance >= 2 ? wend_gamut_between(MIN(from, to) + 1, MAX(from, to) - 1) : 0;
    const GamutSet above = compass & ~wend_gamut_between(0, MAX(from, to));
    GamutSet choices = above & tones;
    if (leads_on && distance >= 2) {
        choices = between & (distance > 2 && between & tones ? tones : compass);
    } else if (leads_on && to <= from) {
        choices = above;
    } else if (leads_on) {
        choices = above & wend_gamut_between(0, MIN(to + 1, MAX_GAMUT - 1));
    }
    return choices ? wend_gamut_nearest(gamut, choices, gamut->cents[to]) : from;
}

// The energy from which a note is added at this time, or more than there is.
static int32_t ornament_energy(const PartNotes *part, const MelodyNote *note, Tick at)
{
    static const int32_t needs[][2] = {
        {72, 135}, {56, 92}, {52, 76}, {52, 66}, {52, 66}}; // by accent
    NoteAccent accent = wend_score_accent(part->tune, part->bar, at);
    const TunePulse *pulse = &part->tune->pulses[wend_score_pulse_at(part->tune, part->bar, at)];
    // In a dotted style, the last sixteenth of a beat takes the place of its second eighth.
    if (part->tune->spec.style->dotted && !pulse->units && accent < ACCENT_PULSE) {
        if (4 * (at - pulse->at) != 3 * pulse->length) {
            return FULL_ENERGY + 1;
        }
        accent = ACCENT_OFFBEAT;
    }
    // A slow style stays slower than a quick one, a question's last note keeps half its length, and
    // an answer's all of it.
    const int32_t slowness = (note->length > 2 * BEAT && accent < ACCENT_PULSE) ? 25 : 0;
    const bool sixteenth = accent == ACCENT_SUBDIVISION;
    if ((sixteenth &&
         (note->length > BEAT / 2 || part->tune->spec.style->tempo * 4 > FASTEST_ORNAMENT)) ||
        (note->role == ROLE_FINAL &&
         (part->bar->ending == ENDING_FULL || at < note->at + note->length / 2))) {
        return FULL_ENERGY + 1;
    }
    return slowness + threshold(part, at, note->pitch, needs[accent][0], needs[accent][1]);
}

// The first time after `at` at which a note is added to this one, or else its end.
static Tick next_division(const PartNotes *part, const MelodyNote *note, Tick at, Tick end)
{
    const Tune *tune = part->tune;
    const TuneBar *bar = part->bar;
    if (part->energy <= USUAL_ENERGY || note == &tune->notes[tune->note_count - 1] ||
        (note->role == ROLE_THEME && states_theme(tune, bar))) {
        return end;
    }
    while (true) {
        const TunePulse *pulse = &tune->pulses[wend_score_pulse_at(tune, bar, at)];
        const Tick grid = MAX(wend_score_division(tune, pulse) / 2, 1);
        at = MIN(at + grid - (at - pulse->at) % grid, pulse->at + pulse->length);
        if (at + grid > MIN(end, bar->at + bar->length)) {
            return end;
        }
        if (at - note->at >= grid && part->energy >= ornament_energy(part, note, at)) {
            return at;
        }
    }
}

static void play_note(PartNotes *part, const MelodyNote *note, Tick end)
{
    const Tune *tune = part->tune;

    Tick at = next_division(part, note, note->at, end);
    wend_part_add(part, (TuneNote){note->at, at - note->at, note->step, note->sharps,
                                   velocity_of(part, note->at, note->pitch)});
    for (int32_t pitch = (int32_t)note->pitch; at < end;) {
        const Tick next = next_division(part, note, at, end);
        const bool leads_on = next == end && next - at <= BEAT;
        const int32_t to = leads_on ? note[1].pitch : note->pitch;
        pitch = !leads_on && pitch != note->pitch ? note->pitch
                                                  : ornament(part, at, pitch, to, leads_on);
        TuneNote added = {at, next - at, tune->gamut.steps[pitch], 0,
                          velocity_of(part, at, pitch) - 6};
        if (note->role == ROLE_THEME) { // it is only struck again, so that it stays plain to hear
            added.step = note->step;
            added.sharps = (int32_t)note->sharps;
        }
        wend_part_add(part, added);
        at = next;
    }
}

void wend_part_melody(PartNotes *part)
{
    const MelodyNote *note = &part->tune->notes[part->bar->first_note];
    const MelodyNote *end = note + part->bar->note_count;
    const int32_t lift = octave_up(part, part->bar);
    while (note < end) {
        const MelodyNote *next = note + 1;
        while (next < end && !is_heard(part, next)) {
            next++;
        }
        const int32_t first = part->count;
        play_note(part, note, next[-1].at + next[-1].length);
        const int32_t steps = note->role == ROLE_PICKUP ? octave_up(part, part->bar + 1) : lift;
        for (int32_t i = first; i < part->count; i++) {
            part->notes[i].step += steps;
        }
        note = next;
    }
}
