// Damaged songs and scripts are either refused with a reason or played soundly.
#include "cases.h"
#include "storm.h"

#include <stdlib.h>
#include <string.h>

enum {
    MUTANTS = 1500,
};

static void mutate(Draft *draft, Rng *rng)
{
    const Draft old = *draft;
    const int at = roll(rng, (int)old.length);
    const int cut = roll(rng, 3) ? roll(rng, 2) : roll(rng, 12);
    const char *insert = PICK(rng, "", "", "0", "9", "-", ".", "99999999999", "0.0001", "/", " ",
                              "\n", "\t", "\r", ",", ":", "(", ")", "[", "]", "{", "}", "'", "\"",
                              "#", "&a ", "*a", "<<: ", "!", "?", "_", "+", "*", ">", "|", "b", "s",
                              "\\", "%", "♯", "\xE2", "\xFF", " loop", " over ", "''", "[]", "{}");
    *draft = (Draft){0};
    add(draft, "%.*s%s", at, old.text, insert);
    if (roll(rng, 20) > 0 || at == 0) {
        add(draft, "%s", old.text + MIN((size_t)(at + cut), old.length - 1));
    }
}

// With no terminator, so that a sanitizer sees any reading past the end.
static char *exact_copy(const Draft *draft)
{
    char *copy = malloc(draft->length);
    ck_assert_ptr_nonnull(copy);
    return memcpy(copy, draft->text, draft->length);
}

static void check_reason(WendStatus status, WendDiagnostics *diagnostics, const Draft *draft)
{
    const WendDiagnostic *last = NULL;
    for (size_t i = 0; wend_diagnostics_get(diagnostics, i); i++) {
        last = wend_diagnostics_get(diagnostics, i);
    }
    const bool explained = status == WEND_ERROR_INPUT && last && last->status == status &&
                           last->line > 0 && last->column > 0;
    ck_assert_msg(status == WEND_OK || explained, "%s", draft->text);
    wend_diagnostics_clear(diagnostics);
}

// Returns whether the script was taken. The song is played either way.
static bool play(WendSong *song, const Draft *script, WendDiagnostics *diagnostics)
{
    WendEngine *engine = NULL;
    ck_assert_int_eq(wend_engine_new(song, NULL, &engine, NULL), WEND_OK);
    char *text = exact_copy(script);
    const WendStatus status = wend_engine_schedule(engine, text, script->length, NULL, diagnostics);
    free(text);
    check_reason(status, diagnostics, script);
    schedule(engine, "34 stop");
    Take take = take_all(engine, 1);
    check_well_formed(&take);
    take_free(&take);
    return status == WEND_OK;
}

START_TEST(songs)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    int loaded = 0;
    for (int seed = 0; seed < MUTANTS; seed++) {
        Rng rng = (Rng)seed;
        Draft draft = {0};
        Draft script = {0};
        add_song(&draft, &rng);
        add_script(&script, &rng, 10);
        for (int i = 0; i <= seed % 2; i++) {
            mutate(&draft, &rng);
        }
        char *text = exact_copy(&draft);
        WendSong *song = NULL;
        const WendStatus status =
            wend_song_load_text(text, draft.length, NULL, NULL, &song, diagnostics);
        free(text);
        check_reason(status, diagnostics, &draft);
        if (song) {
            ck_assert_int_eq(wend_song_check(song, diagnostics), WEND_OK);
            play(song, &script, diagnostics);
            loaded++;
        }
        wend_song_release(song);
    }
    ck_assert(loaded > MUTANTS / 50 && loaded < MUTANTS / 2);
    wend_diagnostics_free(diagnostics);
}
END_TEST

START_TEST(scripts)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    Rng rng = 1;
    Draft draft = {0};
    add_song(&draft, &rng);
    WendSong *song = song_of(draft.text);
    int taken = 0;
    for (int i = 0; i < MUTANTS; i++) {
        Draft script = {0};
        add_script(&script, &rng, 4);
        mutate(&script, &rng);
        taken += play(song, &script, diagnostics);
    }
    ck_assert(taken > MUTANTS / 50 && taken < MUTANTS / 2);
    wend_song_release(song);
    wend_diagnostics_free(diagnostics);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("mutants", songs, scripts);
}
