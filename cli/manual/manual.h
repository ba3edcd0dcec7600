// A program for the build. It prints the man pages and the shells' completions, from the tables
// that the wend program itself runs on and from the manual in docs/.
#ifndef CLI_MANUAL_MANUAL_H
#define CLI_MANUAL_MANUAL_H

#include "../commands.h"
#include "../flags.h"

void print_program_page(void);

// `paths` are pages of Markdown, and then null. Returns false if one cannot be read.
bool print_song_page(char *const *paths);

void print_bash_completion(void);
void print_zsh_completion(void);
void print_fish_completion(void);

// What a shell can offer as a flag's value, or as a command's operands.
typedef enum OfferKind {
    OFFER_NOTHING,
    OFFER_FILES,
    OFFER_FOLDERS,
    OFFER_WORDS,
    OFFER_LINES, // that a command prints
} OfferKind;

typedef struct Offer {
    OfferKind kind;
    void (*print_words)(void); // with spaces between; none needs quoting
    const char *command;
} Offer;

Offer flag_offer(const Flag *flag);
Offer operand_offer(const Subcommand *command);
void print_command_names(void);

// The flag that follows `previous`, or with null the first, among those that `command` takes.
const Flag *next_flag(const Subcommand *command, const Flag *previous);

#endif
