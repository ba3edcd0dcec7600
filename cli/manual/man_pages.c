#include "man_pages.h"

#include "../commands.h"
#include "../flags.h"
#include "roff.h"

#include <wend/engine.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char closing[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B WEND_SOUNDFONT\n"
    "The SoundFont to use when neither the command line nor the song names one.\n"
    ".TP\n.B NO_COLOR\n"
    "Turns colours off.\n"
    ".SH FILES\n"
    ".TP\n.I " DATA_FOLDER "/examples\n"
    "Songs, with scripts to play them by.\n"
    ".TP\n.I " DATA_FOLDER "/scales\n"
    "Tunings, as Scala files.\n"
    ".SH EXIT STATUS\n"
    "0 for success, 1 for bad input or a failure, and 2 for wrong usage.\n"
    ".SH SEE ALSO\n"
    ".BR wend\\-song (5)\n";

// As in the program's help, an indented line is printed as it is and an empty one ends a paragraph.
static void print_text(const char *text)
{
    bool verbatim = false;
    for (size_t length = 0; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        if (verbatim != (*text == ' ')) {
            verbatim = !verbatim;
            puts(verbatim ? ".EX" : ".EE");
        }
        if (length == 0) {
            puts(".PP");
        } else if (verbatim) {
            roff_literal_line(text, length);
        } else {
            roff_prose(text, length);
        }
    }
    fputs(verbatim ? ".EE\n" : "", stdout);
}

static void print_usage(const Subcommand *command)
{
    printf("\\fBwend %s\\fR%s", command->name, *command->operands ? " " : "");
    roff_literal(command->operands, strlen(command->operands));
    puts(command->groups ? " [FLAGS]" : "");
}

static void print_flags(unsigned groups)
{
    for (const Flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        if (!(flag->group & groups)) {
            continue;
        }
        fputs(".TP\n", stdout);
        if (flag->letter) {
            printf("\\fB\\-%c\\fR, ", flag->letter);
        }
        fputs("\\fB\\-\\-", stdout);
        roff_literal(flag->name, strlen(flag->name));
        printf("\\fR%s\\fI%s\\fR\n", flag->value ? " " : "", flag->value ? flag->value : "");
        roff_prose(flag->help, strlen(flag->help));
    }
}

static void print_command(const Subcommand *command)
{
    const bool shares = (command->groups & SHARED_GROUPS) == SHARED_GROUPS;
    printf(".SS %s\n", command->name);
    print_text(command->details);
    fputs(shares ? ".PP\nIt takes the SHARED FLAGS.\n" : "", stdout);
    print_flags(shares ? command->groups & ~SHARED_GROUPS : command->groups);
    puts(".PP");
    print_text(command->examples);
}

static void print_verbs(void)
{
    puts(".SH VERBS\nScripts, the standard input of \\fBwend play\\fR and the service take these.");
    for (size_t i = 0; wend_verb(i); i++) {
        const WendVerb *verb = wend_verb(i);
        fputs(".TP\n\\fB", stdout);
        roff_literal(verb->usage, strlen(verb->usage));
        puts("\\fR");
        roff_prose(verb->help, strlen(verb->help));
    }
}

void print_program_page(void)
{
    roff_begin("wend", 1, "play and arrange melodies written as steps in a scale");
    puts(".SH SYNOPSIS\n.nf");
    for (const Subcommand *const *command = commands; *command; command++) {
        print_usage(*command);
    }
    puts("\\fBwend \\-\\-version\\fR\n.fi\n.SH DESCRIPTION\n"
         "Wend plays melodies written as steps in a scale, and arranges them as you play.\n"
         "It sounds through a built-in synth or on MIDI ports, and writes files.\n.PP");
    print_text(input_help);
    puts(".SH COMMANDS\nEach explains itself with \\fB\\-h\\fR or \\fB\\-\\-help\\fR.");
    for (const Subcommand *const *command = commands; *command; command++) {
        print_command(*command);
    }
    puts(".SH SHARED FLAGS\nThose for the music replace the song's own values.\n"
         "Defaults are in brackets.");
    print_flags(SHARED_GROUPS);
    print_verbs();
    fputs(closing, stdout);
}

