// Warnings about a song that loads, but has parts that cannot play as they are written.
#include "load/check_conditions.h"
#include "load/warning.h"
#include "song/condition_search.h"

#include <string.h>

enum {
    MAX_SHARPS = 2,
};

// The pitches of some patterns. The paths are summarized once, and not for each clip that walks.
typedef struct PitchSummary {
    bool has_notes;
    bool needs_mpe;
    bool has_steps[2 * MAX_SHARPS + 1]; // by accidental
    Range steps[2 * MAX_SHARPS + 1];
} PitchSummary;

typedef struct SongChecker {
    const WendSong *song;
    WendDiagnostics *diagnostics;
    Range chords;
    PitchSummary paths;
} SongChecker;

static Range sequence_range(Sequence sequence)
{
    Range range = {0, 0};
    for (int32_t i = 0; i < sequence.count; i++) {
        range.low = i ? fmin(range.low, sequence.values[i]) : sequence.values[i];
        range.high = i ? fmax(range.high, sequence.values[i]) : sequence.values[i];
    }
    return range;
}

// The steps of the chords' roots. Composed chords have theirs in the first octave.
static Range root_range(const WendSong *song)
{
    Range range = {0, song->chords.composed ? song->scale.length - 1 : 0};
    for (int32_t i = 0; i < song->chords.count; i++) {
        const int32_t root =
            wend_chord_in_scale(&song->chords.changes[i].symbol, &song->scale).tones[0].step;
        range.low = i ? fmin(range.low, root) : root;
        range.high = i ? fmax(range.high, root) : root;
    }
    return range;
}

// Turns the tones of `follow: tones` into steps, as the tonic's triad has them.
static void count_tones_as_steps(const WendSong *song, PitchSummary *summary)
{
    const Chord triad =
        wend_chord_in_scale(&(ChordSymbol){.notation = CHORD_ON_STEP}, &song->scale);
    for (Range *steps = summary->steps; steps < summary->steps + COUNT_OF(summary->steps);
         steps++) {
        steps->low = wend_chord_follow(&triad, FOLLOW_TONES, (int32_t)steps->low).step;
        steps->high = wend_chord_follow(&triad, FOLLOW_TONES, (int32_t)steps->high).step;
    }
}

// Whether every step stays within the MIDI keys under the lowest and the highest chord and octave.
static bool fits_keys(const WendSong *song, const PitchSummary *summary, int32_t octave,
                      Range chords, Range shifts)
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

static double detune_of(const WendSong *song, const WrittenNote *written)
{
    const TunedPitch tone = wend_scale_tone(&song->scale, written->step, 4, 0);
    return written->fixed ? 0 : wend_detune(tone.hz, tone.pitch.key);
}

// Whether it has a chord whose notes need different pitch bends.
static bool has_clashing_bends(const WendSong *song, const Pattern *pattern)
{
    const Note *notes = pattern->lists[0].notes;
    for (uint32_t i = 1; song->scale.cents && i < pattern->note_count; i++) {
        if (notes[i].slot == notes[i - 1].slot && notes[i].start == notes[i - 1].start &&
            notes[i].written.turn == notes[i - 1].written.turn &&
            wend_detunes_clash(detune_of(song, &notes[i].written),
                               detune_of(song, &notes[i - 1].written))) {
            return true;
        }
    }
    return false;
}

static void summarize(const WendSong *song, const Pattern *pattern, PitchSummary *summary)
{
    summary->has_notes |= pattern->note_count > 0;
    summary->needs_mpe |= has_clashing_bends(song, pattern);
    for (uint32_t i = 0; i < pattern->note_count; i++) {
        const WrittenNote *written = &pattern->lists[0].notes[i].written;
        if (written->fixed) {
            continue;
        }
        const int32_t kind = written->pitch.key + MAX_SHARPS;
        Range *steps = &summary->steps[kind];
        steps->low = summary->has_steps[kind] ? fmin(steps->low, written->step) : written->step;
        steps->high = summary->has_steps[kind] ? fmax(steps->high, written->step) : written->step;
        summary->has_steps[kind] = true;
    }
}

// Without a range, a part lies mostly in the octave above its root.
static void summarize_tune(const WendSong *song, const Clip *clip, PitchSummary *summary)
{
    const TuneSpec *spec = clip->tune->specs;
    const bool has_range = spec->has_range && clip->part == TUNE_MELODY;
    summary->has_notes = true;
    summary->has_steps[MAX_SHARPS] = clip->part != TUNE_DRUMS;
    summary->steps[MAX_SHARPS] =
        has_range ? (Range){spec->lowest, spec->highest} : (Range){0, song->scale.length};
    summary->needs_mpe = clip->part == TUNE_CHORDS && song->scale.cents;
}

// Whether it is there to be played from a keyboard, or has a lone rest to be recorded over.
static bool is_for_keys(const WendSong *song, const Track *track, const Clip *clip)
{
    return track->thru != THRU_OFF || (song->takes_keys && !wend_track_cannot_record(track) &&
                                       clip->line_count == 1 && clip->lines[0]->slot_count == 1);
}

