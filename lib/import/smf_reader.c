#include "import/smf_reader.h"

#include "midi/smf_track.h"
#include "theory/chord_symbol.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_HEAD = 8,
    END_OF_TRACK_BYTES = 4,
    MAX_FILE_TRACKS = 4096,
    MAX_CHANGES = 1000000,
    SYSTEM_EXCLUSIVE = 0xF0,
    ESCAPE = 0xF7,
    META = 0xFF,
    META_CUE_POINT = 0x07,
    ALL_SOUND_OFF = 120,
    ALL_NOTES_OFF = 123,
};

#define LAST_TICK (MAX_IMPORT_BEATS * BEAT)

typedef struct ByteSpan {
    const uint8_t *at;
    const uint8_t *end;
} ByteSpan;

typedef struct SmfHeldKey {
    uint32_t note; // the latest on it
    bool sounding;
    bool owes_off; // the note that it cut short has had none
} SmfHeldKey;

typedef struct SmfReader {
    ImportState *state;
    const uint8_t *file;
    bool has_beats; // false if the file counts in frames of film
    size_t note_capacity;
    size_t change_capacity;
    size_t control_count;
    uint32_t event_count;
    // Of the track being read.
    ByteSpan rest;
    uint16_t track;
    uint8_t port; // its latest
    bool has_port;
    size_t first_note;
    size_t first_change;
    Tick pedal_pressed[MIDI_CHANNELS]; // when it went down; or NEVER if it is up
    uint8_t running_status;
    Tick now;
    SmfHeldKey held[MIDI_VOICES];
} SmfReader;

static size_t left(ByteSpan bytes)
{
    return (size_t)(bytes.end - bytes.at);
}

static ByteSpan take_up_to(ByteSpan *bytes, size_t count)
{
    const ByteSpan taken = {bytes->at, bytes->at + MIN(count, left(*bytes))};
    bytes->at = taken.end;
    return taken;
}

static bool starts_with(ByteSpan bytes, const char *tag)
{
    return left(bytes) >= strlen(tag) && memcmp(bytes.at, tag, strlen(tag)) == 0;
}

static uint32_t take_big_endian(ByteSpan *bytes, size_t count)
{
    uint32_t number = 0;
    for (ByteSpan digits = take_up_to(bytes, count); digits.at < digits.end; digits.at++) {
        number = number << 8 | *digits.at;
    }
    return number;
}

static void damaged(SmfReader *reader, const char *how)
{
    wend_import_report(reader->state, WEND_ERROR_INPUT,
                       "this MIDI file is damaged: %s (in track %d, at byte %zu)", how,
                       reader->track + 1, (size_t)(reader->rest.at - reader->file));
}

static ByteSpan take(SmfReader *reader, size_t count)
{
    if (count > left(reader->rest)) {
        damaged(reader, "an event runs past the end of its track");
    }
    return take_up_to(&reader->rest, count);
}

static uint8_t take_byte(SmfReader *reader)
{
    const ByteSpan byte = take(reader, 1);
    return left(byte) ? *byte.at : 0;
}

static uint8_t take_data(SmfReader *reader)
{
    const uint8_t byte = take_byte(reader);
    if (byte & 0x80) {
        damaged(reader, "a message lacks its data");
    }
    return byte & 0x7F;
}

static uint32_t take_number(SmfReader *reader)
{
    uint32_t number = 0;
    for (int i = 0; i < 4; i++) {
        const uint8_t byte = take_byte(reader);
        number = number << 7 | (byte & 0x7F);
        if (!(byte & 0x80)) {
            return number;
        }
    }
    damaged(reader, "a number is longer than four bytes");
    return 0;
}