typedef struct MarkdownState {
    char *columns;      // the first row of the table that is under way, or null
    bool fenced;        // within ```
    bool verbatim;      // the last line was printed as it is
    bool after_blank;   // the last line was empty
    bool after_heading; // nothing has been printed since a heading
} MarkdownState;

typedef struct TableCell {
    const char *text;
    size_t length;
} TableCell;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// Reads the cell behind the bar at `*row`, and leaves that at the next bar.
static bool next_cell(const char **row, TableCell *cell)
{
    if (!**row || !(*row)[1]) {
        return false;
    }
    const char *end = *row + 1;
    for (bool in_code = false; *end && (*end != '|' || in_code || end[-1] == '\\'); end++) {
        in_code ^= *end == '`';
    }
    cell->text = *row + 1 + strspn(*row + 1, " ");
    cell->length = (size_t)(end - cell->text);
    while (cell->length > 0 && cell->text[cell->length - 1] == ' ') {
        cell->length--;
    }
    *row = end;
    return true;
}

static void print_label(TableCell column)
{
    fputs("\\fI", stdout);
    for (const char *at = column.text; at < column.text + column.length; at++) {
        roff_literal(at, *at != '`');
    }
    puts(":\\fR");
}

// A terminal is too narrow for tables of prose, so each row becomes an entry under its first cell.
static void print_row(const char *row, const char *columns)
{
    TableCell cell;
    TableCell column;
    puts(".TP");
    for (int index = 0, printed = 0; next_cell(&row, &cell) && next_cell(&columns, &column);
         index++) {
        if (index > 0 && cell.length == 0) {
            continue;
        }
        fputs(++printed > 2 ? ".br\n" : "", stdout);
        const bool alone = index == 1 && strlen(columns) <= 1;
        if (index > 0 && !alone && !starts_with(column.text, "meaning")) {
            print_label(column);
        }
        roff_prose(cell.text, cell.length);
    }
}

static void print_heading(const char *line)
{
    const size_t level = strspn(line, "#");
    fputs(level == 1 ? ".SH " : ".SS ", stdout);
    for (const char *at = line + level + 1; *at; at++) {
        if (*at != '`') {
            putchar(level == 1 ? toupper((unsigned char)*at) : *at);
        }
    }
    putchar('\n');
}

static void set_verbatim(MarkdownState *page, bool verbatim)
{
    if (page->verbatim != verbatim) {
        page->verbatim = verbatim;
        puts(verbatim ? ".IP\n.EX" : ".EE");
    }
}

static void print_line(MarkdownState *page, const char *line)
{
    if (starts_with(line, "```")) {
        page->fenced = !page->fenced;
        return;
    }
    const bool indented = starts_with(line, "    ") && (page->after_blank || page->verbatim);
    set_verbatim(page, page->fenced || indented);
    if (page->verbatim) {
        line += page->fenced ? 0 : 4;
        roff_literal_line(line, strlen(line));
    } else if (!*line || starts_with(line, "![")) {
        free(page->columns);
        *page = (MarkdownState){.after_blank = true, .after_heading = page->after_heading};
        return;
    } else if (*line == '#') {
        print_heading(line);
    } else if (*line == '|' && !page->columns) {
        page->columns = checked(strdup(line));
    } else if (*line == '|') {
        if (!starts_with(line, "|-")) {
            print_row(line, page->columns);
        }
    } else if (starts_with(line, "- ")) {
        puts(".IP \\(bu 2");
        roff_prose(line + 2, strlen(line + 2));
    } else {
        fputs(page->after_blank && !page->after_heading ? ".PP\n" : "", stdout);
        line += strspn(line, " ");
        roff_prose(line, strlen(line));
    }
    page->after_blank = false;
    page->after_heading = *line == '#' && !page->verbatim;
}

static bool print_file(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        return false;
    }
    MarkdownState page = {0};
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, file) >= 0) {
        line[strcspn(line, "\r\n")] = '\0';
        print_line(&page, line);
    }
    print_line(&page, "");
    free(page.columns);
    free(line);
    fclose(file);
    return true;
}

bool print_song_page(char *const *paths)
{
    roff_begin("wend-song", 5, "the format of Wend's songs, steps and scripts");
    for (; *paths; paths++) {
        if (!print_file(*paths)) {
            return false;
        }
    }
    puts(".SH SEE ALSO\n.BR wend (1)");
    return true;
}
