// The table of verbs agrees with their parsers and with the manual.
#include "cases.h"
#include "storm.h"
#include "support/process.h"

#include <stdlib.h>

#define SONG                                                                      \
    "params: {n: 0, on: false}\n"                                                 \
    "paths: {ab: {from: a, to: b, steps: 0 1}}\n"                                 \
    "tracks: {m: {steps: 0}, w: {walk: true}, lead: {steps: 0 1, chart: true}}\n" \
    "cues: {sting: {steps: 0}}\n"

static const char *example_of(WendArgumentKind kind)
{
    static const char *const examples[] = {
        [WEND_ARGUMENT_PARAM] = "n",        [WEND_ARGUMENT_FLAG] = "on",
        [WEND_ARGUMENT_TRACK] = "m",        [WEND_ARGUMENT_CUE] = "sting",
        [WEND_ARGUMENT_BUS] = "music",      [WEND_ARGUMENT_PLACE] = "b",
        [WEND_ARGUMENT_PATH] = "ab",        [WEND_ARGUMENT_LANE] = "1",
        [WEND_ARGUMENT_VALUE] = "1",        [WEND_ARGUMENT_NUMBER] = "1",
        [WEND_ARGUMENT_SWITCH] = "off",     [WEND_ARGUMENT_DIRECTION] = "reverse",
        [WEND_ARGUMENT_TIME] = "2:1",       [WEND_ARGUMENT_DURATION] = "1 beat",
        [WEND_ARGUMENT_SCALE] = "D dorian", [WEND_ARGUMENT_CHORD] = "F#m7",
        [WEND_ARGUMENT_STEPS] = "0 (1 2)",  [WEND_ARGUMENT_FILE] = "song.yaml",
        [WEND_ARGUMENT_COMMAND] = "mute m",
    };
    ck_assert((size_t)kind < COUNT_OF(examples) && examples[kind]);
    return examples[kind];
}

// Sends the verb with its first `count` arguments, perhaps with their special words.
static bool is_accepted(const WendVerb *verb, size_t count, bool with_words)
{
    Draft command = {0};
    add(&command, "%s", verb->name);
    for (size_t i = 0; i < count; i++) {
        const WendArgument *argument = verb->arguments[i];
        const bool is_tempo = i == 0 && strstr(verb->usage, "BPM");
        const bool stands_alone = with_words && argument->kind == WEND_ARGUMENT_TRACK; // solo off
        const char *example = is_tempo ? "90" : example_of(argument->kind);
        add(&command, " %s %s %s", argument->keyword ? argument->keyword : "",
            argument->repeats && !stands_alone ? example : "",
            with_words && argument->word ? argument->word : example);
    }
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert_int_eq(wend_song_load_file("song.yaml", NULL, &song, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(song, NULL, &engine, NULL), WEND_OK);
    const WendStatus status = wend_engine_send(engine, command.text, NULL);
    wend_engine_free(engine);
    wend_song_release(song);
    return status == WEND_OK;
}

START_TEST(each_verb_takes_the_arguments_that_its_row_lists)
{
    scratch_enter();
    file_write("song.yaml", SONG);
    for (size_t i = 0; wend_verb(i); i++) {
        const WendVerb *verb = wend_verb(i);
        for (size_t count = 0; count == 0 || verb->arguments[count - 1]; count++) {
            const bool whole = !verb->arguments[count] || !verb->arguments[count]->required;
            ck_assert_msg(is_accepted(verb, count, false) == whole &&
                              is_accepted(verb, count, true) == whole,
                          "%s, with %zu arguments", verb->name, count);
        }
    }
    scratch_leave();
}
END_TEST

// The commands in the first column of the manual's tables of them, each behind a newline.
static void list_documented(Draft *forms)
{
    char *page = file_read(SOURCE_ROOT "/docs/commands.md", NULL);
    bool in_table = false;
    for (char *line = strtok(page, "\n"); line; line = strtok(NULL, "\n")) {
        in_table = *line == '|' && (in_table || strstr(line, "| command |") == line);
        const char *end = line + 1 + strcspn(line + 1, "|");
        for (const char *at = line; in_table && (at = strchr(at, '`')) && at < end;) {
            const size_t length = strcspn(++at, "`");
            add(forms, "\n%.*s ", (int)length, at);
            at += length + 1;
        }
    }
    free(page);
}

START_TEST(the_manual_has_every_verb_and_no_other)
{
    Draft forms = {0};
    Draft names = {0};
    list_documented(&forms);
    for (size_t i = 0; wend_verb(i); i++) {
        const size_t start = names.length;
        add(&names, "\n%s ", wend_verb(i)->name);
        ck_assert_msg(strstr(forms.text, names.text + start), "no row for %s", wend_verb(i)->name);
    }
    for (const char *form = forms.text; form; form = strchr(form + 1, '\n')) {
        Draft name = {0};
        add(&name, "%.*s ", (int)strcspn(form, " "), form);
        ck_assert_msg(strstr(names.text, name.text), "no such verb:%s", name.text);
    }
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("verbs", each_verb_takes_the_arguments_that_its_row_lists,
                    the_manual_has_every_verb_and_no_other);
}
