#include "audio/song_mixer.h"

#include <string.h>

enum {
    FEWEST_SHARED_CHANNELS = 8,
};

// The tracks that have asked for synth channels, a channel each time.
typedef struct SynthChannels {
    const WendTrackInfo *tracks[MAX_SYNTHS * SYNTH_CHANNELS];
    TrackSource *sources[MAX_SYNTHS * SYNTH_CHANNELS];
    int count;
} SynthChannels;

static bool add_sources(SongMixer *song_mixer, TrackSources *sources, const WendTrackInfo *track,
                        double tempo, SynthChannels *channels)
{
    const int sides = track->crossfades ? 2 : 1;
    const int count = sides * (track->has_notes + track->has_audio);
    sources->items = ARENA_NEW(&song_mixer->arena, TrackSource, (size_t)count);
    for (int i = 0; sources->items && i < count; i++) {
        TrackSource *source = &sources->items[sources->count++];
        const bool for_audio = !track->has_notes || i >= sides;
        source->side = i % sides;
        wend_channel_strip_init(&source->strip, track, for_audio, song_mixer->sample_rate);
        if (track->echo.level > 0 &&
            !(source->strip.echo = wend_echo_new(&track->echo, tempo, song_mixer->sample_rate,
                                                 &song_mixer->arena))) {
            return false;
        }
        if (for_audio) {
            source->sampler = ARENA_NEW(&song_mixer->arena, Sampler, 1);
            if (!source->sampler) {
                return false;
            }
            wend_sampler_init(source->sampler, song_mixer->sample_rate);
        } else {
            channels->tracks[channels->count] = track;
            channels->sources[channels->count++] = source;
        }
    }
    if (track->has_audio) {
        sources->clips = ARENA_NEW(&song_mixer->arena, ClipSample, track->clip_count);
        sources->clip_count = sources->clips ? track->clip_count : 0;
    }
    return sources->items && (sources->clips || !track->has_audio);
}

static bool names_bus(const MixerConfig *config, const char *bus)
{
    bool found = false;
    for (int i = 0; i < config->bus_count; i++) {
        found |= config->buses[i].name && strcmp(config->buses[i].name, bus) == 0;
    }
    return found;
}

// Its first route is to `output`. Null if there is no memory.
static Submix *add_submix(SongMixer *song_mixer, const WendTrackInfo *track, int output,
                          int more_routes)
{
    Arena *arena = &song_mixer->arena;
    Submix *submix = ARENA_NEW(arena, Submix, 1);
    if (!submix) {
        return NULL;
    }
    song_mixer->submixes[song_mixer->submix_count++] = submix;
    submix->bus = wend_arena_string(arena, track->bus, strlen(track->bus));
    submix->plays_in_pause = track->plays_in_pause;
    submix->reverb = wend_reverb_new(song_mixer->sample_rate);
    submix->bus_trim = submix->all_trim = wend_smooth_gain(1, song_mixer->sample_rate);
    submix->routes = ARENA_NEW(arena, SubmixRoute, 1 + (size_t)more_routes);
    if (!submix->bus || !submix->reverb || !submix->routes) {
        return NULL;
    }
    submix->routes[submix->route_count++].output = output;
    return submix;
}

static Submix *submix_of_bus(SongMixer *song_mixer, const WendTrackInfo *track,
                             const MixerConfig *config)
{
    for (int i = 0; i < song_mixer->submix_count; i++) {
        Submix *submix = song_mixer->submixes[i];
        if (submix->routes->output == 0 && submix->plays_in_pause == track->plays_in_pause &&
            strcmp(submix->bus, track->bus) == 0) {
            return submix;
        }
    }
    Submix *submix = add_submix(song_mixer, track, 0, config->bus_count);
    for (int i = 0; submix && i < config->bus_count; i++) {
        const BusOutput *bus = &config->buses[i];
        if (bus->name ? strcmp(bus->name, track->bus) == 0 : !names_bus(config, track->bus)) {
            submix->routes[submix->route_count++] = (SubmixRoute){1 + i, bus->dry};
        }
    }
    return submix;
}

