#include "platform/audio_codec.h"

#include "platform/loop_tags.h"

#include <mpg123.h>
#include <sndfile.h>
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include <errno.h>
#include <stdlib.h>

// A program that writes to a pipe cannot go back to fill in a length, so it writes a huge one.
#define PIPED_LENGTH 0x7F000000

enum {
    OPUS_RATE = 48000, // that its positions count in, whatever it is decoded at
    MPEG_PREROLL_FRAMES =
        16, // decoded before a seek, since a frame draws on the bits of earlier ones
};

static int64_t seek_bytes(AudioDecoder *decoder, int64_t offset, int origin)
{
    const int64_t from = origin == SEEK_SET   ? 0
                         : origin == SEEK_CUR ? decoder->offset
                                              : decoder->stream->stamp.size;
    if (offset < -from || offset > INT64_MAX - from) {
        return -1;
    }
    decoder->offset = from + offset;
    return decoder->offset;
}

static size_t read_bytes(AudioDecoder *decoder, void *buffer, size_t wanted)
{
    size_t done = 0;
    while (done < wanted && !decoder->error && decoder->offset < decoder->stream->stamp.size) {
        int64_t skipped = decoder->offset - decoder->buffered_start;
        if (skipped < 0 || skipped >= (int64_t)decoder->buffered_count) {
            skipped = 0;
            decoder->buffered_start = decoder->offset;
            decoder->buffered_count = sizeof decoder->buffered;
            decoder->error = decoder->stream->read(decoder->stream, decoder->offset,
                                                   decoder->buffered, &decoder->buffered_count);
        }
        const size_t there = decoder->buffered_count - (size_t)skipped;
        const size_t count = there < wanted - done ? there : wanted - done;
        if (count == 0) {
            break;
        }
        memcpy((char *)buffer + done, decoder->buffered + skipped, count);
        done += count;
        decoder->offset += (int64_t)count;
    }
    return done;
}

// Vorbis and Opus put the centre second and the low frequencies last.
static void use_vorbis_order(AudioDecoder *decoder)
{
    Speaker *speakers = decoder->speakers;
    const int count = decoder->channels;
    if (count < 3 || count == 4 || count > MAX_FILE_CHANNELS) {
        return;
    }
    speakers[0] = SPEAKER_LEFT;
    speakers[1] = SPEAKER_CENTRE;
    speakers[2] = SPEAKER_RIGHT;
    for (int i = 3; i < count; i++) {
        speakers[i] = i % 2 ? SPEAKER_SURROUND_LEFT : SPEAKER_SURROUND_RIGHT;
    }
    speakers[5] = count == 7 ? SPEAKER_SURROUND_CENTRE : speakers[5];
    speakers[count - 1] = count > 5 ? SPEAKER_LOW_FREQUENCY : speakers[count - 1];
}

// libsndfile

static sf_count_t sndfile_length(void *user)
{
    return ((const AudioDecoder *)user)->stream->stamp.size;
}

static sf_count_t sndfile_tell(void *user)
{
    return ((const AudioDecoder *)user)->offset;
}

static sf_count_t sndfile_seek_bytes(sf_count_t offset, int origin, void *user)
{
    return seek_bytes(user, offset, origin);
}

static sf_count_t sndfile_read_bytes(void *buffer, sf_count_t wanted, void *user)
{
    return (sf_count_t)read_bytes(user, buffer, wanted > 0 ? (size_t)wanted : 0);
}

