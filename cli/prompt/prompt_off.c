// For a build without libedit. There is never a prompt, so only the first of these is called.
#include "prompt.h"

Prompt *prompt_open(const Performance *performance, Console *console)
{
    (void)performance;
    (void)console;
    return NULL;
}

void prompt_add(Prompt *prompt, const WendEvent *event)
{
    (void)prompt;
    (void)event;
}

void prompt_run(Prompt *prompt, bool (*serve)(void *user), void *user)
{
    (void)prompt;
    (void)serve;
    (void)user;
}

void prompt_close(Prompt *prompt)
{
    (void)prompt;
}