static bool route(SongMixer *song_mixer, TrackSources *sources, const WendTrackInfo *track,
                  const MixerConfig *config)
{
    const size_t length = strlen(track->name);
    const int stem =
        config->stems ? wend_name_index_find(config->stems, track->name, length) : NOT_FOUND;
    sources->name = wend_arena_string(&song_mixer->arena, track->name, length);
    sources->plays_in_pause = track->plays_in_pause;
    sources->submixes[0] = submix_of_bus(song_mixer, track, config);
    sources->submixes[1] =
        stem == NOT_FOUND ? NULL : add_submix(song_mixer, track, 1 + config->bus_count + stem, 0);
    return sources->name && sources->submixes[0] && (sources->submixes[1] || stem == NOT_FOUND);
}

// An export shares a large band between two synths, which two threads can render. It does so on any
// machine, so that the samples are the same on all.
static int channels_per_synth(const SynthChannels *channels, const MixerConfig *config)
{
    const int half = (channels->count + 1) / 2;
    if (!config->offline || channels->count < FEWEST_SHARED_CHANNELS || half >= SYNTH_CHANNELS) {
        return SYNTH_CHANNELS;
    }
    return half + (channels->tracks[half] == channels->tracks[half - 1]); // a track's two sides
}

static WendStatus add_synths(SongMixer *song_mixer, const SynthChannels *channels,
                             const MixerConfig *config, WendDiagnostics *diagnostics)
{
    const int most = channels_per_synth(channels, config);
    for (int first = 0; first < channels->count; first += most) {
        const int count = MIN(channels->count - first, most);
        Synth *synth = NULL;
        const WendStatus status = wend_synth_new(channels->tracks + first, count, config->font,
                                                 song_mixer->sample_rate, &synth, diagnostics);
        if (status) {
            return status;
        }
        song_mixer->synths[song_mixer->synth_count++] = synth;
        if (config->offline && !wend_synth_allow_ahead(synth)) {
            return wend_report_no_memory(diagnostics);
        }
        for (int channel = 0; channel < count; channel++) {
            channels->sources[first + channel]->synth = synth;
            channels->sources[first + channel]->channel = channel;
        }
    }
    return WEND_OK;
}

static ClipSample place_beats(const Sample *sample, const AudioFile *file, Tempo tempo)
{
    const double frames_per_beat = 60.0 * ONE_BPM * sample->rate / tempo;
    const double end = (double)(file->pickup + file->length) / BEAT * frames_per_beat;
    const double loop_start =
        (double)MAX(sample->region.wrap_to, 0) * sample->rate / sample->region.info.rate;
    return (ClipSample){
        .sample = sample,
        .frames_per_beat = frames_per_beat,
        .pickup = (double)file->pickup / BEAT,
        .loop_start = (double)file->loop_start / BEAT,
        .unsynced = file->unsynced,
        .wrap_to = file->loops_itself ? MIN(llround(loop_start), sample->frames - 1) : -1,
        .fits = !file->unsynced &&
                fabs(end - (double)sample->frames) < SAMPLE_FIT_SECONDS * sample->rate,
    };
}

static WendStatus add_stream(SongMixer *song_mixer, Sample *sample, int track, uint32_t clip,
                             WendDiagnostics *diagnostics)
{
    if (!song_mixer->streams) {
        song_mixer->streams =
            ARENA_NEW(&song_mixer->arena, StreamedClip, song_mixer->samples.count);
    }
    SampleStream **stream = &song_mixer->tracks[track].clips[clip].stream;
    const WendStatus status =
        song_mixer->streams ? wend_streamer_open(song_mixer->streamer, sample, stream, diagnostics)
                            : wend_report_no_memory(diagnostics);
    if (!status) {
        song_mixer->streams[song_mixer->stream_count++] = (StreamedClip){track, clip, *stream};
    }
    return status;
}

