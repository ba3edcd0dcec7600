// A recording replays, whatever has happened to the files and however many loads were waiting.
#include "cases.h"
#include "storm.h"
#include "support/process.h"

#include <stdio.h>
#include <string.h>

#define VIEW "note {beat}{track}{key}/{bend}*{gain}|load {beat}|param {beat}{name}={value}"

// A live run, and its recording.
typedef struct Session {
    WendEngine *engine;
    Take take;
    Draft script;
} Session;

static WendEngine *engine_for(WendSong *song)
{
    WendEngine *engine = NULL;
    ck_assert_ptr_nonnull(song);
    ck_assert_int_eq(wend_engine_new(song, NULL, &engine, NULL), WEND_OK);
    wend_song_release(song);
    return engine;
}

static void begin(Session *session, const char *text)
{
    WendSong *song = NULL;
    scratch_enter();
    file_write("t.scl", "! a comment\r\nthirds\r\n2\r\n350.0\r\n2/1\r\n");
    file_write("song.yaml", text);
    ck_assert_int_eq(wend_song_load_file("song.yaml", NULL, &song, NULL), WEND_OK);
    Draft *script = &session->script;
    script->length = wend_song_to_script(song, script->text, sizeof script->text);
    session->engine = engine_for(song);
}

static void play(Session *session, const char *command, double seconds)
{
    ck_assert_int_eq(wend_engine_send(session->engine, command, NULL), WEND_OK);
    wend_engine_advance(session->engine, seconds, 0);
    size_t next = session->take.count;
    take_poll(&session->take, session->engine);
    for (char line[256]; next < session->take.count; next++) {
        const WendEvent *event = &session->take.events[next];
        if (event->type == WEND_EVENT_COMMAND) {
            wend_event_to_script(event, line, sizeof line);
            add(&session->script, "%s%s\n", event->command.files ? event->command.files : "", line);
        }
    }
}

// Replays it with none of its files left.
static void check_replay(Session *session, const char *view, const char *expected)
{
    play(session, "stop", 1);
    wend_engine_free(session->engine);
    ck_assert_str_eq(take_show(&session->take, view), expected);
    static const char *const files[] = {"song.yaml", "b.yaml", "c.yaml", "t.scl"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        remove(files[i]);
    }
    file_write("take.script", session->script.text);
    WendSong *song = NULL;
    ck_assert(!wend_song_load_recorded("other.yaml", "take.script", NULL, &song, NULL) && !song);
    ck_assert(!wend_song_load_recorded("./song.yaml", "take.script", NULL, &song, NULL));
    WendEngine *engine = engine_for(song);
    schedule(engine, session->script.text);
    Take replay = take_all(engine, 1);
    ck_assert_str_eq(take_show(&replay, VIEW), take_show(&session->take, VIEW));
    take_free(&replay);
    take_free(&session->take);
    scratch_leave();
}

#define BARS(step) "# a comment\r\n\r\ntracks:\r\n  m:\r\n    rate: bar\r\n    steps: " step

START_TEST(songs_that_were_edited_between_loads)
{
    Session session = {0};
    begin(&session, "\xEF\xBB\xBF" BARS("0"));
    play(&session, "", 1);
    file_write("song.yaml", BARS("|\r\n      1\r\n\r\n      1"));
    play(&session, "reload", 2);
    file_write("b.yaml", BARS("2"));
    play(&session, "load b.yaml", 2);
    file_write("b.yaml", BARS("3"));
    play(&session, "load b.yaml", 2);
    check_replay(&session, NAMES, "C4 D4 E4 F4");
}
END_TEST

START_TEST(tunings_that_were_edited_between_loads)
{
    Session session = {0};
    begin(&session, "scale: C t.scl\n" BARS("1"));
    play(&session, "", 1);
    file_write("t.scl", "fifths, by Jos\xE9\n2\n700.0\n2/1\n");
    play(&session, "reload", 2);
    file_write("t.scl", "\n2\n900.0\n2/1\n");
    play(&session, "scale C t.scl", 2);
    check_replay(&session, "note/m {beat}", "0 4 8");
}
END_TEST

// The song that never plays would clamp the value, and the newest has no such param.
START_TEST(commands_for_the_playing_song_behind_two_loads)
{
    Session session = {0};
    begin(&session, "params: {n: 0}\ntracks: {lead: {steps: 0, when: n < 5, sync: beat}}");
    file_write("b.yaml", "params: {n: {range: 0..1}}\n" BARS("2"));
    file_write("c.yaml", BARS("4"));
    play(&session, "", 0.1);
    play(&session, "load b.yaml", 0.1);
    play(&session, "load c.yaml", 0.1);
    play(&session, "volume lead 0.5", 0.5);
    play(&session, "set n 5", 2);
    check_replay(&session, NOTES, "0:C4 1:C4 4:G4");
}
END_TEST

START_TEST(a_scheduled_reload_that_follows_another_load)
{
    Session session = {0};
    begin(&session, BARS("0 1 2"));
    file_write("b.yaml", BARS("4"));
    schedule(session.engine, "6 reload");
    play(&session, "", 1);
    play(&session, "load b.yaml", 4);
    check_replay(&session, NOTES, "0:C4 4:G4 8:C4");
}
END_TEST

START_TEST(a_day_of_edits)
{
    Session session = {0};
    begin(&session, BARS("0"));
    FILE *script = fopen("take.script", "w");
    for (int i = 1; i <= 1000; i++) {
        fprintf(script, "file song.yaml\n| " TRACK("rate: 1 bar, steps: %d") "\n%d reload\n", i % 7,
                4 * i);
    }
    fputs("4001 stop\n", script);
    fclose(script);
    ck_assert_int_eq(wend_engine_schedule_file(session.engine, "take.script", NULL), WEND_OK);
    Take take = take_all(session.engine, 1);
    ck_assert_str_eq(strstr(take_show(&take, NOTES), " 3996:"), " 3996:A4 4000:B4");
    take_free(&take);
    scratch_leave();
}
END_TEST

START_TEST(a_wrong_text_is_refused_at_its_line)
{
    static const Fault faults[] = {
        {"0 mute m\n^| tempo: 90", "belongs under `file NAME`"},
        {"file a.yaml\n| tempo: 90\n0 mute ^x", "unknown track"},
    };
    check_refused_scripts(STEPS("0"), ALL(faults));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("recordings", songs_that_were_edited_between_loads,
                    tunings_that_were_edited_between_loads,
                    commands_for_the_playing_song_behind_two_loads,
                    a_scheduled_reload_that_follows_another_load, a_day_of_edits,
                    a_wrong_text_is_refused_at_its_line);
}
