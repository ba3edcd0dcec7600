#include "server.h"

#include "support/process.h"

#include <check.h>
#include <jack/jack.h>

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#define TEXT_OF(token) #token
#define TEXT(macro) TEXT_OF(macro)

enum {
    PATIENCE_POLLS = 2000,
};

static pid_t server;

// A machine has eight slots for servers, and one that is killed keeps its slot until another of the
// same name starts. So each build folder always uses one name.
static const char *server_name(void)
{
    static char name[32];
    unsigned hash = 0;
    for (const char *at = BUILD_ROOT; *at; at++) {
        hash = hash * 31 + (unsigned char)*at;
    }
    snprintf(name, sizeof name, "wend-test-%08x", hash);
    return name;
}

static void ignore_message(const char *message)
{
    (void)message;
}

void server_select(void)
{
    setenv("JACK_DEFAULT_SERVER", server_name(), 1);
    setenv("JACK_NO_AUDIO_RESERVATION", "1", 1);
    jack_set_error_function(ignore_message);
    jack_set_info_function(ignore_message);
}

static void become_server(void)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
    signal(SIGPIPE, SIG_IGN); // or a client that leaves while it shuts down kills it
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    // With -S it waits for slow clients, so a busy machine loses no cycle.
    execl(JACKD, JACKD, "-n", server_name(), "-r", "-S", "-d", "dummy", "-r", TEXT(SERVER_RATE),
          "-p", "256", "-C", "0", "-P", "0", (char *)NULL);
    _exit(EXIT_FAILURE);
}

void server_start(void)
{
    server_select();
    server = fork();
    ck_assert_int_ge(server, 0);
    if (server == 0) {
        become_server();
    }
    for (int poll = 0; poll < PATIENCE_POLLS; poll++) {
        jack_client_t *client = jack_client_open("probe", JackNoStartServer, NULL);
        if (client) {
            jack_client_close(client);
            return;
        }
        ck_assert_msg(waitpid(server, NULL, WNOHANG) == 0, "jackd did not start");
        sleep_seconds(0.01);
    }
    kill(server, SIGTERM);
    ck_abort_msg("jackd does not answer");
}

static bool stops_cleanly(void)
{
    int status = 0;
    kill(server, SIGTERM);
    waitpid(server, &status, 0);
    return WIFEXITED(status);
}

// The clients of a server that died under them leave their semaphores behind.
static void remove_semaphores(void)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/dev/shm/jack_sem.*_%s_*", server_name());
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        unlink(found.gl_pathv[i]);
    }
    globfree(&found);
}

void server_stop(void)
{
    if (!stops_cleanly()) {
        server_start(); // takes over the slot, to give it back
        stops_cleanly();
    }
    remove_semaphores();
}

void server_end_with(int signal_number)
{
    ck_assert_int_eq(kill(server, signal_number), 0);
}
