#include "load/audio.h"

#include "base/assets.h"
#include "load/file.h"

#define SHORTEST_SHARE 0.75    // of its bars that a loop must fill
#define TOLERANCE_SECONDS 0.06 // by which a file may miss its bars, as with MP3 padding

enum {
    MAX_BARS = 4096,
    SNAP_TICKS = 2, // about what rounding a loop point to a frame can move it by
};

// In a build that cannot read the file, the song still loads, for MIDI or a game's own sampler.
static void measure_file(Loader *loader, Text name, AudioFile *audio)
{
    Parser *parser = loader->parser;
    if (!WEND_HAVE_AUDIO || parser->status) {
        return;
    }
    InputStream stream;
    const int error = wend_assets_open(audio->assets, audio->path, false, &stream);
    const char *problem =
        error ? wend_stream_error_text(error) : wend_audio_measure(&stream, &audio->info);
    wend_stream_close(&stream);
    if (problem) {
        wend_fail(parser, name, "cannot play '%.*s': %s", SHOWN(name), problem);
    } else if (audio->info.cut_short) {
        wend_warn(parser, name,
                  "'%.*s' is damaged or cut short, and ends after %.2f seconds; export or copy it "
                  "again",
                  SHOWN(name), (double)audio->info.frames / audio->info.rate);
    }
}

static double ticks_in(const AudioFile *audio, int64_t frames)
{
    return frames ? (double)frames / audio->info.rate / 60 * audio->tempo / ONE_BPM * BEAT : 0;
}

static Tempo stated_tempo(Loader *loader, Text name, const AudioInfo *info)
{
    const Tempo opening = loader->written_tempo;
    const double ratio = info->bpm * ONE_BPM / opening;
    if (ratio <= MAX_STRETCH && ratio * MAX_STRETCH >= 1) {
        return (Tempo)lround(info->bpm * ONE_BPM);
    }
    if (info->bpm != 0) {
        wend_warn(
            loader->parser, name,
            "'%.*s' says that it is at %g bpm, which is not within %d times the song's tempo, "
            "so it plays as it is; give its bpm",
            SHOWN(name), info->bpm, MAX_STRETCH);
    }
    return opening;
}

static Tempo load_tempo(Loader *loader, Field bpm)
{
    const Tempo opening = loader->written_tempo;
    if (!bpm.value) {
        return opening;
    }
    const Text text = wend_field_text(loader, bpm);
    const Tempo tempo = wend_parse_tempo(loader->parser, text);
    if (tempo > MAX_STRETCH * opening || MAX_STRETCH * tempo < opening) {
        wend_fail(loader->parser, text, "bpm must be within %d times the song's tempo of %g",
                  MAX_STRETCH, (double)opening / ONE_BPM);
    }
    return tempo;
}

// A number of bars, or a duration. Seconds are the file's own.
static Tick load_length(Loader *loader, Field bars, Tempo tempo)
{
    Parser *parser = loader->parser;
    const Text text = wend_field_text(loader, bars);
    Text rest = text;
    double count = 0;
    const Duration length =
        wend_text_take_number(&rest, &count) && wend_text_empty(rest)
            ? (Duration){IN_BARS, wend_parse_number(parser, text, "bars", 0, MAX_BARS)}
            : wend_parse_duration(parser, text, "bars, if it is not a number,");
    const Tick ticks = wend_duration_ticks(length, loader->song->bar, tempo);
    if (ticks < BEAT / 4) {
        wend_fail(parser, text, "an audio clip lasts at least 1/16, not '%.*s'", SHOWN(text));
    }
    return ticks;
}

static double tolerance_ticks(const AudioFile *audio)
{
    return TOLERANCE_SECONDS / 60 * audio->tempo / ONE_BPM * BEAT;
}

