#include "audio/song_mixer.h"

#include <string.h>

// The tracks that have asked for synth channels, a channel each time.
typedef struct SynthChannels {
    const WendTrackInfo *tracks[MAX_SYNTHS * SYNTH_CHANNELS];
    TrackSource *sources[MAX_SYNTHS * SYNTH_CHANNELS];
    int count;
} SynthChannels;

static bool add_sources(SongMixer *song_mixer, TrackSources *sources, const WendTrackInfo *track,
                        SynthChannels *channels)
{
    const int sides = track->crossfades ? 2 : 1;
    const int count = sides * (track->has_notes + track->has_audio);
    sources->items = ARENA_NEW(&song_mixer->arena, TrackSource, (size_t)count);
    for (int i = 0; sources->items && i < count; i++) {
        TrackSource *source = &sources->items[sources->count++];
        const bool for_audio = !track->has_notes || i >= sides;
        source->side = i % sides;
        wend_channel_strip_init(&source->strip, track, for_audio, song_mixer->sample_rate);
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

static WendStatus add_synths(SongMixer *song_mixer, const SynthChannels *channels, WendFont *font,
                             WendDiagnostics *diagnostics)
{
    for (int first = 0; first < channels->count; first += SYNTH_CHANNELS) {
        const int count = MIN(channels->count - first, SYNTH_CHANNELS);
        Synth *synth = NULL;
        const WendStatus status = wend_synth_new(channels->tracks + first, count, font,
                                                 song_mixer->sample_rate, &synth, diagnostics);
        if (status) {
            return status;
        }
        song_mixer->synths[song_mixer->synth_count++] = synth;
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
    SynthChannels channels = {0};
    for (int i = 0; i < song_mixer->track_count; i++) {
        const WendTrackInfo *track = song->tracks[i];
        TrackSources *sources = &song_mixer->tracks[i];
        sources->stem = config->stems
                            ? wend_name_index_find(config->stems, track->name, strlen(track->name))
                            : NOT_FOUND;
        if (!add_sources(song_mixer, sources, track, &channels)) {
            return wend_report_no_memory(diagnostics);
        }
    }
    WendStatus status = load_samples(song_mixer, song, config->queries, diagnostics);
    status = status ? status : add_synths(song_mixer, &channels, config->font, diagnostics);
    if (!status && config->offline && !cache_notes(&channels, config->queries)) {
        return wend_report_no_memory(diagnostics);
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
    wend_sample_set_free(&song_mixer->samples);
    wend_arena_free(&song_mixer->arena);
}

// The rest runs on the audio thread.

static void handle_control(TrackSource *source, const WendControl *control)
{
    const float share = (float)control->value / 127;
    if (control->kind == WEND_CONTROL_CC && control->number == CC_CUTOFF) {
        source->strip.setting.cutoff = control->is_default ? OPEN_FILTER.cutoff : share;
    } else if (control->kind == WEND_CONTROL_CC && control->number == CC_RESONANCE) {
        source->strip.setting.resonance = control->is_default ? OPEN_FILTER.resonance : share;
    } else if (control->kind == WEND_CONTROL_CC && control->number == CC_PAN) {
        const float offset = (float)(control->value - 64); // the left has one step more
        wend_channel_strip_pan(&source->strip, offset / (offset < 0 ? 64.0F : 63.0F));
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

static void handle_gain(TrackSource *source, const WendEvent *event, uint32_t sample_rate,
                        int64_t block)
{
    const WendGain *gain = &event->gain;
    if (gain->side == source->side) {
        const int64_t end = wend_blocks_in(event->seconds + gain->over, sample_rate);
        wend_channel_strip_fade(&source->strip, gain->volume * gain->fade,
                                gain->over > 0 ? MAX(end - block, 0) : 0);
    }
}

void wend_song_mixer_handle(SongMixer *song_mixer, const WendEvent *event, int64_t block)
{
    const TrackSources *sources = &song_mixer->tracks[event->track];
    for (int i = 0; i < sources->count; i++) {
        TrackSource *source = &sources->items[i];
        if (event->type == WEND_EVENT_GAIN) {
            handle_gain(source, event, song_mixer->sample_rate, block);
        } else if (event->type == WEND_EVENT_CONTROL) {
            handle_control(source, &event->control);
        } else if (source->synth) {
            handle_note(source, event);
        } else {
            handle_audio(sources, source, event, song_mixer->sample_rate, block);
        }
    }
}

void wend_song_mixer_synthesize(SongMixer *song_mixer)
{
    for (int i = 0; i < song_mixer->synth_count; i++) {
        wend_synth_render(song_mixer->synths[i]);
    }
}

static bool mix_source(TrackSource *source, int stem, const BeatClock *clock, int64_t index,
                       Bus *buses)
{
    Block own;
    Block *block = source->synth ? wend_synth_output(source->synth, source->channel) : NULL;
    const bool has_sound =
        source->synth ? block != NULL
                      : wend_sampler_render(source->sampler, clock, index * BLOCK_FRAMES, &own);
    block = block ? block : &own;
    if (wend_channel_strip_process(&source->strip, block, has_sound)) {
        wend_channel_strip_feed(&source->strip, block, &buses[0]);
        if (stem != NOT_FOUND) {
            wend_channel_strip_feed(&source->strip, block, &buses[1 + stem]);
        }
    }
    return source->strip.sounding;
}

bool wend_song_mixer_mix(SongMixer *song_mixer, const BeatClock *clock, int64_t block, Bus *buses)
{
    bool playing = false;
    for (int i = 0; i < song_mixer->track_count; i++) {
        const TrackSources *sources = &song_mixer->tracks[i];
        for (int k = 0; k < sources->count; k++) {
            playing |= mix_source(&sources->items[k], sources->stem, clock, block, buses);
        }
    }
    return playing;
}
