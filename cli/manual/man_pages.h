// The man pages.
#ifndef CLI_MANUAL_MAN_PAGES_H
#define CLI_MANUAL_MAN_PAGES_H

#include <stdbool.h>

// wend(1), from the tables that the wend program runs on.
void print_program_page(void);

// wend-song(5), from pages of Markdown: headings, paragraphs, lists, code and tables. `paths` ends
// with null. Returns false if one cannot be read.
bool print_song_page(char *const *paths);

#endif
