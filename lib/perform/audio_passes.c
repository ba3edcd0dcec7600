#include "perform/audio_passes.h"

#include <string.h>

enum {
    MAX_LOOKAHEAD_STEPS = 128,
};

static bool is_among(const AudioPass *pass, const AudioPass *passes, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        const AudioPass *other = &passes[i];
        if (other->clip == pass->clip && other->side == pass->side &&
            (other->start == pass->start || pass->clip->audio->loops_itself)) {
            return true;
        }
    }
    return false;
}

static Tick heard_end(const Grid *grid, const AudioPass *pass)
{
    const AudioFile *audio = pass->clip->audio;
    return audio->loops_itself ? NEVER : wend_grid_swing(grid, pass->start + audio->length);
}

AudioPass wend_audio_pass_at(const Grid *grid, const Clip *clip, Tick origin, int32_t side,
                             Tick now)
{
    if (clip->audio->loops_itself) {
        return (AudioPass){.clip = clip, .start = origin, .side = side};
    }
    const Tick length = clip->audio->length - clip->audio->loop_start;
    const int64_t begun = wend_grid_count(grid, origin + clip->audio->loop_start, length, now + 1);
    return (AudioPass){.clip = clip, .start = origin + length * (MAX(begun, 1) - 1), .side = side};
}

// A clip that loops itself goes by the song's seconds, unless it took over from another clip.
double wend_audio_pass_offset(const AudioPasses *passes, const AudioPass *pass, Tick now)
{
    const DeckContext *context = passes->context;
    const AudioFile *audio = pass->clip->audio;
    const Tick offset = now - wend_grid_swing(&context->grid, pass->start);
    if (!audio->unsynced) {
        return (double)offset / BEAT;
    }
    const Clock *clock = &context->clock;
    const Tempo tempo = wend_tempo_map_tempo(clock->map);
    const bool plays_in_pause = context->song->tracks[passes->track].info.plays_in_pause;
    const Micros elapsed = clock->song_micros + (plays_in_pause ? clock->in_pauses.micros : 0);
    const Micros played = audio->loops_itself && pass->start <= context->grid.origin
                              ? elapsed + wend_ticks_to_micros(now - clock->song_now, tempo)
                              : wend_ticks_to_micros(MAX(offset, 0), tempo);
    const AudioInfo *info = &audio->info;
    double seconds = (double)played / SECOND;
    if (audio->loops_itself && info->rate > 0) {
        const double start = audio->has_loop_points ? (double)info->loop_start / info->rate : 0;
        const double end =
            (double)(audio->has_loop_points ? info->loop_end : info->frames) / info->rate;
        seconds = seconds < end ? seconds : start + fmod(seconds - start, end - start);
    }
    return seconds / 60 * audio->tempo / ONE_BPM;
}

static Tick lookahead_due(const ClipPicker *lookahead, const Grid *grid, const Conductor *conductor,
                          Tick now)
{
    Tick due = wend_clip_picker_due(lookahead, grid, now);
    const Tick form[] = {conductor->coming.at, conductor->mix_ends};
    for (size_t i = 0; i < COUNT_OF(form); i++) {
        due = form[i] > now ? MIN(due, form[i]) : due;
    }
    if (lookahead->clip && lookahead->clip->audio) {
        const AudioPass pass = wend_audio_pass_at(grid, lookahead->clip, lookahead->origin, 0, now);
        const Tick end = heard_end(grid, &pass);
        due = MIN(due, end);
    }
    return due;
}

// Steps the lookahead to `at` as the picker will be stepped, if no param changes before then.
static void step_lookahead(ClipPicker *lookahead, Grid *grid, const Conductor *conductor, Tick at)
{
    double *values = conductor->values;
    FormChange change = {.section = at == conductor->coming.at, .mix = at == conductor->mix_ends};
    values[VALUE_BAR] = (double)wend_grid_bar_number(grid, at);
    if (change.section) {
        values[VALUE_PREVIOUS] = values[VALUE_SECTION];
        values[VALUE_SECTION] = conductor->coming.section;
        change.restart = conductor->song->sections[conductor->coming.section].restarts;
    }
    if (change.restart) {
        change.mix = conductor->song->mix.count > 0;
        grid->origin = wend_grid_bar_start(grid, at);
    }
    wend_clip_picker_step(lookahead, grid, values, change, at);
}

AudioPass wend_audio_pass_next_pickup(ClipPicker *lookahead, const Conductor *conductor,
                                      int32_t side, Tick now)
{
    Grid grid = *conductor->grid;
    double built_ins[BUILT_IN_COUNT];
    memcpy(built_ins, conductor->values, sizeof built_ins);
    Tick at = now;
    // One bar more is enough, as this is called again at each bar line.
    const Tick horizon = now + lookahead->track->longest_pickup + grid.bar;
    AudioPass found = {0};
    for (int step = 0; !found.clip && step < MAX_LOOKAHEAD_STEPS &&
                       (at = lookahead_due(lookahead, &grid, conductor, at)) <= horizon;
         step++) {
        step_lookahead(lookahead, &grid, conductor, at);
        if (wend_clip_picker_is_heard(lookahead) && wend_clip_pickup(lookahead->clip) > 0) {
            const AudioPass pass =
                wend_audio_pass_at(&grid, lookahead->clip, lookahead->origin, side, at);
            found = wend_grid_swing(&grid, pass.start) == at ? pass : found;
        }
    }
    memcpy(conductor->values, built_ins, sizeof built_ins);
    return found;
}

static void end_pass(const AudioPasses *passes, const AudioPass *pass, Tick now)
{
    const DeckContext *context = passes->context;
    WendEvent event = wend_context_event(context, WEND_EVENT_AUDIO_OFF, passes->track);
    event.text = pass->clip->info.name;
    event.audio = (WendAudio){
        .id = pass->id,
        .clip = (int32_t)(pass->clip - context->song->tracks[passes->track].clips),
        .side = pass->side,
        .ring_out = now >= heard_end(&context->grid, pass),
    };
    wend_context_emit(context, &event);
}

static void start_pass(AudioPasses *passes, AudioPass pass, Tick now)
{
    const DeckContext *context = passes->context;
    const double offset = wend_audio_pass_offset(passes, &pass, now);
    pass.id = wend_context_new_id(context);
    passes->sounding[passes->count++] = pass;
    WendEvent event = wend_context_event(context, WEND_EVENT_AUDIO, passes->track);
    event.text = pass.clip->info.name;
    event.audio = (WendAudio){
        .id = pass.id,
        .clip = (int32_t)(pass.clip - context->song->tracks[passes->track].clips),
        .side = pass.side,
        .offset = offset,
        .beats = (double)pass.clip->audio->length / BEAT - offset,
    };
    wend_context_emit(context, &event);
}

void wend_audio_passes_match(AudioPasses *passes, const AudioPass *wanted, int32_t count, Tick now)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < passes->count; i++) {
        if (is_among(&passes->sounding[i], wanted, count)) {
            passes->sounding[kept++] = passes->sounding[i];
        } else {
            end_pass(passes, &passes->sounding[i], now);
        }
    }
    passes->count = kept;
    passes->due = NEVER;
    for (int32_t i = 0; i < count; i++) {
        const Tick end = heard_end(&passes->context->grid, &wanted[i]);
        passes->due = MIN(passes->due, end);
        if (!is_among(&wanted[i], passes->sounding, passes->count)) {
            start_pass(passes, wanted[i], now);
        }
    }
}