static void add_change(SmfReader *reader, SmfChange change)
{
    ImportState *state = reader->state;
    const bool is_control = change.kind == CHANGE_CONTROL;
    if (is_control && reader->control_count == MAX_CHANGES) {
        state->losses[LOSS_CONTROL]++;
        return;
    }
    if (!is_control && state->change_count - reader->control_count == MAX_CHANGES) {
        wend_import_report(state, WEND_ERROR_INPUT,
                           "past the limit of %d changes of tempo, meter and program", MAX_CHANGES);
        return;
    }
    SmfChange *changes = wend_parser_grow(&state->parser, state->changes, state->change_count,
                                          &reader->change_capacity, sizeof change);
    if (changes) {
        change.tick = reader->now;
        change.order = reader->event_count;
        reader->control_count += is_control;
        changes[state->change_count++] = change;
        state->changes = changes;
    }
}

static void start_note(SmfReader *reader, SmfHeldKey *held, PlayedNote note)
{
    ImportState *state = reader->state;
    if (state->note_count == MAX_IMPORT_NOTES || reader->now >= LAST_TICK) {
        wend_import_report(state, WEND_ERROR_INPUT, "past the limit of %d notes or %d beats",
                           MAX_IMPORT_NOTES, MAX_IMPORT_BEATS);
        return;
    }
    PlayedNote *notes = wend_parser_grow(&state->parser, state->notes, state->note_count,
                                         &reader->note_capacity, sizeof note);
    if (!notes) {
        return;
    }
    if (held->sounding) {
        notes[held->note].end = reader->now;
    }
    *held = (SmfHeldKey){(uint32_t)state->note_count, true, held->sounding};
    notes[state->note_count++] = note;
    state->notes = notes;
}

static PortChannel port_channel_of(const SmfReader *reader, int channel)
{
    return (PortChannel)(reader->port * MIDI_CHANNELS + channel);
}

// The first off ends the note, as on a synth, unless it belongs to one that this has just replaced.
static void end_note(SmfReader *reader, int channel, int key)
{
    SmfHeldKey *held = &reader->held[channel * MIDI_KEYS + key];
    PlayedNote *note = held->sounding ? &reader->state->notes[held->note] : NULL;
    if (note && !(held->owes_off && note->start == reader->now)) {
        // A song ends notes before it moves the pedal, so one that the pedal catches must be later.
        note->end = reader->now + (reader->pedal_pressed[channel] == reader->now ? 2 * FINEST : 0);
        held->sounding = false;
    }
    held->owes_off = false;
}

static void read_control(SmfReader *reader, int channel, int controller, int32_t value)
{
    if (controller == MIDI_CONTROL_SUSTAIN) {
        Tick *pressed = &reader->pedal_pressed[channel];
        *pressed = value < 64 ? NEVER : MIN(*pressed, reader->now);
    }
    const bool silences = controller == ALL_SOUND_OFF || controller == ALL_NOTES_OFF;
    for (int key = 0; silences && key < MIDI_KEYS; key++) {
        end_note(reader, channel, key);
    }
    add_change(reader, (SmfChange){.kind = CHANGE_CONTROL,
                                   .port_channel = port_channel_of(reader, channel),
                                   .controller = (int16_t)controller,
                                   .value = value});
}

static void read_message(SmfReader *reader, uint8_t status)
{
    const MidiMessage message = {{status}};
    const int kind = wend_midi_kind(message);
    const int channel = status & 0x0F;
    const uint8_t first = take_data(reader);
    const uint8_t second = wend_midi_length(message) == 3 ? take_data(reader) : 0;
    const PortChannel port_channel = port_channel_of(reader, channel);
    if (kind == MIDI_NOTE_ON && second > 0) {
        start_note(reader, &reader->held[channel * MIDI_KEYS + first],
                   (PlayedNote){.start = reader->now,
                                .end = NEVER,
                                .order = reader->event_count,
                                .track = reader->track,
                                .port_channel = port_channel,
                                .key = first,
                                .velocity = second});
    } else if (kind == MIDI_NOTE_ON || kind == MIDI_NOTE_OFF) {
        end_note(reader, channel, first);
    } else if (kind == MIDI_PROGRAM) {
        add_change(
            reader,
            (SmfChange){.kind = CHANGE_PROGRAM, .port_channel = port_channel, .value = first});
    } else if (kind == MIDI_BEND) {
        read_control(reader, channel, CONTROL_BEND, (second << 7 | first) - 8192);
    } else if (kind == MIDI_PRESSURE) {
        read_control(reader, channel, CONTROL_PRESSURE, first);
    } else if (kind == MIDI_CONTROL) {
        read_control(reader, channel, first, second);
    } else {
        reader->state->losses[LOSS_PRESSURE]++;
    }
}

