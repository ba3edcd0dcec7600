#include "midi/smf.h"

#include "base/arena.h"
#include "base/decimal.h"
#include "base/diagnostics.h"
#include "base/macros.h"
#include "midi/encoder.h"
#include "midi/smf_track.h"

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
    MAX_FILE_TRACKS = 4096,
    MAX_EVENTS = 40000000, // the file is put together in memory
};

// The tempo, meter or key. Only its last value at a tick is written, and only if it changed.
typedef struct ConductorValue {
    uint8_t type;
    uint8_t length;
    bool is_set;
    bool is_written;
    uint8_t value[4];
    uint8_t written[4];
} ConductorValue;

// A track of the file. The tracks of loaded songs share one if they have its name and channel.
typedef struct FileTrack {
    const char *name;
    int32_t channel;
    bool has_audio;
    bool is_written; // false for one with nothing but audio
    SmfTrack chunk;
} FileTrack;

typedef struct SmfWriter {
    EventWriter writer;
    FILE *out;
    const char *only_track; // its name, or null for all
    bool too_many_tracks;
    int32_t event_count;
    int32_t chord_count;
    int64_t tick;          // of the last event
    bool fine;             // times are in the engine's ticks
    bool out_of_memory;    // at any point
    bool settings_changed; // at this tick
    ConductorValue tempo;
    ConductorValue meter;
    ConductorValue key;
    MidiEncoder encoder;
    Arena names;
    SmfTrack conductor;
    int track_count;
    FileTrack tracks[MAX_FILE_TRACKS];
} SmfWriter;

static void make_fine(SmfWriter *smf)
{
    smf->fine = true;
    smf->out_of_memory |= !wend_smf_track_stretch(&smf->conductor, USUAL_STEP);
    for (int i = 0; i < smf->track_count; i++) {
        smf->out_of_memory |= !wend_smf_track_stretch(&smf->tracks[i].chunk, USUAL_STEP);
    }
}

// The file's time for `tick`.
static inline int64_t file_time(SmfWriter *smf, int64_t tick)
{
    if (!smf->fine && tick % USUAL_STEP != 0) {
        make_fine(smf);
    }
    return smf->fine ? tick : tick / USUAL_STEP;
}

static void add_meta(SmfWriter *smf, SmfTrack *chunk, uint8_t type, const void *data, size_t length)
{
    const int64_t time = file_time(smf, smf->tick);
    smf->out_of_memory |= !wend_smf_track_add_meta(chunk, time, type, data, length);
}

static void add_marker(SmfWriter *smf, const char *text)
{
    add_meta(smf, &smf->conductor, META_MARKER, text, strlen(text));
}

// As text, which leaves markers for the sections. Too many are left out, and do not fail the file.
static void add_chord(SmfWriter *smf, const WendChord *chord)
{
    const char *name = chord->tone_count > 0 ? chord->name : "N.C.";
    if (smf->chord_count < MAX_EVENTS) {
        smf->chord_count++;
        add_meta(smf, &smf->conductor, META_TEXT, name, strlen(name));
    }
}

static int add_track(SmfWriter *smf, const WendTrackInfo *track)
{
    const size_t length = strlen(track->name);
    const char *name = wend_arena_string(&smf->names, track->name, length);
    smf->out_of_memory |= !name;
    smf->too_many_tracks |= smf->track_count == MAX_FILE_TRACKS;
    if (smf->out_of_memory || smf->too_many_tracks) {
        return NOT_ROUTED;
    }
    FileTrack *file_track = &smf->tracks[smf->track_count];
    *file_track = (FileTrack){.name = name, .channel = track->channel};
    smf->out_of_memory |= !wend_smf_track_add_meta(&file_track->chunk, 0, META_NAME, name, length);
    return smf->track_count++;
}

static int route(void *user, const WendSongInfo *song, uint32_t deck, int index)
{
    (void)deck;
    SmfWriter *smf = user;
    const WendTrackInfo *track = song->tracks[index];
    if (smf->only_track && strcmp(track->name, smf->only_track) != 0) {
        return NOT_ROUTED;
    }
    int number = 0;
    while (number < smf->track_count && (smf->tracks[number].channel != track->channel ||
                                         strcmp(smf->tracks[number].name, track->name) != 0)) {
        number++;
    }
    number = number < smf->track_count ? number : add_track(smf, track);
    if (number != NOT_ROUTED) {
        smf->tracks[number].has_audio |= track->has_audio;
        smf->tracks[number].is_written |= !wend_is_audio_alone(track);
    }
    return number;
}