// `body` is what the file has after its pickup.
static Tick infer_length(Loader *loader, Text name, const AudioFile *audio, double body)
{
    const double bar = (double)loader->song->bar;
    const double bars = fmax(1, floor((body + tolerance_ticks(audio)) / bar));
    if (fabs(body - bars * bar) > tolerance_ticks(audio)) {
        wend_warn(loader->parser, name,
                  "'%.*s' lasts %.2f bars at %g bpm, and will loop after %g; give its bars, and "
                  "its bpm if it was made at another tempo",
                  SHOWN(name), body / bar, (double)audio->tempo / ONE_BPM, bars);
    }
    return (Tick)(bars * bar);
}

static void check_length(Loader *loader, Field bars, Text name, const AudioFile *audio, double body)
{
    const Text where = wend_field_text(loader, bars);
    const double bar = (double)loader->song->bar;
    const double length = (double)audio->length;
    const double bpm = (double)audio->tempo / ONE_BPM;
    if (body < SHORTEST_SHARE * length) {
        wend_fail(loader->parser, where,
                  "'%.*s' lasts %.2f bars at %g bpm, much shorter than its %g; correct bars, or "
                  "give the bpm that it was made at",
                  SHOWN(name), body / bar, bpm, length / bar);
    } else if (body < length - tolerance_ticks(audio)) {
        wend_warn(loader->parser, where,
                  "'%.*s' lasts %.2f of its %g bars at %g bpm, which leaves a gap; it would fill "
                  "them with bpm: %.5g",
                  SHOWN(name), body / bar, length / bar, bpm, bpm * length / body);
    }
}

// A loop point that was meant to be on a sixteenth is put there, so that the loop does not drift.
static Tick snap(double ticks)
{
    const Tick sixteenth = BEAT / 4;
    const Tick nearest = llround(ticks / (double)sixteenth) * sixteenth;
    return fabs(ticks - (double)nearest) <= SNAP_TICKS ? nearest : llround(ticks);
}

static void use_loop_points(Loader *loader, Text name, AudioFile *audio)
{
    AudioInfo *info = &audio->info;
    const double tolerance = TOLERANCE_SECONDS * info->rate;
    const bool fits = (double)(info->loop_end - info->frames) < tolerance;
    info->loop_end = MIN(info->loop_end, info->frames);
    const Tick loop = snap(ticks_in(audio, info->loop_end - info->loop_start));
    if (!fits || loop < BEAT / 4) {
        wend_warn(loader->parser, name,
                  "the loop points of '%.*s' are %s, so all of it loops; correct them, or give its "
                  "bars",
                  SHOWN(name),
                  fits && info->loop_end > info->loop_start ? "less than 1/16 apart"
                                                            : "not within it");
        return;
    }
    audio->has_loop_points = true;
    audio->loop_start = snap(ticks_in(audio, info->loop_start));
    audio->length = audio->loop_start + loop;
    if (!audio->unsynced && loop % BEAT != 0 && loop % loader->song->bar != 0) {
        wend_warn(loader->parser, name,
                  "the loop in '%.*s' lasts %.3f beats at %g bpm, so it drifts from the beat; give "
                  "the song its tempo, or the clip `bpm: none`",
                  SHOWN(name), (double)loop / BEAT, (double)audio->tempo / ONE_BPM);
    }
}

static void fit_length(Loader *loader, ClipFields fields, bool one_shot, AudioFile *audio)
{
    Parser *parser = loader->parser;
    const Text name = wend_field_text(loader, wend_clip_field(fields, KEY_AUDIO));
    const Field bars = wend_clip_field(fields, KEY_AUDIO_BARS);
    const Field pickup = wend_clip_field(fields, KEY_PICKUP);
    const double body = ticks_in(audio, audio->info.frames) - (double)audio->pickup;
    if (audio->info.frames == 0 && audio->loops_itself) {
        audio->length = MAX_BARS * loader->song->bar;
        wend_warn(parser, name,
                  "this build cannot read audio files, so events take this one to last %d bars",
                  MAX_BARS);
    } else if (audio->info.frames == 0) {
        if (!bars.value) {
            wend_fail(parser, name, "this build cannot read audio files, so give this one's bars");
        }
    } else if (body <= 0) {
        wend_fail(parser, wend_field_text(loader, pickup), "the pickup is as long as all of '%.*s'",
                  SHOWN(name));
    } else if (!bars.value) {
        audio->length = one_shot || audio->unsynced ? (Tick)ceil(body)
                                                    : infer_length(loader, name, audio, body);
    } else if (!one_shot) {
        check_length(loader, bars, name, audio, body);
    }
    if (!one_shot && pickup.value && audio->pickup > audio->length) {
        wend_fail(parser, wend_field_text(loader, pickup),
                  "a loop's pickup cannot be longer than its bars");
    }
}