static WendStatus load_samples(SongMixer *song_mixer, const WendSongInfo *song,
                               const SongAudioQueries *queries, WendDiagnostics *diagnostics)
{
    WendStatus status = wend_sample_set_load(&song_mixer->samples, song, queries,
                                             song_mixer->sample_rate, NULL, diagnostics);
    Sample **sample = song_mixer->samples.samples;
    for (int i = 0; i < song_mixer->track_count; i++) {
        const TrackSources *sources = &song_mixer->tracks[i];
        for (uint32_t k = 0; k < sources->clip_count && !status; k++, sample++) {
            const AudioFile *file = queries->clip_file(song->tracks[i], k);
            if (file) {
                sources->clips[k] = place_beats(*sample, file, queries->stretch_tempo(song, file));
                status =
                    file->streamed ? add_stream(song_mixer, *sample, i, k, diagnostics) : WEND_OK;
            }
        }
    }
    return status;
}

// A recorded note cannot follow a controller, so tracks that move one are left to the synth.
static bool cache_notes(const SynthChannels *channels, const SongAudioQueries *queries)
{
    bool cached = true;
    for (int i = 0; i < channels->count && cached; i++) {
        cached = queries->has_synth_controllers(channels->tracks[i]) ||
                 wend_synth_cache_notes(channels->sources[i]->synth, channels->sources[i]->channel);
    }
    return cached;
}

WendStatus wend_song_mixer_init(SongMixer *song_mixer, const WendSongInfo *song,
                                const MixerConfig *config, Streamer *streamer,
                                WendDiagnostics *diagnostics)
{
    song_mixer->sample_rate = config->sample_rate;
    song_mixer->streamer = streamer;
    song_mixer->track_count = (int)song->track_count;
    song_mixer->pause.gain = wend_smooth_gain(1, config->sample_rate);
    SynthChannels channels[2] = {0}; // of tracks that pause, and of those that do not
    for (int i = 0; i < song_mixer->track_count; i++) {
        const WendTrackInfo *track = song->tracks[i];
        TrackSources *sources = &song_mixer->tracks[i];
        if (!route(song_mixer, sources, track, config) ||
            !add_sources(song_mixer, sources, track, song->tempo,
                         &channels[track->plays_in_pause])) {
            return wend_report_no_memory(diagnostics);
        }
    }
    WendStatus status = load_samples(song_mixer, song, config->queries, diagnostics);
    for (size_t i = 0; i < COUNT_OF(channels) && !status; i++) {
        song_mixer->pausing_synths = song_mixer->synth_count;
        status = add_synths(song_mixer, &channels[i], config, diagnostics);
        if (!status && config->offline && !cache_notes(&channels[i], config->queries)) {
            return wend_report_no_memory(diagnostics);
        }
    }
    return status;
}

void wend_song_mixer_clear(SongMixer *song_mixer)
{
    for (int i = 0; i < song_mixer->synth_count; i++) {
        wend_synth_free(song_mixer->synths[i]);
    }
    for (size_t i = 0; i < song_mixer->stream_count; i++) {
        wend_streamer_close(song_mixer->streamer, song_mixer->streams[i].stream);
    }
    for (int i = 0; i < song_mixer->submix_count; i++) {
        wend_reverb_free(song_mixer->submixes[i]->reverb);
    }
    wend_sample_set_free(&song_mixer->samples);
    wend_arena_free(&song_mixer->arena);
}

// The rest runs on the audio thread.

static void keep_for_later(TrackSource *source, const WendControl *control)
{
    WendControl *place = source->waiting;
    const WendControl *end = place + source->waiting_count;
    while (place < end && (place->kind != control->kind || place->number != control->number)) {
        place++;
    }
    if (place < source->waiting + MAX_WAITING_CONTROLS) {
        source->waiting_count += place == end;
        *place = *control;
    }
}

static void handle_control(TrackSource *source, const WendControl *control, bool frozen)
{
    const float share = (float)control->value / 127;
    if (control->kind == WEND_CONTROL_CC && control->number == CC_CUTOFF) {
        source->strip.setting.cutoff = control->is_default ? OPEN_FILTER.cutoff : share;
    } else if (control->kind == WEND_CONTROL_CC && control->number == CC_RESONANCE) {
        source->strip.setting.resonance = control->is_default ? OPEN_FILTER.resonance : share;
    } else if (control->kind == WEND_CONTROL_CC && control->number == CC_PAN) {
        const float offset = (float)(control->value - 64); // the left has one step more
        wend_channel_strip_pan(&source->strip, offset / (offset < 0 ? 64.0F : 63.0F));
    } else if (control->kind == WEND_CONTROL_CC && control->number == CC_REVERB) {
        ChannelStrip *strip = &source->strip;
        wend_smooth_gain_move(&strip->send, control->is_default ? strip->own_send : share, 0,
                              strip->sounding || strip->echoing);
    } else if (source->synth && frozen) {
        keep_for_later(source, control);
    } else if (source->synth) {
        wend_synth_control(source->synth, source->channel, control);
    }
}

