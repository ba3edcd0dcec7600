#include "song/song.h"

#include <stdatomic.h>
#include <string.h>

// These are kept outside the song, which no thread changes once it is loaded.
typedef struct CountedSong {
    WendSong song;
    atomic_int references;
    _Atomic(SongAttachment *) attachments;
} CountedSong;

WendSong *wend_song_new(Arena *arena)
{
    CountedSong *counted = ARENA_NEW(arena, CountedSong, 1);
    if (counted) {
        atomic_init(&counted->references, 1);
    }
    return (WendSong *)counted;
}

WendSong *wend_song_hold(WendSong *song)
{
    atomic_fetch_add(&((CountedSong *)song)->references, 1);
    return song;
}

void wend_song_attach(WendSong *song, SongAttachment *attachment)
{
    attachment->next = atomic_exchange(&((CountedSong *)song)->attachments, attachment);
}

void wend_song_release(WendSong *song)
{
    if (song && atomic_fetch_sub(&((CountedSong *)song)->references, 1) == 1) {
        SongAttachment *attachment = atomic_load(&((CountedSong *)song)->attachments);
        for (SongAttachment *next; attachment; attachment = next) {
            next = attachment->next;
            attachment->free(attachment);
        }
        wend_assets_release(song->info.assets);
        wend_arena_free(&song->arena);
    }
}

const WendSongInfo *wend_song_info(const WendSong *song)
{
    return &song->info;
}

Tick wend_song_ticks(const WendSong *song, Duration duration)
{
    return wend_duration_ticks(duration, song->bar, song->tempo);
}

int64_t wend_pass_slots(const Pattern *pattern, Direction direction)
{
    if (direction != DIRECTION_PINGPONG || pattern->cell_count < 2) {
        return pattern->slot_count;
    }
    // The way back leaves out the cells at both ends.
    const uint32_t *starts = pattern->cell_starts;
    return (int64_t)pattern->slot_count + starts[pattern->cell_count - 1] - starts[1];
}

Tick wend_clip_length(const Clip *clip, const Meter *meter)
{
    if (clip->audio) {
        return clip->audio->length;
    }
    if (clip->tune) {
        const TuneSpec *spec = &clip->tune->specs[meter->index];
        return wend_tune_length(spec) * MAX(spec->repeats, 1);
    }
    if (clip->phrase_rules) {
        return clip->phrase_rules[meter->index]->length * clip->phrase_rules[meter->index]->repeats;
    }
    if (clip->length.amount > 0) {
        return wend_meter_ticks(meter, clip->length);
    }
    int64_t slots = 0;
    for (int32_t i = 0; i < clip->line_count; i++) {
        slots = MAX(slots, wend_pass_slots(clip->lines[i], clip->direction));
    }
    return (clip->rhythm ? clip->rhythm->slot_count : slots) * wend_meter_ticks(meter, clip->rate);
}

int32_t wend_clip_energy(const Clip *clip, const double *values)
{
    const ParamFollower *param = &clip->energy_param;
    const double share = param->follows ? wend_follower_share(param, values) : clip->energy;
    return (int32_t)lround(FULL_ENERGY * share);
}

Tick wend_track_length(const Track *track, const Meter *meter)
{
    Tick longest = 0;
    for (int32_t i = 0; i < track->clip_count; i++) {
        const Tick length = wend_clip_length(&track->clips[i], meter);
        longest = MAX(longest, length);
    }
    return longest;
}

Tick wend_song_longest_clip(const WendSong *song)
{
    Tick longest = 0;
    for (const Track *track = song->tracks; track < song->tracks + song->first_cue; track++) {
        longest = MAX(longest, wend_track_length(track, song->meters));
    }
    return longest;
}

int32_t wend_lanes_find(const ChartLanes *lanes, const WrittenNote *written)
{
    if (lanes->wraps) {
        return (int32_t)wend_floor_mod(written->step - lanes->pitches[0].step, lanes->count);
    }
    int32_t lane = 0;
    while (lane < lanes->count && wend_written_compare(&lanes->pitches[lane], written) != 0) {
        lane++;
    }
    return lane;
}

bool wend_lanes_add(ChartLanes *lanes, const Pattern *pattern, bool sorted)
{
    for (uint32_t i = 0; i < pattern->note_count; i++) {
        const WrittenNote *written = &pattern->lists[0].notes[i].written;
        if (wend_lanes_find(lanes, written) < lanes->count) {
            continue;
        }
        if (lanes->count == WEND_MAX_LANES) {
            return false;
        }
        int32_t lane = lanes->count++;
        for (; sorted && lane > 0 && wend_written_compare(&lanes->pitches[lane - 1], written) > 0;
             lane--) {
            lanes->pitches[lane] = lanes->pitches[lane - 1];
        }
        lanes->pitches[lane] = *written;
    }
    return true;
}

double wend_follower_share(const ParamFollower *follower, const double *values)
{
    const double span = follower->high - follower->low;
    const double share = span > 0 ? (values[follower->value] - follower->low) / span : 1;
    const double rescaled = follower->from + (follower->to - follower->from) * share;
    return follower->rescales ? CLAMP(rescaled, 0, 1) : share;
}

int32_t wend_controller_value(WendControlKind kind, double share)
{
    const bool is_wide = kind == WEND_CONTROL_BEND || kind == WEND_CONTROL_NRPN;
    const int32_t value = (int32_t)lround(share * (is_wide ? 16383 : 127));
    return kind == WEND_CONTROL_BEND ? value - 8192 : value;
}