// Players take the tracks of a tick in turn, so a setting may need an earlier track than its own,
// and an off an earlier tick.
static void add_message(void *user, const MidiEvent *event)
{
    SmfWriter *smf = user;
    int track = event->track;
    if (wend_midi_kind(event->message) > MIDI_NOTE_ON) {
        track = wend_midi_encoder_carrier(&smf->encoder, event->message.bytes[0] & 0x0F, track);
    }
    SmfTrack *chunk = &smf->tracks[track].chunk;
    const int64_t time = file_time(smf, event->urgent ? event->tick - 1 : event->tick);
    // A tick with very many controllers comes in parts, so the chunk may be past an urgent off.
    smf->out_of_memory |=
        !wend_smf_track_add_message(chunk, MAX(time, chunk->time), &event->message);
}

static void add_setting(SmfWriter *smf, ConductorValue *setting)
{
    const bool same = memcmp(setting->value, setting->written, sizeof setting->value) == 0;
    if (setting->is_set && !(setting->is_written && same)) {
        add_meta(smf, &smf->conductor, setting->type, setting->value, setting->length);
        memcpy(setting->written, setting->value, sizeof setting->value);
        setting->is_written = true;
    }
}

static void add_settings(SmfWriter *smf)
{
    add_setting(smf, &smf->meter);
    add_setting(smf, &smf->key);
    add_setting(smf, &smf->tempo);
    smf->settings_changed = false;
}

