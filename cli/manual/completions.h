// The shells' completions, from the tables that the wend program runs on.
#ifndef CLI_MANUAL_COMPLETIONS_H
#define CLI_MANUAL_COMPLETIONS_H

void print_bash_completion(void);
void print_zsh_completion(void);
void print_fish_completion(void);

#endif