static const char *gap_warning(Parser *parser, Text name, const char *reason)
{
    char text[400];
    snprintf(text, sizeof text, "the stream '%.*s' has a gap: %s", SHOWN(name), reason);
    return wend_parser_string(parser, (Text){text, strchr(text, '\0'), NULL});
}

// The audio thread cannot write its warnings, so they are written now.
static void make_stream(Loader *loader, Text name, AudioFile *audio)
{
    const WendSong *song = loader->song;
    audio->streamed = true;
    audio->late_warning = gap_warning(loader->parser, name, "it was not read in time");
    audio->unreadable_warning =
        gap_warning(loader->parser, name, "a part of it is damaged or cannot be read");
    bool has_its_tempo = audio->unsynced || audio->tempo == song->tempo;
    for (uint32_t i = 0; i < song->info.section_count; i++) {
        has_its_tempo |= song->sections[i].tempo && song->sections[i].tempo->from == audio->tempo;
    }
    if (!has_its_tempo) {
        wend_warn(loader->parser, name,
                  "'%.*s' is at %g bpm and the song at %g, and a stream keeps up by skipping or "
                  "repeating short pieces, which blurs drums; leave out `stream`, or give "
                  "`bpm: none`",
                  SHOWN(name), (double)audio->tempo / ONE_BPM, (double)song->tempo / ONE_BPM);
    }
}

const AudioFile *wend_load_audio(Loader *loader, ClipFields fields, bool one_shot)
{
    Parser *parser = loader->parser;
    const Text name = wend_field_text(loader, wend_clip_field(fields, KEY_AUDIO));
    const Field bars = wend_clip_field(fields, KEY_AUDIO_BARS);
    const Field pickup = wend_clip_field(fields, KEY_PICKUP);
    const Field bpm = wend_clip_field(fields, KEY_BPM);
    AudioFile *audio = PARSER_NEW(parser, AudioFile, 1);
    if (!audio) {
        return NULL;
    }
    audio->assets = loader->song->info.assets;
    audio->path = wend_parse_file_name(parser, name, loader->song);
    audio->where = wend_text_location(name);
    measure_file(loader, name, audio);
    if (parser->status) {
        return NULL;
    }
    audio->unsynced = bpm.value && wend_text_is(wend_field_text(loader, bpm), "none");
    audio->loops_itself = audio->unsynced && !one_shot;
    if (audio->loops_itself && (bars.value || pickup.value)) {
        wend_fail(parser, wend_field_text(loader, bars.value ? bars : pickup),
                  "with `bpm: none` a loop has its own length, and no bars or pickup");
    }
    const bool file_decides = !bars.value && !pickup.value && (!bpm.value || audio->unsynced);
    audio->tempo = audio->unsynced ? loader->written_tempo
                   : file_decides  ? stated_tempo(loader, name, &audio->info)
                                   : load_tempo(loader, bpm);
    audio->pickup =
        wend_duration_ticks(wend_field_duration(loader, pickup), loader->song->bar, audio->tempo);
    audio->length = bars.value ? load_length(loader, bars, audio->tempo) : 0;
    if (file_decides && !one_shot && audio->info.loop_end > 0) {
        use_loop_points(loader, name, audio);
    }
    if (!audio->has_loop_points && !parser->status) {
        fit_length(loader, fields, one_shot, audio);
    }
    if (wend_field_flag(loader, wend_clip_field(fields, KEY_STREAM))) {
        make_stream(loader, name, audio);
    }
    return parser->status ? NULL : audio;
}
