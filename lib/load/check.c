#include "load/check.h"

#include <string.h>

enum {
    MAX_SHARPS = 2,
};

// What matters here of some patterns, so that the paths are read once and not for each clip.
typedef struct Summary {
    bool has_notes;
    bool bends;
    bool has_steps[2 * MAX_SHARPS + 1]; // by accidental
    Range steps[2 * MAX_SHARPS + 1];
} Summary;

typedef struct Checker {
    const WendSong *song;
    WendDiagnostics *diagnostics;
    Range chords;
    Summary paths;
} Checker;

void wend_warn_at(WendDiagnostics *diagnostics, Location where, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    wend_diagnostics_add(diagnostics, WEND_OK, &where, format, values);
    va_end(values);
}

static Range cycle_range(Cycle cycle)
{
    Range range = {0, 0};
    for (int32_t i = 0; i < cycle.count; i++) {
        range.low = i ? fmin(range.low, cycle.values[i]) : cycle.values[i];
        range.high = i ? fmax(range.high, cycle.values[i]) : cycle.values[i];
    }
    return range;
}

// Whether every step stays on the keyboard under the lowest and the highest chord and octave.
static bool fits_keys(const WendSong *song, const Summary *summary, int32_t octave, Range chords,
                      Range shifts)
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

static double detune_of(const WendSong *song, const Strike *strike)
{
    const TunedPitch tone = wend_scale_tone(&song->scale, strike->step, 4, 0);
    return strike->fixed ? 0 : wend_detune(tone.hz, tone.pitch.key);
}

// Whether it has a chord whose notes need different pitch bends.
static bool needs_mpe(const WendSong *song, const Pattern *pattern)
{
    const Note *notes = pattern->sides[0].notes;
    for (uint32_t i = 1; song->scale.cents && i < pattern->note_count; i++) {
        if (notes[i].slot == notes[i - 1].slot && notes[i].start == notes[i - 1].start &&
            wend_detunes_clash(detune_of(song, &notes[i].strike),
                               detune_of(song, &notes[i - 1].strike))) {
            return true;
        }
    }
    return false;
}

static void summarize(const WendSong *song, const Pattern *pattern, Summary *summary)
{
    summary->has_notes |= pattern->note_count > 0;
    summary->bends |= needs_mpe(song, pattern);
    for (uint32_t i = 0; i < pattern->note_count; i++) {
        const Strike *strike = &pattern->sides[0].notes[i].strike;
        if (strike->fixed) {
            continue;
        }
        const int32_t kind = strike->pitch.key + MAX_SHARPS;
        Range *steps = &summary->steps[kind];
        steps->low = summary->has_steps[kind] ? fmin(steps->low, strike->step) : strike->step;
        steps->high = summary->has_steps[kind] ? fmax(steps->high, strike->step) : strike->step;
        summary->has_steps[kind] = true;
    }
}

static void check_notes(const Checker *checker, const Track *track, const Clip *clip)
{
    const WendSong *song = checker->song;
    const Range chords = clip->follows_chords ? checker->chords : (Range){0, 0};
    Summary summary = clip->source == SOURCE_WALK ? checker->paths : (Summary){0};
    for (int32_t i = 0; i < clip->line_count; i++) {
        summarize(song, clip->lines[i], &summary);
    }
    if (summary.bends && !track->info.mpe) {
        wend_warn_at(checker->diagnostics, clip->where,
                     "%s has chords that are out of tune over MIDI unless the track has mpe: true",
                     clip->info.name);
    }
    if (!summary.has_notes || (clip->rhythm && clip->rhythm->note_count == 0)) {
        wend_warn_at(checker->diagnostics, clip->where, "%s has only rests", clip->info.name);
    } else if (!fits_keys(song, &summary, clip->octave, chords, cycle_range(clip->octaves))) {
        wend_warn_at(checker->diagnostics, clip->where,
                     "%s may reach past keys 0..127, where steps move by octaves to fit",
                     clip->info.name);
    }
}

static void check_channel(const Checker *checker, const Track *track)
{
    const WendTrackInfo *info = &track->info;
    for (const Track *other = checker->song->tracks; other < track; other++) {
        if (info->has_notes && other->info.has_notes && other->info.channel == info->channel &&
            strcmp(info->port ? info->port : "", other->info.port ? other->info.port : "") == 0 &&
            (other->info.instrument != info->instrument || other->info.pan != info->pan)) {
            wend_warn_at(checker->diagnostics, track->where,
                         "%s shares channel %d with %s, so over MIDI they cannot "
                         "differ in instrument or pan",
                         info->name, info->channel, other->info.name);
            return;
        }
    }
}

static void check_paths(const Checker *checker)
{
    const WendSong *song = checker->song;
    const Map *map = &song->map;
    bool played = false;
    for (int32_t i = 0; i < song->track_names.count; i++) {
        played = played || song->tracks[i].info.walks;
    }
    if (!played && map->path_names.count > 0) {
        wend_warn_at(checker->diagnostics, map->paths[0].where,
                     "no track plays the paths; give one walk: true");
    }
    for (int32_t i = 0; i < map->path_names.count; i++) {
        const Path *path = &map->paths[i];
        if (map->places[path->ends[0]].island != map->places[song->walker.start].island) {
            wend_warn_at(checker->diagnostics, path->where,
                         "%s, from %s to %s, cannot be reached from %s except by the at command",
                         map->path_names.names[i], map->place_names.names[path->ends[0]],
                         map->place_names.names[path->ends[1]],
                         map->place_names.names[song->walker.start]);
        }
    }
}

static void check_draws(const Checker *checker, const Track *track)
{
    if (track->silence == 1) {
        wend_warn_at(checker->diagnostics, track->where, "%s can never play: its silence is 1",
                     track->info.name);
    }
    for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
        if (clip->weight == 0) {
            wend_warn_at(checker->diagnostics, clip->where, "%s can never play: its weight is 0",
                         clip->info.name);
        } else if (!clip->audio) {
            check_notes(checker, track, clip);
        }
    }
}

WendStatus wend_song_check(const WendSong *song, WendDiagnostics *diagnostics)
{
    Checker checker = {song, diagnostics, .chords = cycle_range(song->chords)};
    for (int32_t i = 0; i < song->map.path_names.count; i++) {
        summarize(song, song->map.paths[i].steps, &checker.paths);
    }
    if (!wend_check_conditions(song, diagnostics)) {
        return wend_report_no_memory(diagnostics);
    }
    for (const Track *track = song->tracks; track < song->tracks + song->track_names.count;
         track++) {
        check_draws(&checker, track);
        check_channel(&checker, track);
    }
    check_paths(&checker);
    return WEND_OK;
}