static void set_drums(SmfReader *reader, int channel, bool drums)
{
    add_change(reader, (SmfChange){.kind = CHANGE_DRUMS,
                                   .port_channel = port_channel_of(reader, channel),
                                   .value = drums});
}

// Roland's GS and Yamaha's XG can put a kit on any channel. Resets need no keeping.
static void read_exclusive(SmfReader *reader, ByteSpan data)
{
    uint8_t bytes[8] = {0};
    memcpy(bytes, data.at, MIN(left(data), sizeof bytes));
    const bool is_gm = bytes[0] == 0x7E && bytes[2] == 0x09;
    const bool is_gs = bytes[0] == 0x41 && bytes[2] == 0x42 && bytes[3] == 0x12 && bytes[4] == 0x40;
    const bool is_xg = bytes[0] == 0x43 && bytes[2] == 0x4C;
    if (is_gs && bytes[5] >> 4 == 1 && bytes[6] == 0x15) {
        const int part = bytes[5] & 0x0F; // GS counts channel 10 first
        set_drums(reader, part == 0 ? MIDI_DRUM_CHANNEL : part - (part <= MIDI_DRUM_CHANNEL),
                  bytes[7] != 0);
    } else if (is_xg && bytes[3] == 0x08 && bytes[4] < MIDI_CHANNELS && bytes[5] == 0x07) {
        set_drums(reader, bytes[4], bytes[6] != 0);
    } else if (is_xg && bytes[3] == 0 && bytes[4] == 0 && bytes[5] == 0x7E) {
        add_change(reader, (SmfChange){.kind = CHANGE_XG});
    } else if (!is_gm && !(is_gs && bytes[5] == 0 && bytes[6] == 0x7F)) {
        reader->state->losses[LOSS_EXCLUSIVE]++;
    }
}

// A track's first port applies from its start, since some programs write the patch before it.
static void set_port(SmfReader *reader, uint8_t port)
{
    ImportState *state = reader->state;
    reader->port = port % (PORT_CHANNELS / MIDI_CHANNELS);
    for (size_t i = reader->first_note; !reader->has_port && i < state->note_count; i++) {
        state->notes[i].port_channel = port_channel_of(reader, state->notes[i].port_channel);
    }
    for (size_t i = reader->first_change; !reader->has_port && i < state->change_count; i++) {
        state->changes[i].port_channel = port_channel_of(reader, state->changes[i].port_channel);
    }
    reader->has_port = true;
}

// Games spell their markers loopStart, LOOP_START, loop start and so on.
static SmfChangeKind marker_kind(Text text)
{
    char word[16] = {0};
    for (size_t length = 0; text.at < text.end && length + 1 < sizeof word; text.at++) {
        if (*text.at != '\0' && !wend_is_one_of(*text.at, " _-")) {
            word[length++] = (char)(*text.at | 0x20);
        }
    }
    return strcmp(word, "loopstart") == 0 ? CHANGE_LOOP_START
           : strcmp(word, "loopend") == 0 ? CHANGE_LOOP_END
                                          : CHANGE_MARKER;
}

static bool names_a_chord(Text text)
{
    return wend_text_is(text, "N.C.") ||
           wend_chord_symbol_read(&(ChordSymbol){0}, text.at, wend_text_length(text));
}

static void read_text(SmfReader *reader, uint8_t type, Text text)
{
    ImportState *state = reader->state;
    const SmfChangeKind kind = marker_kind(text);
    const bool loops = kind != CHANGE_MARKER && (type == META_TEXT || type == META_CUE_POINT);
    if (type == META_MARKER || loops) {
        add_change(reader, (SmfChange){.kind = kind, .text = text});
    } else if (type == META_NAME && !state->track_names[reader->track].at) {
        state->track_names[reader->track] = text;
    } else if (type == META_TEXT && wend_text_take(&text, "@T")) { // a karaoke file's title
        state->title = state->title.at ? state->title : text;
    } else if (type == META_LYRIC ||
               (type == META_TEXT && reader->now > 0 && !names_a_chord(text))) {
        state->losses[LOSS_LYRIC]++;
    }
}