static void handle_note(const TrackSource *source, const WendEvent *event)
{
    if (event->type == WEND_EVENT_NOTE_OFF) { // a track has a key on only one of its sides
        wend_synth_note_off(source->synth, source->channel, event->note.key);
    } else if (event->type == WEND_EVENT_NOTE && event->note.side == source->side) {
        wend_synth_note_on(source->synth, source->channel, &event->note);
    }
}

static void handle_audio(const TrackSources *sources, const TrackSource *source,
                         const WendEvent *event, uint32_t sample_rate, int64_t block)
{
    const int64_t first = block * BLOCK_FRAMES;
    const int64_t frame =
        CLAMP(llround(event->seconds * sample_rate), first, first + BLOCK_FRAMES - 1);
    if (event->type == WEND_EVENT_AUDIO_OFF) {
        wend_sampler_stop(source->sampler, &event->audio, frame);
    } else if (event->type == WEND_EVENT_AUDIO && event->audio.side == source->side) {
        wend_sampler_start(source->sampler, &sources->clips[event->audio.clip], event, frame,
                           first);
    }
}

// The blocks that a change takes, if it starts with `event` and `block` is the next to be mixed.
static int64_t blocks_over(const SongMixer *song_mixer, const WendEvent *event, double over,
                           int64_t block)
{
    const int64_t end = wend_blocks_in(event->seconds + over, song_mixer->sample_rate);
    return over > 0 ? MAX(end - block, 0) : 0;
}

static bool is_frozen(const SongMixer *song_mixer, bool plays_in_pause)
{
    return song_mixer->pause.frozen && !plays_in_pause;
}

void wend_song_mixer_handle(SongMixer *song_mixer, const WendEvent *event, int64_t block)
{
    const TrackSources *sources = &song_mixer->tracks[event->track];
    for (int i = 0; i < sources->count; i++) {
        TrackSource *source = &sources->items[i];
        const WendGain *gain = &event->gain;
        if (event->type == WEND_EVENT_GAIN && gain->side == source->side) {
            wend_smooth_gain_move(&source->strip.fader, gain->untrimmed * gain->fade,
                                  blocks_over(song_mixer, event, gain->over, block),
                                  source->strip.sounding);
        } else if (event->type == WEND_EVENT_CONTROL) {
            handle_control(source, &event->control, is_frozen(song_mixer, sources->plays_in_pause));
        } else if (source->synth) {
            handle_note(source, event);
        } else {
            handle_audio(sources, source, event, song_mixer->sample_rate, block);
        }
    }
}

void wend_song_mixer_trim(SongMixer *song_mixer, const WendEvent *event, int64_t block)
{
    const WendTrim *trim = &event->trim;
    const int64_t blocks = blocks_over(song_mixer, event, trim->over, block);
    for (int i = 0; i < song_mixer->submix_count; i++) {
        Submix *submix = song_mixer->submixes[i];
        if (trim->kind == WEND_TRIM_ALL) {
            wend_smooth_gain_move(&submix->all_trim, trim->level, blocks, submix->sounding);
        } else if (trim->kind == WEND_TRIM_BUS && strcmp(submix->bus, event->text) == 0) {
            wend_smooth_gain_move(&submix->bus_trim, trim->level, blocks, submix->sounding);
        }
    }
    for (int i = 0; i < song_mixer->track_count && trim->kind == WEND_TRIM_TRACK; i++) {
        const TrackSources *sources = &song_mixer->tracks[i];
        for (int k = 0; k < sources->count && strcmp(sources->name, event->text) == 0; k++) {
            ChannelStrip *strip = &sources->items[k].strip;
            wend_smooth_gain_move(&strip->trim, trim->level, blocks,
                                  strip->sounding || strip->echoing);
        }
    }
}