static void check_notes(const SongChecker *checker, const Track *track, const Clip *clip)
{
    const WendSong *song = checker->song;
    const bool moves = clip->follow != FOLLOW_NONE && !clip->voices_closely;
    const Range chords = moves ? checker->chords : (Range){0, 0};
    PitchSummary summary = clip->source == SOURCE_WALK ? checker->paths : (PitchSummary){0};
    for (int32_t i = 0; i < clip->line_count; i++) {
        summarize(song, clip->lines[i], &summary);
    }
    if (clip->tune) {
        summarize_tune(song, clip, &summary);
    }
    if (clip->follow == FOLLOW_TONES) {
        count_tones_as_steps(song, &summary);
    }
    if (summary.needs_mpe && !track->info.mpe) {
        wend_warn_at(checker->diagnostics, clip->where,
                     "%s has chords that are out of tune over MIDI unless the track has mpe: true",
                     clip->info.name);
    }
    if ((!summary.has_notes && !is_for_keys(song, track, clip) && clip->control_count == 0) ||
        (clip->rhythm && clip->rhythm->note_count == 0)) {
        wend_warn_at(checker->diagnostics, clip->where, "%s has only rests", clip->info.name);
    } else if (!fits_keys(song, &summary, clip->octave, chords, sequence_range(clip->octaves))) {
        wend_warn_at(checker->diagnostics, clip->where,
                     "%s may reach past keys 0..127, where steps move by octaves to fit",
                     clip->info.name);
    }
}

// Each note is sent after its track's program, so instruments clash only if a track has none.
static const char *channel_clash(const WendTrackInfo *a, const WendTrackInfo *b)
{
    if ((a->instrument == 0) != (b->instrument == 0)) {
        return "the one with no instrument takes the other's";
    }
    return a->pan != b->pan ? "their notes cannot differ in pan while they sound together" : NULL;
}

static void check_channel(const SongChecker *checker, const Track *track)
{
    const WendTrackInfo *info = &track->info;
    for (const Track *other = checker->song->tracks; other < track; other++) {
        const char *clash = channel_clash(info, &other->info);
        if (clash && info->has_notes && other->info.has_notes &&
            other->info.channel == info->channel &&
            strcmp(info->port ? info->port : "", other->info.port ? other->info.port : "") == 0) {
            wend_warn_at(checker->diagnostics, track->where,
                         "%s shares channel %d with %s, so over MIDI %s", info->name, info->channel,
                         other->info.name, clash);
            return;
        }
    }
}

static void check_paths(const SongChecker *checker)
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
        if (map->places[path->ends[0]].component != map->places[song->walker.start].component) {
            wend_warn_at(checker->diagnostics, path->where,
                         "%s, from %s to %s, cannot be reached from %s except by the at command",
                         map->path_names.names[i], map->place_names.names[path->ends[0]],
                         map->place_names.names[path->ends[1]],
                         map->place_names.names[song->walker.start]);
        }
    }
}

static bool is_kick(const Pattern *line)
{
    const int32_t key = line->note_count ? line->lists[0].notes->written.pitch.key : 0;
    return key == 35 || key == 36; // General MIDI's two bass drums
}

// Whether something of this length comes round in step with the beats, or with the bars.
static bool keeps_time(const WendSong *song, Tick length)
{
    return length % BEAT == 0 || length % song->bar == 0 || song->bar % length == 0;
}

static void check_kick(const SongChecker *checker, const Track *track, const Clip *clip)
{
    const WendSong *song = checker->song;
    const Pattern *kick = NULL;
    bool differ = false;
    for (int32_t i = 0; i < clip->line_count; i++) {
        kick = is_kick(clip->lines[i]) ? clip->lines[i] : kick;
        differ |= clip->lines[i]->slot_count != clip->lines[0]->slot_count;
    }
    if (!kick || !differ || clip->length.amount > 0 || track->info.cue) {
        return;
    }
    const Tick rate = wend_meter_ticks(song->meters, clip->rate);
    const Tick length = wend_clip_length(clip, song->meters);
    if (!keeps_time(song, kick->slot_count * rate)) {
        wend_warn_at(
            checker->diagnostics, clip->where,
            "the kick of %s loops after %u slots, unlike its other lines, so it will move off "
            "the beat; check its hits, or give the clip length: 1 bar",
            clip->info.name, kick->slot_count);
    } else if (track->clip_count > 1 && track->pick != PICK_MIX && !keeps_time(song, length)) {
        wend_warn_at(
            checker->diagnostics, clip->where,
            "%s ends with its longest line, after %lld slots, so the next clip's kick will be "
            "off the beat; give it length: 1 bar",
            clip->info.name, (long long)(length / rate));
    }
}

static void check_clips(const SongChecker *checker, const Track *track)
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
        if (clip->source == SOURCE_DRUMS) {
            check_kick(checker, track, clip);
        }
    }
}

WendStatus wend_song_check(const WendSong *song, WendDiagnostics *diagnostics)
{
    SongChecker checker = {song, diagnostics, .chords = root_range(song)};
    for (int32_t i = 0; i < song->map.path_names.count; i++) {
        summarize(song, song->map.paths[i].steps, &checker.paths);
    }
    if (!wend_check_conditions(song, diagnostics)) {
        return wend_report_no_memory(diagnostics);
    }
    for (const Track *track = song->tracks; track < song->tracks + song->track_names.count;
         track++) {
        check_clips(&checker, track);
        check_channel(&checker, track);
    }
    check_paths(&checker);
    return WEND_OK;
}
