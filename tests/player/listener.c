#include "listener.h"

#include "server.h"
#include "support/process.h"

#include <jack/jack.h>
#include <jack/midiport.h>

#include <math.h>
#include <stdatomic.h>

#define POLL_SECONDS 0.002
#define PATIENCE_SECONDS 20.0

enum {
    MAX_MESSAGES = 16384,
    MAX_FRAMES = 10 * SERVER_RATE,
};

static jack_client_t *client;
static jack_port_t *_Atomic midi_in; // null while it is unplugged
static jack_port_t *spare;
static jack_port_t *keys;
static jack_port_t *left;
static Heard heard[MAX_MESSAGES];
static float sound[MAX_FRAMES];
static atomic_size_t heard_count;
static atomic_size_t sound_length;
static atomic_size_t cycles;
static atomic_size_t spare_notes;
static _Atomic int64_t sound_start;

static struct {
    Heard message;
    size_t length;
} to_play[MAX_MESSAGES];
static atomic_size_t to_play_count;
static size_t played_count;

static void nap(double *waited, const char *what)
{
    if (*waited > PATIENCE_SECONDS) {
        ck_abort_msg("waited in vain for %s", what);
    }
    sleep_seconds(POLL_SECONDS);
    *waited += POLL_SECONDS;
}

static void take_messages(jack_nframes_t frames)
{
    jack_port_t *port = midi_in;
    if (!port) {
        return;
    }
    void *buffer = jack_port_get_buffer(port, frames);
    for (uint32_t i = 0; i < jack_midi_get_event_count(buffer) && heard_count < MAX_MESSAGES; i++) {
        jack_midi_event_t event;
        jack_midi_event_get(&event, buffer, i);
        Heard *message = &heard[heard_count];
        *message = (Heard){.frame = (int64_t)(cycles * frames + event.time)};
        memcpy(message->bytes, event.buffer, event.size < 3 ? event.size : 3);
        heard_count++;
    }
}

static void count_spare_notes(jack_nframes_t frames)
{
    void *buffer = jack_port_get_buffer(spare, frames);
    for (uint32_t i = 0; i < jack_midi_get_event_count(buffer); i++) {
        jack_midi_event_t event;
        jack_midi_event_get(&event, buffer, i);
        spare_notes += (event.buffer[0] & 0xF0) == 0x90;
    }
}

static void play_keys(jack_nframes_t frames)
{
    void *buffer = jack_port_get_buffer(keys, frames);
    jack_midi_clear_buffer(buffer);
    for (; played_count < to_play_count; played_count++) {
        const Heard *message = &to_play[played_count].message;
        const int64_t offset = message->frame - (int64_t)(cycles * frames);
        if (offset >= frames) {
            break;
        }
        jack_midi_event_write(buffer, offset > 0 ? (jack_nframes_t)offset : 0, message->bytes,
                              to_play[played_count].length);
    }
}

static void take_sound(jack_nframes_t frames)
{
    const float *samples = jack_port_get_buffer(left, frames);
    size_t length = sound_length;
    for (jack_nframes_t i = 0; i < frames && length < MAX_FRAMES; i++) {
        if (length > 0 || fabsf(samples[i]) > LISTENER_SILENCE) {
            sound_start = length > 0 ? sound_start : (int64_t)(cycles * frames + i);
            sound[length++] = samples[i];
        }
    }
    sound_length = length;
}

static int process(jack_nframes_t frames, void *user)
{
    (void)user;
    take_messages(frames);
    count_spare_notes(frames);
    play_keys(frames);
    take_sound(frames);
    cycles++;
    return 0;
}

static jack_port_t *add_input(const char *name, const char *type, unsigned long flags)
{
    jack_port_t *port = jack_port_register(client, name, type, JackPortIsInput | flags, 0);
    ck_assert_ptr_nonnull(port);
    return port;
}