static Speaker speaker_of(int sndfile_channel)
{
    switch (sndfile_channel) {
    case SF_CHANNEL_MAP_LEFT:
    case SF_CHANNEL_MAP_FRONT_LEFT:
    case SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER:
        return SPEAKER_LEFT;
    case SF_CHANNEL_MAP_RIGHT:
    case SF_CHANNEL_MAP_FRONT_RIGHT:
    case SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER:
        return SPEAKER_RIGHT;
    case SF_CHANNEL_MAP_CENTER:
    case SF_CHANNEL_MAP_FRONT_CENTER:
        return SPEAKER_CENTRE;
    case SF_CHANNEL_MAP_LFE:
        return SPEAKER_LOW_FREQUENCY;
    case SF_CHANNEL_MAP_REAR_LEFT:
    case SF_CHANNEL_MAP_SIDE_LEFT:
        return SPEAKER_SURROUND_LEFT;
    case SF_CHANNEL_MAP_REAR_RIGHT:
    case SF_CHANNEL_MAP_SIDE_RIGHT:
        return SPEAKER_SURROUND_RIGHT;
    case SF_CHANNEL_MAP_INVALID:
        return SPEAKER_DEFAULT;
    default:
        return SPEAKER_SURROUND_CENTRE;
    }
}

// Whether the 11 bits that begin an MPEG frame follow any ID3 tags.
static bool starts_as_mpeg(AudioDecoder *decoder)
{
    unsigned char start[ID3_HEADER] = {0};
    while (read_bytes(decoder, start, sizeof start) == sizeof start && wend_id3_length(start) > 0) {
        decoder->offset += wend_id3_length(start) - ID3_HEADER;
    }
    decoder->offset = 0;
    return start[0] == 0xFF && start[1] >= 0xE0;
}

static bool sndfile_open(AudioDecoder *decoder)
{
    if (starts_as_mpeg(decoder)) {
        return false; // libsndfile would let its own mpg123 print to standard error
    }
    SF_VIRTUAL_IO io = {.get_filelen = sndfile_length,
                        .seek = sndfile_seek_bytes,
                        .read = sndfile_read_bytes,
                        .tell = sndfile_tell};
    SF_INFO format = {0};
    SNDFILE *file = decoder->library = sf_open_virtual(&io, SFM_READ, &format, decoder);
    decoder->rate = format.samplerate;
    decoder->channels = format.channels;
    int map[MAX_FILE_CHANNELS];
    if ((format.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG) {
        use_vorbis_order(decoder);
    } else if (file && format.channels <= MAX_FILE_CHANNELS &&
               sf_command(file, SFC_GET_CHANNEL_MAP_INFO, map,
                          format.channels * (int)sizeof *map)) {
        for (int i = 0; i < format.channels; i++) {
            decoder->speakers[i] = speaker_of(map[i]);
        }
    }
    return file != NULL;
}

// libsndfile shortens such a file to what is there, and says so only in its log.
static bool sndfile_found_less(SNDFILE *file)
{
    static const char *const lengths[] = {"data : ", "SSND : ", "Data Size   : ", "riff : "};
    char log[8192] = "";
    sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        char *rest = strstr(log, lengths[i]);
        const long long stated = rest ? strtoll(rest + strlen(lengths[i]), &rest, 10) : 0;
        if (rest && strncmp(rest, " (should be ", 12) == 0) {
            return stated < PIPED_LENGTH && stated > strtoll(rest + 12, NULL, 10);
        }
    }
    return false;
}

static bool sndfile_describe(AudioDecoder *decoder, AudioInfo *info)
{
    SNDFILE *file = decoder->library;
    SF_INFO format = {0};
    sf_command(file, SFC_GET_CURRENT_SF_INFO, &format, sizeof format);
    const int container = format.format & SF_FORMAT_TYPEMASK;
    const int encoding = format.format & SF_FORMAT_SUBMASK;
    info->codec = container == SF_FORMAT_MPEG    ? CODEC_MPEG
                  : encoding == SF_FORMAT_VORBIS ? CODEC_VORBIS
                                                 : CODEC_SNDFILE;
    info->frames = format.frames == SF_COUNT_MAX ? UNKNOWN_FRAMES : format.frames;
    info->cut_short = sndfile_found_less(file);

    SF_INSTRUMENT instrument = {0};
    if (sf_command(file, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) &&
        instrument.loop_count > 0 && instrument.loops[0].mode != SF_LOOP_NONE) {
        info->loop_start = instrument.loops[0].start;
        info->loop_end = instrument.loops[0].end;
    }
    SF_LOOP_INFO acid = {0};
    if (sf_command(file, SFC_GET_LOOP_INFO, &acid, sizeof acid) && acid.loop_mode != SF_LOOP_NONE) {
        info->bpm = acid.bpm; // a one-shot's means nothing
    }
    if (container == SF_FORMAT_FLAC || container == SF_FORMAT_OGG) {
        LoopTags tags = {.rate = encoding == SF_FORMAT_OPUS ? OPUS_RATE : decoder->rate};
        const int error = wend_loop_tags_read(&tags, decoder->stream, container == SF_FORMAT_OGG);
        decoder->error = error ? error : decoder->error;
        wend_loop_tags_apply(&tags, decoder->rate, info);
    }
    return true;
}

