#include "compose/melody.h"

#include "base/macros.h"
#include "compose/melody_rules.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LINES = 4,    // that the search follows at once; more make no better tunes
    EFFORT = 280,     // lines times notes
    HOPELESS = 35,    // a line that costs this much more than the best is given up
    MAX_PASSAGE = 40, // notes
    // In letters, between two copies that did not follow each other.
    SMOOTH_JOIN = 2,
    MENDABLE_JOIN = 4,
};

// A way through a passage of notes that are not fixed.
typedef struct Line {
    int32_t cost;
    GamutSet used; // in the whole melody so far
    int8_t pitches[MAX_PASSAGE];
} Line;

// In order of cost.
typedef struct Beam {
    int32_t count;
    Line lines[MAX_LINES + 1];
} Beam;

typedef struct Search {
    Tune *tune;
    MelodyRules rules;
    int32_t most_lines;
    int32_t first, length; // the passage so far, in notes
    Beam beam;
    Melody melody; // which in the passage follows one line or another
} Search;

static void set_pitch(Search *search, int32_t note, int32_t pitch)
{
    search->melody.pitches[note] = (int8_t)pitch;
    search->melody.heights[note] = (int16_t)search->tune->gamut.heights[pitch];
}

static void follow(Search *search, const Line *line)
{
    search->melody.used = line->used;
    for (int32_t i = 0; i < search->length; i++) {
        set_pitch(search, search->first + i, line->pitches[i]);
    }
}

// Adds a line in its place, and drops those that it makes too dear. Returns what another must cost
// less than.
static int32_t keep(Beam *beam, int32_t most, const Line *line)
{
    Line *lines = beam->lines;
    int32_t at = beam->count;
    for (; at > 0 && lines[at - 1].cost > line->cost; at--) {
        lines[at] = lines[at - 1];
    }
    lines[at] = *line;
    beam->count = MIN(beam->count + 1, most);
    while (beam->count > 1 && lines[beam->count - 1].cost > lines[0].cost + HOPELESS) {
        beam->count--;
    }
    return beam->count == most ? lines[most - 1].cost : lines[0].cost + HOPELESS;
}

// Tries each pitch of the next note after each line, and keeps the cheapest.
static void extend(Search *search, const TuneBar *bar)
{
    const Tune *tune = search->tune;
    const Beam shorter = search->beam;
    NoteChoice choice;
    wend_melody_choice_init(&choice, &search->rules, bar, search->first + search->length);
    search->beam.count = 0;
    int32_t limit = INT32_MAX;
    for (int32_t i = 0; i < shorter.count && shorter.lines[i].cost < limit; i++) {
        const Line *line = &shorter.lines[i];
        int32_t costs[MAX_GAMUT];
        follow(search, line);
        wend_melody_costs(&search->rules, &choice, &search->melody, costs);
        for (int32_t pitch = tune->floor; pitch <= tune->peak; pitch++) {
            if (line->cost + costs[pitch] < limit) {
                Line longer = *line;
                longer.cost += costs[pitch];
                longer.used |= (GamutSet)1 << pitch;
                longer.pitches[search->length] = (int8_t)pitch;
                limit = keep(&search->beam, search->most_lines, &longer);
            }
        }
    }
    search->length++;
}

// Settles the passage as this line has it.
static void end_passage(Search *search, const Line *line)
{
    follow(search, line);
    search->first += search->length;
    search->length = 0;
    search->beam.count = 1;
    search->beam.lines[0] = (Line){.used = search->melody.used};
}

static int32_t fixed_pitch(const Search *search, const MelodyNote *note)
{
    return note->role == ROLE_THEME ? note->pitch : search->melody.pitches[note->model];
}

// Ends the passage with the line that leads best to a note that is fixed.
static void fix_note(Search *search, int32_t index)
{
    const MelodyNote *note = &search->tune->notes[index];
    const Line *best = search->beam.lines;
    int32_t least = INT32_MAX;
    for (int32_t i = 0; i < search->beam.count && search->length; i++) {
        const Line *line = &search->beam.lines[i];
        follow(search, line);
        const int32_t height = search->tune->gamut.heights[fixed_pitch(search, note)];
        const int32_t cost =
            line->cost + wend_melody_join_cost(height - search->melody.heights[index - 1]);
        best = cost < least ? line : best;
        least = MIN(least, cost);
    }
    end_passage(search, best);
    set_pitch(search, search->first++, fixed_pitch(search, note));
    search->beam.lines[0].used |= (GamutSet)1 << search->melody.pitches[index];
}

