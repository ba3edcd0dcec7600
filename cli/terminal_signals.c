#include "terminal_signals.h"

#include <signal.h>
#include <stddef.h>

void terminal_signals_catch(void (*handler)(int number))
{
    static const int signals[] = {SIGTSTP, SIGCONT, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS,
                                  SIGFPE,  SIGILL,  SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action = (struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART};
            sigemptyset(&action.sa_mask);
            sigaction(signals[i], &action, NULL);
        }
    }
}
