// Starts a program, and prints the milliseconds until JACK's first playback port has sound on it.
//   first_sound PROGRAM [ARGUMENT...]
// The server must be the dummy driver with --monitor.
#include <wend/wend.h>

#include <jack/jack.h>

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE 5.0 // seconds

static jack_port_t *ear;
static _Atomic double heard_at;

static int hear(jack_nframes_t period, void *user)
{
    (void)user;
    const float *samples = jack_port_get_buffer(ear, period);
    for (jack_nframes_t i = 0; i < period && heard_at == 0; i++) {
        heard_at = samples[i] != 0 ? wend_now() : 0;
    }
    return 0;
}

static jack_client_t *listen_to_playback(void)
{
    jack_client_t *client = jack_client_open("ear", JackNoStartServer, NULL);
    ear = client ? jack_port_register(client, "in", JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0)
                 : NULL;
    const bool listening = ear && jack_set_process_callback(client, hear, NULL) == 0 &&
                           jack_activate(client) == 0 &&
                           jack_connect(client, "system:monitor_1", jack_port_name(ear)) == 0;
    return listening ? client : NULL;
}

int main(int argc, char **argv)
{
    jack_client_t *client = argc > 1 ? listen_to_playback() : NULL;
    if (!client) {
        fputs("usage: first_sound PROGRAM [ARGUMENT...], beside jackd -d dummy -m\n", stderr);
        return 2;
    }
    const double began = wend_now();
    const pid_t child = fork();
    if (child == 0) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        execv(argv[1], argv + 1);
        _exit(127);
    }
    while (child > 0 && heard_at == 0 && wend_now() < began + PATIENCE) {
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
    if (child > 0) {
        kill(child, SIGTERM);
        waitpid(child, NULL, 0);
    }
    jack_client_close(client);
    if (heard_at == 0) {
        fputs("nothing was heard\n", stderr);
        return 1;
    }
    printf("%.1f\n", 1000 * (heard_at - began));
    return 0;
}
