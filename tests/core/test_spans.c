// A note says where in the song's text it was written.
#include "support/suite.h"

#include <wend/engine.h>

#include <string.h>

// A song, and below it a ^ under each byte that one of its first bar's notes points to.
static const struct {
    const char *song;
    const char *marked;
} cases[] = {
    {"tracks: {a: {steps: 0 -2#v80 . Eb4+10}}", //
     "                    ^ ^^^      ^^^ ^^  "},
    {"title: é\ntracks: {a: {steps: '(1 1)  _ <3 4>'}}", //
     "         \n                      ^ ^      ^      "},
    {"tracks:\n a:\n  steps: |\n   0 1\n   1..2", //
     "       \n   \n          \n   ^ ^\n   ^^^^"},
    {"tracks:\n a:\n  steps: [0, # 1\n   1]", //
     "       \n   \n          ^     \n   ^ "},
    {"tracks: {a: {drums: {kick: x.X., snare: 3 of 8}}}", //
     "                           ^ ^          ^        "},
    {"tracks: {a: {steps: 5, rhythm: .x}}", //
     "                    ^           ^  "},
    {"tracks: {a: {choose: 7}}", //
     "                     ^  "},
    {"tracks: {a: {steps: \"\\u0035\"}}", //
     "                          ^   "},
    {"tracks: {a: {tune: jig}}", //
     "                        "},
};

static void mark(char *marked, WendTextSpan span)
{
    ck_assert_uint_le(span.offset + span.length, strlen(marked));
    memset(marked + span.offset, '^', span.length);
}

static void check(const char *text, const char *commands, const char *expected)
{
    char marked[128] = "";
    for (size_t i = 0; text[i]; i++) {
        marked[i] = text[i] == '\n' ? '\n' : ' ';
    }
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert_int_eq(wend_song_load_text(text, strlen(text), NULL, NULL, &song, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(song, NULL, &engine, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_send(engine, commands, NULL), WEND_OK);
    wend_engine_advance(engine, 1.99, 0);
    int notes = 0;
    for (const WendEvent *event; (event = wend_engine_poll(engine));) {
        if (event->type == WEND_EVENT_NOTE) {
            mark(marked, event->note.written);
            mark(marked, event->note.hit);
            notes++;
        }
    }
    ck_assert_int_gt(notes, 0);
    ck_assert_str_eq(marked, expected);
    wend_engine_free(engine);
    wend_song_release(song);
}

START_TEST(notes_point_to_their_steps_and_hits)
{
    check(cases[_i].song, "resume", cases[_i].marked);
}
END_TEST

START_TEST(a_commands_steps_are_not_in_the_song)
{
    check("tracks: {a: {steps: 0}}", "steps a 1 2", "                       ");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("spans");
    tcase_add_loop_test(tcase, notes_point_to_their_steps_and_hits, 0,
                        sizeof cases / sizeof *cases);
    tcase_add_test(tcase, a_commands_steps_are_not_in_the_song);
    Suite *suite = suite_create("spans");
    suite_add_tcase(suite, tcase);
    return suite;
}
