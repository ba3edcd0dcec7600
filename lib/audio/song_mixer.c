#include "audio/song_mixer.h"

// The tracks that have asked for synth channels, a channel each time.
typedef struct Channels {
    const WendTrackInfo *tracks[MAX_SYNTHS * SYNTH_CHANNELS];
    Source *sources[MAX_SYNTHS * SYNTH_CHANNELS];
    int count;
} Channels;

// Each of these structs starts with its public part.

static const Track *track_of(const WendTrackInfo *info)
{
    return (const Track *)info;
}

static const WendSong *song_of(const WendSongInfo *info)
{
    return (const WendSong *)info;
}

static const AudioFile *file_of(const WendTrackInfo *track, uint32_t clip)
{
    return track_of(track)->clips[clip].audio;
}

static bool add_sources(SongMixer *ensemble, TrackSources *member, const WendTrackInfo *track,
                        Channels *channels)
{
    const int sides = track->crossfades ? 2 : 1;
    const int count = sides * (track->has_notes + track->has_audio);
    member->sources = ARENA_NEW(&ensemble->arena, Source, (size_t)count);
    for (int i = 0; member->sources && i < count; i++) {
        Source *source = &member->sources[member->source_count++];
        const bool for_audio = !track->has_notes || i >= sides;
        source->side = i % sides;
        wend_strip_init(&source->strip, track, for_audio, ensemble->sample_rate);
        if (for_audio) {
            source->sampler = ARENA_NEW(&ensemble->arena, Sampler, 1);
            if (!source->sampler) {
                return false;
            }
            wend_sampler_init(source->sampler, ensemble->sample_rate);
        } else {
            channels->tracks[channels->count] = track;
            channels->sources[channels->count++] = source;
        }
    }
    return member->sources != NULL;
}

static WendStatus add_synths(SongMixer *ensemble, const Channels *channels, WendFont *font,
                             WendDiagnostics *diagnostics)
{
    for (int first = 0; first < channels->count; first += SYNTH_CHANNELS) {
        const int count = MIN(channels->count - first, SYNTH_CHANNELS);
        Synth *synth = NULL;
        const WendStatus status = wend_synth_new(channels->tracks + first, count, font,
                                                 ensemble->sample_rate, &synth, diagnostics);
        if (status) {
            return status;
        }
        ensemble->synths[ensemble->synth_count++] = synth;
        for (int channel = 0; channel < count; channel++) {
            channels->sources[first + channel]->synth = synth;
            channels->sources[first + channel]->channel = channel;
        }
    }
    return WEND_OK;
}

// The tempo that a clip is stretched to as it loads. One that was made for a section stays as it
// is, or it would be stretched there and back.
static Tempo resting_tempo(const WendSong *song, const AudioFile *file)
{
    for (uint32_t i = 0; i < song->info.section_count; i++) {
        if (song->sections[i].tempo && song->sections[i].tempo->from == file->tempo) {
            return file->tempo;
        }
    }
    return CLAMP(song->tempo, file->tempo / MAX_STRETCH, file->tempo * MAX_STRETCH);
}

static WendStatus take_tape(ClipSample *sample, const AudioFile *file, Tempo tempo, uint32_t rate,
                            SampleCache *shelf, WendDiagnostics *diagnostics)
{
    const WendStatus status =
        wend_sample_cache_take(shelf, file, tempo, rate, &sample->tape, diagnostics);
    if (!status) {
        sample->frames_per_beat = 60.0 * ONE_BPM * rate / tempo;
        sample->pickup = (double)file->pickup / BEAT;
        const double end = (double)(file->pickup + file->length) / BEAT * sample->frames_per_beat;
        sample->fits = fabs(end - (double)sample->tape->frames) < SAMPLE_FIT_SECONDS * rate;
    }
    return status;
}

static WendStatus take_tapes(SongMixer *ensemble, const WendSongInfo *song, int index,
                             SampleCache *shelf, WendDiagnostics *diagnostics)
{
    const WendTrackInfo *track = song->tracks[index];
    TrackSources *member = &ensemble->members[index];
    member->samples = ARENA_NEW(&ensemble->arena, ClipSample, track->clip_count);
    if (!member->samples) {
        return wend_report_no_memory(diagnostics);
    }
    member->sample_count = track->clip_count;
    WendStatus status = WEND_OK;
    for (uint32_t clip = 0; clip < track->clip_count && !status; clip++) {
        const AudioFile *file = file_of(track, clip);
        if (file) {
            status = take_tape(&member->samples[clip], file, resting_tempo(song_of(song), file),
                               ensemble->sample_rate, shelf, diagnostics);
        }
    }
    return status;
}

static WendStatus decode_tapes(const TrackSources *member, const WendTrackInfo *track,
                               SampleCache *shelf, WendDiagnostics *diagnostics)
{
    WendStatus status = WEND_OK;
    for (uint32_t clip = 0; clip < member->sample_count && !status; clip++) {
        Sample *tape = member->samples[clip].tape;
        status = tape ? wend_sample_cache_decode(shelf, tape, file_of(track, clip), diagnostics)
                      : WEND_OK;
    }
    return status;
}

WendStatus wend_song_mixer_init(SongMixer *ensemble, const WendSongInfo *song, WendFont *font,
                                uint32_t sample_rate, SampleCache *shelf,
                                WendDiagnostics *diagnostics)
{
    ensemble->sample_rate = sample_rate;
    ensemble->member_count = (int)song->track_count;
    Channels channels = {0};
    WendStatus status = WEND_OK;
    for (int i = 0; i < ensemble->member_count && !status; i++) {
        ensemble->members[i].stem = NO_STEM;
        if (!add_sources(ensemble, &ensemble->members[i], song->tracks[i], &channels)) {
            status = wend_report_no_memory(diagnostics);
        } else if (song->tracks[i]->has_audio) {
            status = take_tapes(ensemble, song, i, shelf, diagnostics);
        }
    }
    // Only now, so that a song past the limit is refused before the slow part.
    for (int i = 0; i < ensemble->member_count && !status; i++) {
        status = decode_tapes(&ensemble->members[i], song->tracks[i], shelf, diagnostics);
    }
    return status ? status : add_synths(ensemble, &channels, font, diagnostics);
}

