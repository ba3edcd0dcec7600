#include "midi/smf.h"

#include "base/decimal.h"
#include "base/diagnostics.h"
#include "midi/chunk.h"
#include "midi/encoder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    // A file has the resolution that sequencers are used to, until an event falls between its
    // ticks. Then it takes the engine's own, so that nothing is ever rounded.
    USUAL_DIVISION = 960,
    USUAL_STEP = WEND_TICKS_PER_BEAT / USUAL_DIVISION,
    MAX_BEAT_MICROSECONDS = 0xFFFFFF,
    CLOCKS_PER_WHOLE_NOTE = 96,
};

// The tempo, meter or key. Only its last value at a tick is written, and only if that is news.
typedef struct Setting {
    uint8_t type;
    uint8_t length;
    bool is_set;
    bool is_written;
    uint8_t value[4];
    uint8_t written[4];
} Setting;

typedef struct SmfWriter {
    Writer writer;
    FILE *out;
    int only_track;
    int64_t tick;        // of the last event
    bool fine;           // times are in the engine's ticks
    bool out_of_memory;  // at any point
    bool settings_moved; // at this tick
    Setting tempo;
    Setting meter;
    Setting key;
    MidiEncoder encoder;
    int chunk_count;
    Chunk chunks[]; // the conductor track comes first
} SmfWriter;

// The file's time for `tick`.
static int64_t place(SmfWriter *smf, int64_t tick)
{
    if (!smf->fine && tick % USUAL_STEP != 0) {
        smf->fine = true;
        for (int i = 0; i < smf->chunk_count; i++) {
            smf->out_of_memory |= !wend_chunk_stretch(&smf->chunks[i], USUAL_STEP);
        }
    }
    return smf->fine ? tick : tick / USUAL_STEP;
}

static void add_meta(SmfWriter *smf, Chunk *chunk, uint8_t type, const void *data, size_t length)
{
    const int64_t time = place(smf, smf->tick);
    smf->out_of_memory |= !wend_chunk_add_meta(chunk, time, type, data, length);
}

static Chunk *chunk_of(SmfWriter *smf, int track)
{
    return &smf->chunks[smf->only_track == ALL_TRACKS ? 1 + track : 1];
}

static void add_message(void *user, const MidiEvent *event)
{
    SmfWriter *smf = user;
    Chunk *chunk = chunk_of(smf, event->track);
    // Players take the tracks of a tick in turn, so this off would cut the note that follows it.
    const int64_t time = place(smf, event->urgent ? event->tick - 1 : event->tick);
    smf->out_of_memory |= !wend_chunk_add_message(chunk, time, event->message);
}

static void add_setting(SmfWriter *smf, Setting *setting)
{
    const bool same = memcmp(setting->value, setting->written, sizeof setting->value) == 0;
    if (setting->is_set && !(setting->is_written && same)) {
        add_meta(smf, &smf->chunks[0], setting->type, setting->value, setting->length);
        memcpy(setting->written, setting->value, sizeof setting->value);
        setting->is_written = true;
    }
}

static void add_settings(SmfWriter *smf)
{
    add_setting(smf, &smf->meter);
    add_setting(smf, &smf->key);
    add_setting(smf, &smf->tempo);
    smf->settings_moved = false;
}

static void set(SmfWriter *smf, Setting *setting, const uint8_t *value)
{
    memcpy(setting->value, value, setting->length);
    setting->is_set = true;
    smf->settings_moved = true;
}

static WendStatus set_tempo(SmfWriter *smf, double bpm, WendDiagnostics *diagnostics)
{
    const long long beat = llround(60e6 / bpm);
    if (beat > MAX_BEAT_MICROSECONDS) {
        return wend_report(diagnostics, WEND_ERROR_INPUT, NULL,
                           "a MIDI file cannot hold a tempo of %s: use 3.6 or more",
                           wend_decimal(bpm, 3).text);
    }
    set(smf, &smf->tempo, (uint8_t[]){(uint8_t)(beat >> 16), (uint8_t)(beat >> 8), (uint8_t)beat});
    return WEND_OK;
}

static void set_meter(SmfWriter *smf, const WendMeter *meter)
{
    // The metronome clicks on each count, but in 6/8, 9/8 and the like on each three.
    const bool compound = meter->unit >= 8 && meter->count > 3 && meter->count % 3 == 0;
    const int click = (compound ? 3 : 1) * CLOCKS_PER_WHOLE_NOTE / meter->unit;
    const uint8_t thirty_seconds_per_beat = 8;
    set(smf, &smf->meter,
        (uint8_t[]){(uint8_t)meter->count, (uint8_t)ilogb(meter->unit), (uint8_t)click,
                    thirty_seconds_per_beat});
}