static void read_meta(SmfReader *reader, uint8_t type, ByteSpan data)
{
    ImportState *state = reader->state;
    if (type == META_TEMPO && left(data) >= 3 && reader->has_beats) {
        const int32_t beat = (int32_t)take_big_endian(&data, 3);
        add_change(reader, (SmfChange){.kind = CHANGE_TEMPO, .value = beat});
    } else if (type == META_METER && left(data) >= 2) {
        const int32_t meter = (int32_t)take_big_endian(&data, 2);
        add_change(reader, (SmfChange){.kind = CHANGE_METER, .value = meter});
    } else if (type == META_KEY && left(data) >= 2 && !state->has_signature) {
        state->signature = (WendSignature){(int8_t)data.at[0], data.at[1] == 1};
        state->has_signature = abs(state->signature.sharps) <= LETTERS;
    } else if (type == META_PORT && left(data) >= 1) {
        set_port(reader, data.at[0]);
    } else {
        read_text(reader, type, (Text){(const char *)data.at, (const char *)data.end, NULL});
    }
}

// Running status outlasts other events here. The standard says not, but files rely on it.
static void read_event(SmfReader *reader)
{
    uint8_t status = reader->running_status;
    if (left(reader->rest) > 0 && *reader->rest.at & 0x80) {
        status = take_byte(reader);
    }
    if (status == 0) {
        damaged(reader, "an event does not say what it is");
    } else if (status < SYSTEM_EXCLUSIVE) {
        reader->running_status = status;
        read_message(reader, status);
    } else if (status == META) {
        const uint8_t type = take_byte(reader);
        if (type == META_END) {
            reader->rest.at = reader->rest.end;
        } else {
            read_meta(reader, type, take(reader, take_number(reader)));
        }
    } else if (status == SYSTEM_EXCLUSIVE || status == ESCAPE) {
        read_exclusive(reader, take(reader, take_number(reader)));
    } else {
        // Clock, song position and the like, which some recorders let in.
        take(reader, status == 0xF2 ? 2 : status == 0xF1 || status == 0xF3);
    }
}

static void read_track(SmfReader *reader)
{
    ImportState *state = reader->state;
    reader->first_note = state->note_count;
    reader->first_change = state->change_count;
    reader->has_port = false;
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        reader->pedal_pressed[channel] = NEVER;
    }
    memset(reader->held, 0, sizeof reader->held);
    reader->port = 0;
    reader->running_status = 0;
    reader->now = 0;
    for (double time = 0; left(reader->rest) > 0 && state->parser.status == WEND_OK;) {
        time += take_number(reader);
        reader->now = llround(fmin(time * state->file_tick, LAST_TICK));
        read_event(reader);
        reader->event_count++;
    }
    for (size_t i = reader->first_note; i < state->note_count; i++) {
        state->notes[i].end = MIN(state->notes[i].end, reader->now);
    }
    state->file_end = MAX(state->file_end, reader->now);
}

// What a RIFF file wraps, or else the bytes themselves.
static ByteSpan unwrap(ByteSpan file)
{
    ByteSpan rest = file;
    take_up_to(&rest, CHUNK_HEAD + 4);
    while (starts_with(file, "RIFF") && left(rest) >= CHUNK_HEAD) {
        const ByteSpan head = take_up_to(&rest, CHUNK_HEAD);
        const size_t size =
            head.at[4] | head.at[5] << 8 | head.at[6] << 16 | (size_t)head.at[7] << 24;
        const ByteSpan body = take_up_to(&rest, size);
        if (starts_with(head, "data")) {
            return body;
        }
        take_up_to(&rest, size % 2);
    }
    return file;
}

