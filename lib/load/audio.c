#include "load/audio.h"

#include "base/assets.h"
#include "base/random.h"
#include "load/file.h"
#include "platform/audio_input.h"

#define SHORTEST_SHARE 0.75    // of its bars that a loop must fill
#define TOLERANCE_SECONDS 0.06 // by which a file may miss its bars, as with MP3 padding

enum {
    MAX_BARS = 4096,
};

// The length of the file in ticks at its own tempo, or 0 if this build cannot tell.
// It also notes the file's version.
static double measure_file(Parser *parser, Text name, AudioFile *audio)
{
    if (!WEND_HAVE_AUDIO) {
        return 0; // the song still loads, for MIDI or a game's own sampler
    }
    AudioInput input;
    InputStream stream;
    const int error = wend_assets_open(audio->assets, audio->path, false, &stream);
    const char *problem = wend_audio_open(&input, stream, error);
    const double seconds = !problem ? (double)input.frames / input.rate : 0;
    audio->version =
        wend_hash((uint64_t)input.stream.stamp.size, (uint64_t)input.stream.stamp.changed);
    wend_audio_close(&input);
    if (problem) {
        wend_fail(parser, name, "cannot play '%.*s': %s", SHOWN(name), problem);
    }
    return seconds / 60 * audio->tempo / ONE_BPM * BEAT;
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

const AudioFile *wend_load_audio(Loader *loader, ClipFields fields, bool one_shot)
{
    Parser *parser = loader->parser;
    const Text name = wend_field_text(loader, wend_clip_field(fields, KEY_AUDIO));
    const Field bars = wend_clip_field(fields, KEY_AUDIO_BARS);
    const Field pickup = wend_clip_field(fields, KEY_PICKUP);
    AudioFile *audio = PARSER_NEW(parser, AudioFile, 1);
    if (!audio) {
        return NULL;
    }
    audio->assets = loader->song->info.assets;
    audio->path = wend_parse_file_name(parser, name, loader->song);
    audio->where = wend_text_location(name);
    audio->tempo = load_tempo(loader, wend_clip_field(fields, KEY_BPM));
    audio->pickup =
        wend_duration_ticks(wend_field_duration(loader, pickup), loader->song->bar, audio->tempo);
    audio->length = bars.value ? load_length(loader, bars, audio->tempo) : 0;
    const double ticks = parser->status ? 0 : measure_file(parser, name, audio);
    const double body = ticks - (double)audio->pickup;
    if (ticks == 0) {
        if (!bars.value) {
            wend_fail(parser, name, "this build cannot read audio files, so give this one's bars");
        }
    } else if (body <= 0) {
        wend_fail(parser, wend_field_text(loader, pickup), "the pickup is as long as all of '%.*s'",
                  SHOWN(name));
    } else if (!bars.value) {
        audio->length = one_shot ? (Tick)ceil(body) : infer_length(loader, name, audio, body);
    } else if (!one_shot) {
        check_length(loader, bars, name, audio, body);
    }
    if (!one_shot && pickup.value && audio->pickup > audio->length) {
        wend_fail(parser, wend_field_text(loader, pickup),
                  "a loop's pickup cannot be longer than its bars");
    }
    return parser->status ? NULL : audio;
}