static bool sndfile_seek(AudioDecoder *decoder, int64_t frame)
{
    return sf_seek(decoder->library, frame, SEEK_SET) == frame;
}

static int64_t sndfile_read(AudioDecoder *decoder, float *samples, int64_t count)
{
    const int64_t got = sf_readf_float(decoder->library, samples, count);
    return sf_error(decoder->library) == SF_ERR_NO_ERROR ? got : -1;
}

static void sndfile_close(AudioDecoder *decoder)
{
    if (decoder->library) {
        sf_close(decoder->library);
    }
}

// libvorbisfile

static size_t vorbis_read_bytes(void *buffer, size_t size, size_t count, void *user)
{
    errno = 0; // or it takes the end of the file for a failure
    return read_bytes(user, buffer, size * count) / size;
}

static int vorbis_seek_bytes(void *user, ogg_int64_t offset, int origin)
{
    return seek_bytes(user, offset, origin) < 0 ? -1 : 0;
}

static long vorbis_tell(void *user)
{
    return (long)((const AudioDecoder *)user)->offset;
}

static bool vorbis_open(AudioDecoder *decoder)
{
    const ov_callbacks io = {vorbis_read_bytes, vorbis_seek_bytes, NULL, vorbis_tell};
    OggVorbis_File *file = decoder->library = calloc(1, sizeof *file);
    if (!file || ov_open_callbacks(decoder, file, NULL, 0, io) != 0) {
        return false;
    }
    decoder->rate = (int32_t)ov_info(file, 0)->rate;
    decoder->channels = ov_info(file, 0)->channels;
    use_vorbis_order(decoder);
    return true;
}

static bool vorbis_seek(AudioDecoder *decoder, int64_t frame)
{
    return ov_pcm_seek(decoder->library, frame) == 0;
}

static int64_t vorbis_read(AudioDecoder *decoder, float *samples, int64_t count)
{
    float **planes = NULL;
    int link = 0;
    const long got = ov_read_float(decoder->library, &planes, (int)count, &link);
    const int channels = decoder->channels;
    if (got <= 0) {
        return got < 0 ? -1 : 0;
    }
    if (ov_info(decoder->library, link)->channels != channels ||
        ov_info(decoder->library, link)->rate != decoder->rate) {
        return -1;
    }
    for (int channel = 0; channel < channels; channel++) {
        for (long i = 0; i < got; i++) {
            samples[i * channels + channel] = planes[channel][i];
        }
    }
    return got;
}

static bool vorbis_describe(AudioDecoder *decoder, AudioInfo *info)
{
    OggVorbis_File *file = decoder->library;
    const bool ends_on_a_page = info->frames != UNKNOWN_FRAMES; // as libsndfile found
    info->frames = 0;
    // Joined files play as one, as far as they have one format.
    for (int link = 0; link < ov_streams(file) && ov_info(file, link)->rate == decoder->rate &&
                       ov_info(file, link)->channels == decoder->channels;
         link++) {
        info->frames += ov_pcm_total(file, link);
    }
    float **planes = NULL;
    int link = 0;
    const bool at_end = vorbis_seek(decoder, ov_pcm_total(file, -1) - 1);
    while (at_end && ov_read_float(file, &planes, 1, &link) > 0) {
    }
    info->cut_short = !file->os.e_o_s || info->frames < ov_pcm_total(file, -1);
    return at_end && (ends_on_a_page || file->os.e_o_s);
}