static void set(SmfWriter *smf, ConductorValue *setting, const uint8_t *value)
{
    memcpy(setting->value, value, setting->length);
    setting->is_set = true;
    smf->settings_changed = true;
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

static WendStatus handle(EventWriter *writer, const WendEvent *event, WendDiagnostics *diagnostics)
{
    SmfWriter *smf = (SmfWriter *)writer;
    if (smf->settings_changed && event->tick != smf->tick) {
        add_settings(smf);
    }
    smf->tick = event->tick;

    if (event->type == WEND_EVENT_CHORD) {
        add_chord(smf, &event->chord);
        return smf->out_of_memory ? wend_report_no_memory(diagnostics) : WEND_OK;
    }
    if (++smf->event_count > MAX_EVENTS) {
        return wend_report(diagnostics, WEND_ERROR_INPUT, NULL,
                           "past the limit of %d events, two to a note, in a MIDI file: render "
                           "fewer bars",
                           MAX_EVENTS);
    }
    if (event->type == WEND_EVENT_TEMPO) {
        return set_tempo(smf, event->tempo.bpm, diagnostics);
    }
    if (event->type == WEND_EVENT_METER) {
        set_meter(smf, &event->meter);
    } else if (event->type == WEND_EVENT_SCALE) {
        set(smf, &smf->key, (uint8_t[]){(uint8_t)event->scale.sharps, event->scale.minor});
    } else if (event->type == WEND_EVENT_SECTION) {
        add_marker(smf, event->text);
    } else if (event->type == WEND_EVENT_LOAD && event->song->title[0] != '\0') {
        add_marker(smf, event->song->title);
    }
    wend_midi_encoder_handle(&smf->encoder, event);
    if (smf->too_many_tracks) {
        return wend_report(diagnostics, WEND_ERROR_INPUT, NULL,
                           "a MIDI file may have up to %d tracks: load fewer songs",
                           MAX_FILE_TRACKS);
    }
    return smf->out_of_memory ? wend_report_no_memory(diagnostics) : WEND_OK;
}

static void write_number(FILE *out, uint32_t number, int bytes)
{
    while (bytes-- > 0) {
        fputc((int)(number >> (8 * bytes) & 0xFF), out);
    }
}

static void write_chunk(FILE *out, const SmfTrack *chunk)
{
    fputs("MTrk", out);
    write_number(out, (uint32_t)chunk->length, 4);
    fwrite(chunk->bytes, 1, chunk->length, out);
}

static void write_file(const SmfWriter *smf)
{
    uint32_t chunk_count = 1;
    for (int i = 0; i < smf->track_count; i++) {
        chunk_count += smf->tracks[i].is_written;
    }
    fputs("MThd", smf->out);
    write_number(smf->out, 6, 4); // the length of the next three
    write_number(smf->out, 1, 2); // the type
    write_number(smf->out, chunk_count, 2);
    write_number(smf->out, smf->fine ? WEND_TICKS_PER_BEAT : USUAL_DIVISION, 2);
    write_chunk(smf->out, &smf->conductor);
    for (int i = 0; i < smf->track_count; i++) {
        if (smf->tracks[i].is_written) {
            write_chunk(smf->out, &smf->tracks[i].chunk);
        }
    }
}

static void warn_of_audio(SmfWriter *smf, WendDiagnostics *diagnostics)
{
    size_t size = 1;
    for (int i = 0; i < smf->track_count; i++) {
        size += strlen(smf->tracks[i].name) + strlen(", ''");
    }
    char *list = ARENA_NEW(&smf->names, char, size);
    smf->out_of_memory |= !list;
    size_t used = 0;
    for (int i = 0; list && i < smf->track_count; i++) {
        if (smf->tracks[i].has_audio) {
            used += (size_t)snprintf(list + used, size - used, "%s'%s'", used ? ", " : "",
                                     smf->tracks[i].name);
        }
    }
    if (used > 0) {
        wend_report(diagnostics, WEND_OK, NULL,
                    "a MIDI file holds only notes, so the audio of %s is left out", list);
    }
}

static WendStatus finish(EventWriter *writer, WendDiagnostics *diagnostics)
{
    SmfWriter *smf = (SmfWriter *)writer;
    add_settings(smf);
    wend_midi_encoder_flush(&smf->encoder);
    // Every track lasts to the end, so that a loop keeps its closing rest in a sequencer.
    for (int i = -1; i < smf->track_count; i++) {
        SmfTrack *chunk = i < 0 ? &smf->conductor : &smf->tracks[i].chunk;
        add_meta(smf, chunk, META_END, "", 0);
        if (chunk->length > INT32_MAX) {
            return wend_report(diagnostics, WEND_ERROR_INPUT, NULL,
                               "a track of a MIDI file may take up to 2 GB: render fewer bars");
        }
    }
    if (!smf->only_track) {
        warn_of_audio(smf, diagnostics);
    }
    if (smf->encoder.lacked_zone) {
        wend_report(diagnostics, WEND_OK, NULL, NO_ZONE_WARNING);
    }
    if (smf->out_of_memory) {
        return wend_report_no_memory(diagnostics);
    }
    write_file(smf);
    return WEND_OK;
}

static void destroy(EventWriter *writer)
{
    SmfWriter *smf = (SmfWriter *)writer;
    wend_smf_track_free(&smf->conductor);
    for (int i = 0; i < smf->track_count; i++) {
        wend_smf_track_free(&smf->tracks[i].chunk);
    }
    wend_arena_free(&smf->names);
    free(smf);
}

EventWriter *wend_smf_writer_new(const WendSongInfo *song, const char *only_track, FILE *out)
{
    SmfWriter *smf = calloc(1, sizeof *smf);
    if (!smf) {
        return NULL;
    }
    smf->writer = (EventWriter){.handle = handle, .finish = finish, .free = destroy};
    smf->out = out;
    smf->tempo = (ConductorValue){.type = META_TEMPO, .length = 3};
    smf->meter = (ConductorValue){.type = META_METER, .length = 4};
    smf->key = (ConductorValue){.type = META_KEY, .length = 2};
    smf->only_track = only_track;
    if (song->title[0] != '\0') {
        add_meta(smf, &smf->conductor, META_NAME, song->title, strlen(song->title));
    }
    wend_midi_encoder_init(&smf->encoder, route, add_message, smf);
    wend_midi_encoder_start(&smf->encoder, song);
    if (smf->out_of_memory) {
        destroy(&smf->writer);
        return NULL;
    }
    return &smf->writer;
}
