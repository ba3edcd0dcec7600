// Plays even notes to a JACK client of its own, and prints a row of the table in `timing`.
//   time_notes native|rtmidi|plain SECONDS
#include <wend/wend.h>

#include <jack/jack.h>
#include <jack/midiport.h>
#include <rtmidi_c.h>

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define STEP 0.025 // a sixteenth at 600 beats a minute
#define EAR "ear:in"

enum {
    MAX_NOTES = 1 << 16,
    NOTE_ON = 0x90,
    NOTE_OFF = 0x80,
};

static jack_port_t *ear;
static double frames[MAX_NOTES];  // on which each note arrived
static double sent_at[MAX_NOTES]; // and when it was handed to RtMidi
static atomic_size_t heard_count;
static atomic_size_t sent_count;

// The linker sends every call here, the library's too.
// NOLINTBEGIN(*-reserved-identifier,cert-dcl*)
int __real_rtmidi_out_send_message(RtMidiOutPtr out, const unsigned char *bytes, int length);
int __wrap_rtmidi_out_send_message(RtMidiOutPtr out, const unsigned char *bytes, int length);
int __wrap_rtmidi_out_send_message(RtMidiOutPtr out, const unsigned char *bytes, int length)
{
    if (bytes[0] == NOTE_ON) {
        sent_at[sent_count++] = wend_now();
    }
    return __real_rtmidi_out_send_message(out, bytes, length);
}
// NOLINTEND(*-reserved-identifier,cert-dcl*)

static int hear(jack_nframes_t period, void *user)
{
    (void)user;
    static double cycle_start;
    void *buffer = jack_port_get_buffer(ear, period);
    for (uint32_t i = 0; i < jack_midi_get_event_count(buffer); i++) {
        jack_midi_event_t event;
        jack_midi_event_get(&event, buffer, i);
        if (event.buffer[0] == NOTE_ON && heard_count < MAX_NOTES) {
            frames[heard_count++] = cycle_start + event.time;
        }
    }
    cycle_start += period;
    return 0;
}

static void nap(double seconds)
{
    nanosleep(&(struct timespec){.tv_nsec = lround(seconds * 1e9)}, NULL);
}

// These two return when the first note was due, or 0 if they could not play.

static double play_with_wend(uint32_t count)
{
    const WendSongOptions music = {.size = sizeof music, .tempo = "600", .rate = "1/16"};
    const WendEngineOptions length = {.size = sizeof length, .repeats = count};
    const WendPlayerOptions ports = {sizeof ports, .outputs = (const char *[]){EAR},
                                     .output_count = 1};
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    WendPlayer *player = NULL;
    WendPosition position = {.size = sizeof position};
    if (!wend_song_load_steps("0", &music, &song, NULL) &&
        !wend_engine_new(song, &length, &engine, NULL) &&
        !wend_player_new(engine, &ports, &player, NULL)) {
        while (!wend_player_finished(player) && !wend_player_update(player, NULL)) {
            nap(0.01);
            if (position.heard_at == 0) {
                wend_engine_position(engine, &position);
            }
        }
    }
    wend_player_free(player);
    wend_engine_free(engine);
    wend_song_release(song);
    return position.heard_at - position.seconds;
}

static double play_with_a_plain_loop(uint32_t count)
{
    RtMidiOutPtr out = rtmidi_out_create(RTMIDI_API_UNIX_JACK, "plain");
    rtmidi_open_port(out, 0, "out"); // the ear is the server's only MIDI port
    nap(0.1);
    for (uint32_t i = 0; i < count && out->ok; i++) {
        rtmidi_out_send_message(out, (unsigned char[]){NOTE_ON, 60, 96}, 3);
        nap(0.9 * STEP);
        rtmidi_out_send_message(out, (unsigned char[]){NOTE_OFF, 60, 64}, 3);
        nap(0.1 * STEP);
    }
    nap(0.1);
    rtmidi_out_free(out);
    return sent_at[0];
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(double *values, size_t count, size_t percent)
{
    qsort(values, count, sizeof *values, compare);
    return values[(count - 1) * percent / 100];
}

static void print_row(size_t count, double first_due, double rate)
{
    static double errors[MAX_NOTES];
    for (size_t i = 1; i < count; i++) {
        errors[i - 1] = fabs(frames[i] - frames[i - 1] - STEP * rate);
    }
    printf("%.0f | %.0f | ", percentile(errors, count - 1, 50), percentile(errors, count - 1, 100));
    if (sent_count == 0) {
        const double length = (frames[count - 1] - frames[0]) / rate;
        printf("| | %.2f |\n", 1000 * (length - (double)(count - 1) * STEP));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        errors[i] = 1000 * (sent_at[i] - first_due - (double)i * STEP);
    }
    const size_t tenth = count / 10;
    const double drift =
        percentile(errors + count - tenth, tenth, 50) - percentile(errors, tenth, 50);
    printf("%.3f | %.3f | %.2f |\n", percentile(errors, count, 50), percentile(errors, count, 99),
           drift);
}

int main(int argc, char **argv)
{
    const double seconds = argc == 3 ? strtod(argv[2], NULL) : 0;
    jack_client_t *client = seconds >= 1 && seconds < MAX_NOTES * STEP
                                ? jack_client_open("ear", JackNoStartServer, NULL)
                                : NULL;
    if (!client) {
        fputs("usage, with JACK running: time_notes native|rtmidi|plain SECONDS\n", stderr);
        return EXIT_FAILURE;
    }
    ear = jack_port_register(client, "in", JACK_DEFAULT_MIDI_TYPE, JackPortIsInput, 0);
    jack_set_process_callback(client, hear, NULL);
    jack_activate(client);

    const uint32_t count = (uint32_t)lround(seconds / STEP);
    const double rate = jack_get_sample_rate(client);
    setenv("WEND_MIDI_BACKEND", argv[1], 1);
    const double first_due =
        strcmp(argv[1], "plain") == 0 ? play_with_a_plain_loop(count) : play_with_wend(count);
    jack_client_close(client);
    if (heard_count != count) {
        fprintf(stderr, "%zu of %u notes arrived\n", heard_count, count);
        return EXIT_FAILURE;
    }
    print_row(count, first_due, rate);
    return EXIT_SUCCESS;
}