static WendStatus handle(Writer *writer, const WendEvent *event, WendDiagnostics *diagnostics)
{
    SmfWriter *smf = (SmfWriter *)writer;
    if (smf->settings_moved && event->tick != smf->tick) {
        add_settings(smf);
    }
    smf->tick = event->tick;

    if (event->type == WEND_EVENT_TEMPO) {
        return set_tempo(smf, event->tempo.bpm, diagnostics);
    }
    if (event->type == WEND_EVENT_METER) {
        set_meter(smf, &event->meter);
    } else if (event->type == WEND_EVENT_SCALE) {
        set(smf, &smf->key, (uint8_t[]){(uint8_t)event->scale.sharps, event->scale.minor});
    } else if (smf->only_track == ALL_TRACKS || event->track == smf->only_track) {
        wend_midi_encoder_handle(&smf->encoder, event);
    }
    return smf->out_of_memory ? wend_report_no_memory(diagnostics) : WEND_OK;
}

static void write_number(FILE *out, uint32_t number, int bytes)
{
    while (bytes-- > 0) {
        fputc((int)(number >> (8 * bytes) & 0xFF), out);
    }
}

static void write_file(const SmfWriter *smf)
{
    fputs("MThd", smf->out);
    write_number(smf->out, 6, 4); // the length of the next three
    write_number(smf->out, 1, 2); // the type
    write_number(smf->out, (uint32_t)smf->chunk_count, 2);
    write_number(smf->out, smf->fine ? WEND_TICKS_PER_BEAT : USUAL_DIVISION, 2);
    for (int i = 0; i < smf->chunk_count; i++) {
        fputs("MTrk", smf->out);
        write_number(smf->out, (uint32_t)smf->chunks[i].length, 4);
        fwrite(smf->chunks[i].bytes, 1, smf->chunks[i].length, smf->out);
    }
}

static WendStatus finish(Writer *writer, WendDiagnostics *diagnostics)
{
    SmfWriter *smf = (SmfWriter *)writer;
    add_settings(smf);
    wend_midi_encoder_flush(&smf->encoder);
    // Every track lasts to the end, so that a loop keeps its closing rest in a sequencer.
    for (int i = 0; i < smf->chunk_count; i++) {
        add_meta(smf, &smf->chunks[i], META_END, "", 0);
        if (smf->chunks[i].length > INT32_MAX) {
            return wend_report(diagnostics, WEND_ERROR_INPUT, NULL,
                               "a track of a MIDI file may take up to 2 GB: render fewer bars");
        }
    }
    if (smf->out_of_memory) {
        return wend_report_no_memory(diagnostics);
    }
    write_file(smf);
    return WEND_OK;
}

static void destroy(Writer *writer)
{
    SmfWriter *smf = (SmfWriter *)writer;
    for (int i = 0; i < smf->chunk_count; i++) {
        wend_chunk_free(&smf->chunks[i]);
    }
    free(smf);
}

static void begin_tracks(SmfWriter *smf, const WendSongInfo *song)
{
    if (song->title[0] != '\0') {
        add_meta(smf, &smf->chunks[0], META_NAME, song->title, strlen(song->title));
    }
    for (int track = 0; track < (int)song->track_count; track++) {
        if (smf->only_track == ALL_TRACKS || track == smf->only_track) {
            const char *name = song->tracks[track]->name;
            add_meta(smf, chunk_of(smf, track), META_NAME, name, strlen(name));
            wend_midi_encoder_set_up(&smf->encoder, track);
        }
    }
}

Writer *wend_smf_writer_new(const WendSongInfo *song, int only_track, FILE *out)
{
    const size_t chunk_count = 1 + (only_track == ALL_TRACKS ? song->track_count : 1);
    SmfWriter *smf = calloc(1, sizeof *smf + chunk_count * sizeof(Chunk));
    if (!smf) {
        return NULL;
    }
    smf->writer = (Writer){.handle = handle, .finish = finish, .free = destroy};
    smf->out = out;
    smf->only_track = only_track;
    smf->chunk_count = (int)chunk_count;
    smf->tempo = (Setting){.type = META_TEMPO, .length = 3};
    smf->meter = (Setting){.type = META_METER, .length = 4};
    smf->key = (Setting){.type = META_KEY, .length = 2};
    wend_midi_encoder_init(&smf->encoder, song, add_message, smf);
    begin_tracks(smf, song);
    if (smf->out_of_memory) {
        destroy(&smf->writer);
        return NULL;
    }
    return &smf->writer;
}