static void vorbis_close(AudioDecoder *decoder)
{
    ov_clear(decoder->library);
    free(decoder->library);
}

// libmpg123

static ssize_t mpeg_read_bytes(void *user, void *buffer, size_t count)
{
    return (ssize_t)read_bytes(user, buffer, count);
}

static off_t mpeg_seek_bytes(void *user, off_t offset, int origin)
{
    return (off_t)seek_bytes(user, offset, origin);
}

static bool mpeg_open(AudioDecoder *decoder)
{
    mpg123_handle *file = decoder->library = mpg123_new(NULL, NULL);
    const long flags = MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS;
    long rate = 0;
    int channels = 0;
    int encoding = 0;
    // A later frame in another format is converted to that of the first.
    const bool opened =
        file && !mpg123_param(file, MPG123_ADD_FLAGS, flags, 0) &&
        !mpg123_param(file, MPG123_PREFRAMES, MPEG_PREROLL_FRAMES, 0) &&
        !mpg123_replace_reader_handle(file, mpeg_read_bytes, mpeg_seek_bytes, NULL) &&
        !mpg123_open_handle(file, decoder) &&
        !mpg123_getformat(file, &rate, &channels, &encoding) && encoding == MPG123_ENC_FLOAT_32 &&
        !mpg123_format_none(file) && !mpg123_format(file, rate, channels, encoding);
    decoder->rate = (int32_t)rate;
    decoder->channels = channels;
    return opened;
}

static bool mpeg_describe(AudioDecoder *decoder, AudioInfo *info)
{
    mpg123_handle *file = decoder->library;
    long delay = -1; // which it knows only from the header that also has the length
    mpg123_getstate(file, MPG123_ENC_DELAY, &delay, NULL);
    const int64_t stated = delay >= 0 ? mpg123_length(file) : 0;
    if (mpg123_scan(file) != MPG123_OK) {
        return false;
    }
    info->frames = mpg123_length(file);
    mpg123_id3v2 *id3 = NULL;
    mpg123_id3(file, NULL, &id3);
    LoopTags tags = {.rate = decoder->rate};
    for (size_t i = 0; id3 && i < id3->extras; i++) {
        const mpg123_text *tag = &id3->extra[i];
        if (tag->description.fill > 0 && tag->text.fill > 0) {
            wend_loop_tags_add(&tags, tag->description.p, tag->text.p);
        }
    }
    wend_loop_tags_apply(&tags, decoder->rate, info);
    return (double)(stated - info->frames) < AUDIO_SLACK_SECONDS * decoder->rate;
}

static bool mpeg_seek(AudioDecoder *decoder, int64_t frame)
{
    return mpg123_seek(decoder->library, (off_t)frame, SEEK_SET) >= 0;
}

static int64_t mpeg_read(AudioDecoder *decoder, float *samples, int64_t count)
{
    const size_t frame_size = (size_t)decoder->channels * sizeof *samples;
    size_t done = 0;
    int status = MPG123_NEW_FORMAT;
    while (status == MPG123_NEW_FORMAT && done == 0) {
        status = mpg123_read(decoder->library, (void *)samples, (size_t)count * frame_size, &done);
    }
    // Whatever follows the last frame ends the file, as it ended the scan.
    return (int64_t)(done / frame_size);
}

static void mpeg_close(AudioDecoder *decoder)
{
    mpg123_delete(decoder->library);
}

const AudioCodec wend_audio_codecs[] = {
    [CODEC_SNDFILE] = {sndfile_open, sndfile_describe, sndfile_seek, sndfile_read, sndfile_close},
    [CODEC_VORBIS] = {vorbis_open, vorbis_describe, vorbis_seek, vorbis_read, vorbis_close},
    [CODEC_MPEG] = {mpeg_open, mpeg_describe, mpeg_seek, mpeg_read, mpeg_close},
};