static void release(Tune *tune, TuneBar *bar, Development development)
{
    bar->development = development;
    for (int32_t i = 0; i < bar->note_count; i++) {
        tune->notes[bar->first_note + i].imitation = IMITATE_NOTHING;
    }
}

// Within a phrase, a copy that lies too far from the copy before it becomes a variation. If that
// could not bridge the gap, it and the next bar keep only their rhythm.
static void loosen_join(const Search *search, TuneBar *bar)
{
    Tune *tune = search->tune;
    const MelodyNote *note = &tune->notes[bar->first_note];
    if (bar->at % tune->spec.phrase == 0 || bar->note_count == 0 || bar->first_note == 0 ||
        note->imitation != IMITATE_COPY || note[-1].imitation != IMITATE_COPY ||
        note[-1].model + 1 == note->model) {
        return;
    }
    const int16_t *heights = search->melody.heights;
    const int32_t gap = abs(heights[note->model] - heights[bar->first_note - 1]);
    if (gap > MENDABLE_JOIN && bar->ending == ENDING_NONE && bar[1].model == bar->model + 1) {
        release(tune, bar, DEVELOP_RHYTHM);
        release(tune, bar + 1, DEVELOP_RHYTHM);
    } else if (gap > SMOOTH_JOIN) {
        release(tune, bar, DEVELOP_VARIATION);
    }
}

static void search_bar(Search *search, TuneBar *bar)
{
    loosen_join(search, bar);
    for (int32_t i = bar->first_note; i < bar->first_note + bar->note_count; i++) {
        if (wend_score_is_fixed(&search->tune->notes[i])) {
            fix_note(search, i);
            continue;
        }
        if (search->length == MAX_PASSAGE) {
            end_passage(search, search->beam.lines);
        }
        extend(search, bar);
    }
}

// A long tune follows fewer lines, so that it too is ready in time.
static int32_t most_lines(const Tune *tune)
{
    int32_t notes = 1;
    for (int32_t i = 0; i < tune->note_count; i++) {
        notes += !wend_score_is_fixed(&tune->notes[i]);
    }
    return CLAMP(EFFORT / notes, 1, MAX_LINES);
}

// A copy of a theme's note is the theme's too, with any accidental.
static void take_pitches(Tune *tune, const int8_t *pitches)
{
    for (int32_t i = 0; i < tune->note_count; i++) {
        MelodyNote *note = &tune->notes[i];
        if (note->imitation == IMITATE_COPY && tune->notes[note->model].role == ROLE_THEME) {
            note->role = ROLE_THEME;
            note->step = tune->notes[note->model].step;
            note->sharps = tune->notes[note->model].sharps;
        } else if (note->role != ROLE_THEME) {
            note->step = (int16_t)tune->gamut.steps[pitches[i]];
        }
        note->pitch = pitches[i];
    }
}

void wend_compose_melody(Tune *tune)
{
    Search search = {.tune = tune, .most_lines = most_lines(tune), .beam.count = 1};
    wend_melody_rules_init(&search.rules, tune);
    for (int32_t i = 0; i < tune->note_count; i++) {
        set_pitch(&search, i, tune->notes[i].pitch);
    }
    for (TuneBar *bar = tune->bars; bar < tune->bars + tune->bar_count; bar++) {
        search_bar(&search, bar);
    }
    end_passage(&search, search.beam.lines);
    take_pitches(tune, search.melody.pitches);
}

// Each note becomes its own model.
void wend_compose_refit(Tune *tune, const GamutSet *before)
{
    for (const TuneBar *bar = tune->bars; bar < tune->bars + tune->bar_count; bar++) {
        const size_t size = (size_t)bar->pulse_count * sizeof(before[0]);
        const bool same =
            memcmp(&tune->chord_tones[bar->first_pulse], &before[bar->first_pulse], size) == 0;
        for (int32_t i = bar->first_note; i < bar->first_note + bar->note_count; i++) {
            tune->notes[i].model = (int16_t)i;
            tune->notes[i].imitation = same ? IMITATE_COPY : IMITATE_PITCH;
        }
    }
    wend_compose_melody(tune);
}