static void start(void)
{
    heard_count = 0;
    sound_length = 0;
    spare_notes = 0;
    client = jack_client_open("Test Synth", JackNoStartServer | JackUseExactName, NULL);
    ck_assert_ptr_nonnull(client);
    listener_plug();
    spare = add_input("spare", JACK_DEFAULT_MIDI_TYPE, 0);
    keys = jack_port_register(client, "keys", JACK_DEFAULT_MIDI_TYPE, JackPortIsOutput, 0);
    left = add_input("left", JACK_DEFAULT_AUDIO_TYPE, JackPortIsPhysical);
    add_input("right", JACK_DEFAULT_AUDIO_TYPE, JackPortIsPhysical);
    jack_set_process_callback(client, process, NULL);
    ck_assert_int_eq(jack_activate(client), 0);
    listener_settle();
}

static void stop(void)
{
    jack_client_close(client);
}

TCase *add_live_case(Suite *suite, const char *name)
{
    TCase *tcase = tcase_create(name);
    tcase_add_unchecked_fixture(tcase, server_start, server_stop);
    tcase_add_checked_fixture(tcase, scratch_enter, scratch_leave);
    tcase_add_checked_fixture(tcase, start, stop);
    suite_add_tcase(suite, tcase);
    return tcase;
}

void listener_connect(const char *port)
{
    double waited = 0;
    while (!jack_port_by_name(client, port) || jack_connect(client, port, SYNTH_PORT) != 0) {
        nap(&waited, port);
    }
}

void listener_unplug(void)
{
    jack_port_t *port = atomic_exchange(&midi_in, NULL);
    listener_settle();
    ck_assert_int_eq(jack_port_unregister(client, port), 0);
}

void listener_plug(void)
{
    midi_in = add_input("in", JACK_DEFAULT_MIDI_TYPE, 0);
}

int64_t listener_frame(void)
{
    return (int64_t)(cycles * jack_get_buffer_size(client));
}

void listener_play(int64_t frame, const uint8_t *bytes, size_t length)
{
    to_play[to_play_count].message.frame = frame;
    to_play[to_play_count].length = length;
    memcpy(to_play[to_play_count].message.bytes, bytes, length);
    to_play_count++;
}

void listener_settle(void)
{
    double waited = 0;
    for (const size_t start = cycles; cycles < start + 3;) {
        nap(&waited, "the next cycle");
    }
}

size_t listener_messages(const Heard **messages)
{
    *messages = heard;
    return heard_count;
}

size_t listener_count(int kind)
{
    size_t count = 0;
    for (size_t i = 0; i < heard_count; i++) {
        count += (heard[i].bytes[0] & 0xF0) == kind;
    }
    return count;
}

void listener_await(int kind, size_t count)
{
    double waited = 0;
    while (listener_count(kind) < count) {
        nap(&waited, "a message");
    }
}

const char *listener_keys(void)
{
    static char text[4 * MAX_MESSAGES + 1];
    size_t length = 0;
    text[0] = '\0';
    for (size_t i = 0; i < heard_count; i++) {
        if ((heard[i].bytes[0] & 0xF0) == 0x90) {
            length += (size_t)sprintf(text + length, "%d ", heard[i].bytes[1]);
        }
    }
    return text;
}

size_t listener_sounding(void)
{
    bool sounding[16][128] = {0};
    size_t count = 0;
    for (size_t i = 0; i < heard_count; i++) {
        const uint8_t *bytes = heard[i].bytes;
        const bool on = (bytes[0] & 0xF0) == 0x90;
        if (on || (bytes[0] & 0xF0) == 0x80) {
            if (sounding[bytes[0] & 0x0F][bytes[1]] == on) {
                ck_abort_msg("message %zu repeats the last of key %d", i, bytes[1]);
            }
            sounding[bytes[0] & 0x0F][bytes[1]] = on;
            count = on ? count + 1 : count - 1;
        }
    }
    return count;
}

size_t listener_spare_notes(void)
{
    return spare_notes;
}

void listener_await_spare_notes(size_t count)
{
    double waited = 0;
    while (spare_notes < count) {
        nap(&waited, "a note on the spare port");
    }
}

int64_t listener_sound_start(void)
{
    return sound_start;
}

size_t listener_sound(const float **samples)
{
    *samples = sound;
    return sound_length;
}

void listener_await_sound(size_t frames)
{
    double waited = 0;
    while (sound_length < frames) {
        nap(&waited, "sound");
    }
}
