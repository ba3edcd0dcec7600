#include "load/density.h"

enum {
    MAX_NOTES_A_SECOND = 20000,
    TUNE_NOTES_A_BEAT = 16, // at most, in any part
};

double wend_notes_per_beat(const Pattern *pattern, Tick slot_length)
{
    return (double)pattern->note_count / pattern->slot_count * BEAT / (double)slot_length;
}

// A rhythm may play several steps in a slot, and a `length` may loop the densest part of a line.
static double line_density(const Clip *clip, const Pattern *line, const Meter *meter)
{
    const Tick rate = wend_meter_ticks(meter, clip->rate);
    const Tick length = wend_meter_ticks(meter, clip->length);
    const Pattern *rhythm = clip->rhythm;
    double density = wend_notes_per_beat(line, rate);
    if (length > 0 && length < line->slot_count * rate) {
        const uint32_t notes =
            line->lists[clip->direction == DIRECTION_REVERSE].first[(length + rate - 1) / rate];
        density = fmax(density, (double)notes * BEAT / (double)length);
    }
    return rhythm ? density * fmax((double)rhythm->note_count / rhythm->slot_count, 1) : density;
}

static double clip_density(const Clip *clip, const Meter *meter, double walking)
{
    if (clip->audio) {
        return 0;
    }
    const Tick rate = wend_meter_ticks(meter, clip->rate);
    double density = clip->source == SOURCE_WALK ? walking : 0;
    if (clip->tune) {
        density = TUNE_NOTES_A_BEAT;
    }
    if (clip->phrase_rules) {
        const PhraseRules *generator = clip->phrase_rules[meter->index];
        density = (double)generator->most_notes * BEAT / (double)generator->length;
    }
    for (int32_t i = 0; i < clip->line_count && !clip->phrase_rules && !clip->tune; i++) {
        density += line_density(clip, clip->lines[i], meter);
    }
    for (int32_t i = 0; i < clip->control_count; i++) {
        const ValueList *list = &clip->controls[i].list;
        density += list->count ? list->count / list->slots * BEAT / (double)rate : 0;
    }
    return density;
}

static double density_under(const WendSong *song, const Meter *meter)
{
    double walking = 0;
    for (int32_t i = 0; i < song->map.path_names.count; i++) {
        const Tick slot = wend_meter_ticks(meter, song->walker.slot);
        walking = fmax(walking, wend_notes_per_beat(song->map.paths[i].steps, slot));
    }
    double sum = 0;
    for (int32_t t = 0; t < song->track_names.count; t++) {
        const Track *track = &song->tracks[t];
        double densest = 0;
        for (int32_t i = 0; i < track->clip_count; i++) {
            densest = fmax(densest, clip_density(&track->clips[i], meter, walking));
        }
        sum += densest;
    }
    return sum;
}

double wend_song_density(const WendSong *song)
{
    double densest = 0;
    for (int32_t i = 0; i < song->meter_count; i++) {
        densest = fmax(densest, density_under(song, &song->meters[i]));
    }
    return densest;
}

Tempo wend_fastest_tempo(const WendSong *song)
{
    Tempo fastest = MAX(song->tempo_plan.from, song->tempo_plan.to);
    for (uint32_t i = 0; i < song->info.section_count; i++) {
        const TempoPlan *plan = song->sections[i].tempo;
        fastest = plan ? MAX(fastest, MAX(plan->from, plan->to)) : fastest;
    }
    return fastest;
}

void wend_check_density(Parser *parser, Text where, double notes_per_beat, Tempo tempo)
{
    const double bpm = (double)tempo / ONE_BPM;
    const double notes = notes_per_beat * bpm / 60;
    if (notes > MAX_NOTES_A_SECOND) {
        wend_fail(parser, where,
                  "at tempo %.0f this could play %.0f notes a second, past the limit of %d", bpm,
                  ceil(notes), MAX_NOTES_A_SECOND);
    }
}
