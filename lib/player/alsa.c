#include "player/alsa.h"

#include <alsa/asoundlib.h>

static void ignore_message(const char *file, int line, const char *function, int error,
                           const char *format, va_list arguments)
{
    (void)file;
    (void)line;
    (void)function;
    (void)error;
    (void)format;
    (void)arguments;
}

void wend_alsa_quietly(void (*work)(void *user), void *user)
{
    const snd_local_error_handler_t hosts = snd_lib_error_set_local(ignore_message);
    work(user);
    snd_lib_error_set_local(hosts);
}

static void try_sequencer(void *user)
{
    bool *opens = user;
    snd_seq_t *sequencer = NULL;
    *opens = snd_seq_open(&sequencer, "default", SND_SEQ_OPEN_OUTPUT, SND_SEQ_NONBLOCK) == 0;
    if (*opens) {
        snd_seq_close(sequencer);
    }
}

bool wend_alsa_has_sequencer(void)
{
    bool opens = false;
    wend_alsa_quietly(try_sequencer, &opens);
    return opens;
}
