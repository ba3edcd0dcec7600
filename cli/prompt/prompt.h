// `wend play` on a terminal: the panel, and under it a line to type commands on. They stay below
// all other output, which scrolls as usual. However the program ends or stops, short of SIGKILL and
// SIGSTOP, the terminal is left as it was found.
#ifndef CLI_PROMPT_PROMPT_H
#define CLI_PROMPT_PROMPT_H

#include "../console.h"

typedef struct Prompt Prompt;

// Takes the terminal, and the console's input. Null unless standard input and output are a terminal
// that can show it, this job is in its foreground, and there is no --json.
Prompt *prompt_open(const Performance *performance, Console *console);

// Shows an event that has just been heard.
void prompt_add(Prompt *prompt, const WendEvent *event);

// Passes typed lines to the console, and calls `serve` every few milliseconds, until that returns
// false or Ctrl-D is pressed.
void prompt_run(Prompt *prompt, bool (*serve)(void *user), void *user);

// Leaves the last picture on the screen, and gives the terminal back.
void prompt_close(Prompt *prompt);

#endif
