// A program for the build, which prints a man page or a shell's completions.
#include "completions.h"
#include "man_pages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool print(const char *name, char *const *paths)
{
    if (strcmp(name, "program") == 0) {
        print_program_page();
    } else if (strcmp(name, "song") == 0) {
        return print_song_page(paths);
    } else if (strcmp(name, "bash") == 0) {
        print_bash_completion();
    } else if (strcmp(name, "zsh") == 0) {
        print_zsh_completion();
    } else if (strcmp(name, "fish") == 0) {
        print_fish_completion();
    } else {
        fputs("Usage: make-manual program | song PAGE.md... | bash | zsh | fish\n", stderr);
        return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    const bool printed = argc > 1 ? print(argv[1], argv + 2) : print("", NULL);
    return printed && fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