// Returns the number of tracks that it promises.
static uint32_t read_header(SmfReader *reader, ByteSpan *file)
{
    ImportState *state = reader->state;
    const bool tagged = starts_with(take_up_to(file, 4), "MThd");
    ByteSpan header = take_up_to(file, take_big_endian(file, 4));
    const bool whole = left(header) >= 6;
    const uint32_t type = take_big_endian(&header, 2);
    const uint32_t count = take_big_endian(&header, 2);
    const uint32_t division = take_big_endian(&header, 2);
    reader->has_beats = !(division & 0x8000);
    // Frames are counted at the default tempo, of two beats a second. 29 stands for 29.97.
    const double frames = 256 - (division >> 8);
    const double per_beat =
        reader->has_beats ? division : (frames == 29 ? 30 / 1.001 : frames) * (division & 0xFF) / 2;
    if (!tagged) {
        wend_import_report(state, WEND_ERROR_INPUT, "not a MIDI file: it does not start with MThd");
    } else if (!whole || type > 2 || per_beat == 0) {
        wend_import_report(state, WEND_ERROR_INPUT,
                           "this MIDI file is damaged: its header is wrong");
    } else if (type == 2 && count > 1) {
        wend_import_report(state, WEND_ERROR_INPUT,
                           "a MIDI file of type 2 holds separate pieces: save one as type 0 or 1");
    } else {
        state->file_tick = BEAT / per_beat;
    }
    return count;
}

static void read_chunks(SmfReader *reader, ByteSpan file)
{
    ImportState *state = reader->state;
    while (left(file) >= CHUNK_HEAD && state->parser.status == WEND_OK) {
        const bool is_track = starts_with(take_up_to(&file, 4), "MTrk");
        const uint32_t size = take_big_endian(&file, 4);
        reader->rest = take_up_to(&file, size);
        if (is_track && reader->track == MAX_FILE_TRACKS) {
            wend_import_report(state, WEND_ERROR_INPUT,
                               "past the limit of %d tracks in a MIDI file", MAX_FILE_TRACKS);
        } else if (is_track && size > left(reader->rest) + END_OF_TRACK_BYTES) {
            reader->rest.at = reader->rest.end;
            damaged(reader, "it is cut short");
        } else if (is_track) {
            read_track(reader);
            reader->track++;
        }
    }
}

static int compare_notes(const void *a, const void *b)
{
    const PlayedNote *first = a;
    const PlayedNote *second = b;
    return first->start != second->start ? wend_compare(first->start, second->start)
                                         : wend_compare(first->order, second->order);
}

static int compare_changes(const void *a, const void *b)
{
    const SmfChange *first = a;
    const SmfChange *second = b;
    return first->tick != second->tick ? wend_compare(first->tick, second->tick)
                                       : wend_compare(first->order, second->order);
}

// The name of the first track is the title, unless it is one of several tracks with notes.
static void choose_title(ImportState *state, int track_count)
{
    if (track_count == 1 || state->notes[0].track != 0) {
        state->title = state->title.at ? state->title : state->track_names[0];
        state->track_names[0] = (Text){0};
    }
}

void wend_import_read(ImportState *state, const uint8_t *bytes, size_t length)
{
    SmfReader reader = {.state = state, .file = bytes};
    ByteSpan file = unwrap((ByteSpan){bytes, bytes + length});
    state->track_names = PARSER_NEW(&state->parser, Text, MAX_FILE_TRACKS);
    if (!state->track_names) {
        return;
    }
    const uint32_t promised = read_header(&reader, &file);
    read_chunks(&reader, file);
    if (reader.track < promised) {
        wend_import_report(state, state->note_count ? WEND_OK : WEND_ERROR_INPUT,
                           "this MIDI file may be cut short: it has %d of its %u tracks",
                           reader.track, promised);
    }
    if (!state->notes) {
        wend_import_report(state, WEND_ERROR_INPUT, "this MIDI file has no notes");
    } else if (state->parser.status == WEND_OK) {
        choose_title(state, reader.track);
        qsort(state->notes, state->note_count, sizeof(PlayedNote), compare_notes);
        if (state->change_count > 1) {
            qsort(state->changes, state->change_count, sizeof(SmfChange), compare_changes);
        }
    }
}