// Whether a controller can change its voices. Those of the filter act after them.
static bool is_played_with(const Track *track)
{
    for (int32_t i = 0; i < track->controller_count; i++) {
        if (!wend_controller_is_filter(track->controllers[i])) {
            return true;
        }
    }
    return false;
}

bool wend_song_mixer_cache_notes(SongMixer *ensemble, const WendSongInfo *song)
{
    bool cached = true;
    for (uint32_t i = 0; i < song->track_count; i++) {
        const TrackSources *member = &ensemble->members[i];
        for (int k = 0; k < member->source_count && cached; k++) {
            const Source *source = &member->sources[k];
            cached = !source->synth || is_played_with(track_of(song->tracks[i])) ||
                     wend_synth_cache_notes(source->synth, source->channel);
        }
    }
    return cached;
}

void wend_song_mixer_clear(SongMixer *ensemble, SampleCache *shelf)
{
    for (int i = 0; i < ensemble->synth_count; i++) {
        wend_synth_free(ensemble->synths[i]);
    }
    for (int i = 0; i < ensemble->member_count; i++) {
        for (uint32_t clip = 0; clip < ensemble->members[i].sample_count; clip++) {
            wend_sample_cache_return(shelf, ensemble->members[i].samples[clip].tape);
        }
    }
    wend_arena_free(&ensemble->arena);
}

// The rest runs on the audio thread.

static void take_control(Source *source, const WendControl *control)
{
    const float share = (float)control->value / 127;
    if (control->kind == WEND_CONTROL_CC && control->number == CC_CUTOFF) {
        source->strip.tone.cutoff = share;
    } else if (control->kind == WEND_CONTROL_CC && control->number == CC_RESONANCE) {
        source->strip.tone.resonance = share;
    } else if (source->synth) {
        wend_synth_control(source->synth, source->channel, control);
    }
}

static void take_note(const Source *source, const WendEvent *event)
{
    if (event->type == WEND_EVENT_NOTE_OFF) { // a track has a key on only one of its sides
        wend_synth_note_off(source->synth, source->channel, event->note.key);
    } else if (event->type == WEND_EVENT_NOTE && event->note.side == source->side) {
        wend_synth_note_on(source->synth, source->channel, &event->note);
    }
}

static void take_pass(const TrackSources *member, const Source *source, const WendEvent *event,
                      uint32_t sample_rate, int64_t block)
{
    const int64_t first = block * BLOCK_FRAMES;
    const int64_t frame =
        CLAMP(llround(event->seconds * sample_rate), first, first + BLOCK_FRAMES - 1);
    if (event->type == WEND_EVENT_AUDIO_OFF) {
        wend_sampler_stop(source->sampler, &event->audio, frame);
    } else if (event->type == WEND_EVENT_AUDIO && event->audio.side == source->side) {
        wend_sampler_start(source->sampler, &member->samples[event->audio.clip], event, frame,
                           first);
    }
}

static void take_gain(Source *source, const WendEvent *event, uint32_t sample_rate, int64_t block)
{
    const WendGain *gain = &event->gain;
    if (gain->side == source->side) {
        const int64_t end = wend_blocks_in(event->seconds + gain->over, sample_rate);
        wend_strip_fade(&source->strip, gain->volume * gain->fade,
                        gain->over > 0 ? MAX(end - block, 0) : 0);
    }
}

void wend_song_mixer_handle(SongMixer *ensemble, const WendEvent *event, int64_t block)
{
    const TrackSources *member = &ensemble->members[event->track];
    for (int i = 0; i < member->source_count; i++) {
        Source *source = &member->sources[i];
        if (event->type == WEND_EVENT_GAIN) {
            take_gain(source, event, ensemble->sample_rate, block);
        } else if (event->type == WEND_EVENT_CONTROL) {
            take_control(source, &event->control);
        } else if (source->synth) {
            take_note(source, event);
        } else {
            take_pass(member, source, event, ensemble->sample_rate, block);
        }
    }
}

void wend_song_mixer_synthesize(SongMixer *ensemble)
{
    for (int i = 0; i < ensemble->synth_count; i++) {
        wend_synth_render(ensemble->synths[i]);
    }
}

static bool mix_source(Source *source, int stem, const BeatLine *line, int64_t index, Bus *buses)
{
    Block own;
    Block *block = source->synth ? wend_synth_output(source->synth, source->channel) : NULL;
    const bool has_sound =
        source->synth ? block != NULL
                      : wend_sampler_render(source->sampler, line, index * BLOCK_FRAMES, &own);
    block = block ? block : &own;
    if (wend_strip_process(&source->strip, block, has_sound)) {
        wend_strip_feed(&source->strip, block, &buses[0]);
        if (stem != NO_STEM) {
            wend_strip_feed(&source->strip, block, &buses[1 + stem]);
        }
    }
    return source->strip.sounding;
}

bool wend_song_mixer_mix(SongMixer *ensemble, const BeatLine *line, int64_t block, Bus *buses)
{
    bool playing = false;
    for (int i = 0; i < ensemble->member_count; i++) {
        const TrackSources *member = &ensemble->members[i];
        for (int k = 0; k < member->source_count; k++) {
            playing |= mix_source(&member->sources[k], member->stem, line, block, buses);
        }
    }
    return playing;
}