static int32_t match_name(const NameIndex *from, int32_t number, const NameIndex *to)
{
    return wend_name_index_find(to, from->names[number], strlen(from->names[number]));
}

int32_t wend_song_match_param(const WendSong *from, int32_t param, const WendSong *to,
                              double *value)
{
    const int32_t match = match_name(&from->param_names, param, &to->param_names);
    if (match == NOT_FOUND || to->params[match].info.kind != from->params[param].info.kind) {
        return NOT_FOUND;
    }
    const Param *found = &to->params[match];
    if (found->info.kind != WEND_PARAM_CHOICE) {
        *value = CLAMP(*value, found->info.low, found->info.high);
        return match;
    }
    *value = match_name(&from->params[param].choices, (int32_t)*value, &found->choices);
    return *value == NOT_FOUND ? NOT_FOUND : match;
}

int32_t wend_song_find_flag(const WendSong *song, const char *name)
{
    const int32_t param = wend_name_index_find(&song->param_names, name, strlen(name));
    return param != NOT_FOUND && song->params[param].info.kind == WEND_PARAM_FLAG ? param
                                                                                  : NOT_FOUND;
}

bool wend_song_has_flags_of(const WendSong *song, const Pattern *pattern)
{
    for (uint32_t i = 0; pattern->reads_flags && i < pattern->note_count; i++) {
        const char *flag = pattern->lists[0].notes[i].written.flag;
        if (flag && wend_song_find_flag(song, flag) == NOT_FOUND) {
            return false;
        }
    }
    return true;
}

int32_t wend_song_match_track(const WendSong *from, int32_t track, const WendSong *to)
{
    const int32_t match = match_name(&from->track_names, track, &to->track_names);
    return match != NOT_FOUND && to->tracks[match].info.cue == from->tracks[track].info.cue
               ? match
               : NOT_FOUND;
}

// A song and a track each start with their public description, which allows the casts below.

static const AudioFile *clip_file(const WendTrackInfo *track, uint32_t clip)
{
    return ((const Track *)track)->clips[clip].audio;
}

// A file that was made at a section's tempo stays as it is, or it would be stretched and then
// stretched back.
static Tempo stretch_tempo(const WendSongInfo *info, const AudioFile *file)
{
    const WendSong *song = (const WendSong *)info;
    if (file->streamed || file->unsynced) {
        return file->tempo;
    }
    for (uint32_t i = 0; i < info->section_count; i++) {
        if (song->sections[i].tempo && song->sections[i].tempo->from == file->tempo) {
            return file->tempo;
        }
    }
    return CLAMP(song->tempo, file->tempo / MAX_STRETCH, file->tempo * MAX_STRETCH);
}

static bool has_synth_controllers(const WendTrackInfo *info)
{
    const Track *track = (const Track *)info;
    for (int32_t i = 0; i < track->controller_count; i++) {
        if (!wend_controller_is_in_strip(track->controllers[i])) {
            return true;
        }
    }
    return track->thru != THRU_OFF;
}

const SongAudioQueries wend_song_audio_queries = {clip_file, stretch_tempo, has_synth_controllers};

const char *wend_track_cannot_record(const Track *track)
{
    if (track->info.cue || track->info.chart) {
        return track->info.cue ? "is a cue" : "is a chart";
    }
    for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
        if (clip->source == SOURCE_DRUMS || clip->source == SOURCE_WALK || clip->audio) {
            return "has drums, a walk or audio in place of steps";
        }
        if (clip->rhythm) {
            return "has a rhythm, which would move the notes";
        }
    }
    return track->has_drums ? "plays drums" : NULL;
}

const Clip *wend_track_match_clip(const Track *track, const Clip *clip)
{
    for (int32_t i = 0; clip && i < track->clip_count; i++) {
        if (strcmp(track->clips[i].info.name, clip->info.name) == 0) {
            return &track->clips[i];
        }
    }
    return NULL;
}

const Meter *wend_song_match_meter(const WendSong *song, const Meter *meter)
{
    for (int32_t i = 0; i < song->meter_count; i++) {
        if (song->meters[i].count == meter->count && song->meters[i].unit == meter->unit) {
            return &song->meters[i];
        }
    }
    return NULL;
}

static bool same_tuning(const WendScale *a, const WendScale *b)
{
    return !a || !a->cents ||
           (a->length == b->length && a->root_detune == b->root_detune &&
            memcmp(a->cents, b->cents, (size_t)a->length * sizeof *a->cents) == 0);
}

static bool same_recording(const AudioFile *a, const AudioFile *b)
{
    return !a || wend_same_stamp(&a->info.stamp, &b->info.stamp);
}

bool wend_song_equal(const WendSong *a, const WendSong *b)
{
    if (a == b) {
        return true;
    }
    // With equal fingerprints they have the same sections, tracks and clips.
    bool equal = a->fingerprint == b->fingerprint && a->info.seed == b->info.seed &&
                 strcmp(a->info.file, b->info.file) == 0 && same_tuning(&a->scale, &b->scale);
    for (uint32_t i = 0; equal && i < a->info.section_count; i++) {
        equal = same_tuning(a->sections[i].scale, b->sections[i].scale);
    }
    for (int32_t i = 0; equal && i < a->track_names.count; i++) {
        for (int32_t clip = 0; equal && clip < a->tracks[i].clip_count; clip++) {
            equal = same_recording(a->tracks[i].clips[clip].audio, b->tracks[i].clips[clip].audio);
        }
    }
    return equal;
}