static void move_pause(SongMixer *song_mixer, bool on)
{
    bool sounding = false;
    for (int i = 0; i < song_mixer->submix_count; i++) {
        sounding |= song_mixer->submixes[i]->sounding && !song_mixer->submixes[i]->plays_in_pause;
    }
    song_mixer->pause.on = on;
    wend_smooth_gain_move(&song_mixer->pause.gain, !on, 0, sounding);
}

void wend_song_mixer_pause(SongMixer *song_mixer)
{
    move_pause(song_mixer, true);
}

static void thaw(TrackSource *source, int64_t frames, double beats)
{
    if (source->sampler) {
        wend_sampler_delay(source->sampler, frames, beats);
    }
    for (int i = 0; i < source->waiting_count; i++) {
        wend_synth_control(source->synth, source->channel, &source->waiting[i]);
    }
    source->waiting_count = 0;
}

void wend_song_mixer_resume(SongMixer *song_mixer, const BeatClock *clock, int64_t block,
                            bool synthesized)
{
    SongPause *pause = &song_mixer->pause;
    for (int i = 0; i < song_mixer->track_count; i++) {
        const TrackSources *sources = &song_mixer->tracks[i];
        for (int k = 0; k < sources->count && is_frozen(song_mixer, sources->plays_in_pause); k++) {
            thaw(&sources->items[k], (block - pause->block) * BLOCK_FRAMES,
                 wend_beat_at(clock, block * BLOCK_FRAMES) - pause->beat);
        }
    }
    for (int i = 0; i < song_mixer->pausing_synths && pause->frozen && synthesized; i++) {
        wend_synth_render(song_mixer->synths[i]);
    }
    pause->frozen = false;
    move_pause(song_mixer, false);
}

void wend_song_mixer_synthesize(SongMixer *song_mixer)
{
    for (int i = song_mixer->pause.frozen ? song_mixer->pausing_synths : 0;
         i < song_mixer->synth_count; i++) {
        wend_synth_render(song_mixer->synths[i]);
    }
}

static void mix_source(TrackSource *source, Submix *const *submixes, const BeatClock *clock,
                       int64_t index)
{
    Block own;
    Block *block = source->synth ? wend_synth_output(source->synth, source->channel) : NULL;
    const bool has_sound =
        source->synth ? block != NULL
                      : wend_sampler_render(source->sampler, clock, index * BLOCK_FRAMES, &own);
    wend_channel_strip_process(&source->strip, block ? block : &own, has_sound,
                               clock->beats_per_frame, submixes);
}

// Returns whether any of them is sounding.
static bool mix_sources(SongMixer *song_mixer, const BeatClock *clock, int64_t block)
{
    bool sounding = false;
    song_mixer->echoing = false;
    for (int i = 0; i < song_mixer->track_count; i++) {
        const TrackSources *sources = &song_mixer->tracks[i];
        for (TrackSource *source = sources->items; source < sources->items + sources->count;
             source++) {
            if (is_frozen(song_mixer, sources->plays_in_pause)) {
                wend_channel_strip_step_gains(&source->strip);
                continue;
            }
            mix_source(source, sources->submixes, clock, block);
            sounding |= source->strip.sounding;
            song_mixer->echoing |= source->strip.echoing;
        }
    }
    return sounding;
}

bool wend_song_mixer_mix(SongMixer *song_mixer, const BeatClock *clock, int64_t block,
                         MixOutput *outputs)
{
    SongPause *pause = &song_mixer->pause;
    bool playing = mix_sources(song_mixer, clock, block);
    wend_smooth_gain_step(&pause->gain);
    for (int i = 0; i < song_mixer->submix_count; i++) {
        Submix *submix = song_mixer->submixes[i];
        if (is_frozen(song_mixer, submix->plays_in_pause)) {
            wend_submix_step_trims(submix);
        } else {
            wend_submix_process(submix, submix->plays_in_pause ? NULL : &pause->gain, outputs);
            playing |= submix->sounding;
        }
    }
    if (pause->on && !pause->frozen && pause->gain.to == 0) {
        pause->frozen = true;
        pause->block = block + 1;
        pause->beat = wend_beat_at(clock, pause->block * BLOCK_FRAMES);
    }
    return playing;
}
