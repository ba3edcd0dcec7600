// The piano roll, drawn from events made here and read back as text.
#include "support/process.h"
#include "support/suite.h"

#include "export/piano_roll/piano_roll.h"

#include <stdlib.h>

#define BEAT ((int64_t)WEND_TICKS_PER_BEAT)
#define NOTE_TAG "<rect class=\"note\""

enum {
    TUNE,
    KIT
};

static WendTrackInfo tune;
static const WendTrackInfo kit = {.name = "kit", .drums = true};
static const WendTrackInfo *const tracks[] = {&tune, &kit};
static WendSongInfo song;
static WendDiagnostics *diagnostics;
static EventWriter *writer;
static FILE *out;
static char *svg;
static uint32_t last_id;

static void set_up(void)
{
    scratch_enter();
    tune = (WendTrackInfo){.name = "tune"};
    song = (WendSongInfo){.title = "Title",
                          .scale = "D dorian",
                          .tempo = 112.5,
                          .meter_count = 4,
                          .meter_unit = 4,
                          .track_count = 2,
                          .tracks = tracks};
    diagnostics = wend_diagnostics_new();
    out = fopen("roll.svg", "w");
    svg = NULL;
}

static void tear_down(void)
{
    writer->free(writer);
    fclose(out);
    free(svg);
    wend_diagnostics_free(diagnostics);
    scratch_leave();
}

static void begin(const char *only_track)
{
    writer = wend_roll_writer_new(&song, only_track, out);
}

static void send(WendEvent event)
{
    ck_assert_int_eq(writer->handle(writer, &event, diagnostics), WEND_OK);
}

static WendEvent note_on(int track, int key, int64_t tick, int velocity)
{
    // The planned length is wrong on purpose: only the off tells the real one.
    const WendNote note = {.id = ++last_id,
                           .key = key,
                           .velocity = velocity,
                           .beats = 99,
                           .mean_gain = 1,
                           .name = "N"};
    return (WendEvent){.type = WEND_EVENT_NOTE, .tick = tick, .track = track, .note = note};
}

static void play(WendEvent note, int64_t length)
{
    send(note);
    note.type = WEND_EVENT_NOTE_OFF;
    note.tick += length;
    send(note);
}

static void mark(WendEventType type, int64_t tick, const char *text)
{
    send((WendEvent){.type = type, .tick = tick, .track = -1, .text = text});
}

static void finish(int64_t tick)
{
    mark(WEND_EVENT_END, tick, NULL);
    ck_assert_int_eq(writer->finish(writer, diagnostics), WEND_OK);
    fflush(out);
    svg = file_read("roll.svg", NULL);
    if (*XMLLINT) {
        Outcome lint = process_run(ARGS(XMLLINT, "--noout", "--nonet", "roll.svg"));
        ck_assert_msg(lint.status == 0, "%.1000s", lint.err);
        outcome_free(&lint);
    }
}

// An attribute of the note that was drawn at `index`.
static double of_note(int index, const char *name)
{
    const char *at = svg;
    for (int i = 0; i <= index; i++) {
        at = strstr(at + 1, NOTE_TAG);
        ck_assert_ptr_nonnull(at);
    }
    char start[32];
    snprintf(start, sizeof start, " %s=\"", name);
    at = strstr(at, start);
    ck_assert_ptr_nonnull(at);
    return strtod(at + strlen(start), NULL);
}

START_TEST(notes_lie_at_their_time_and_pitch_until_their_offs)
{
    begin(NULL);
    play(note_on(TUNE, 60, 0, 96), BEAT);
    play(note_on(TUNE, 67, BEAT, 96), 2 * BEAT);
    play(note_on(TUNE, 60, 3 * BEAT, 96), BEAT / 2);
    finish(4 * BEAT);

    const double beat = of_note(0, "width");
    ck_assert_double_gt(beat, 100);
    ck_assert_double_eq_tol(of_note(1, "width"), 2 * beat, 0.05);
    ck_assert_double_eq_tol(of_note(2, "width"), beat / 2, 0.05);
    ck_assert_double_eq_tol(of_note(2, "x") - of_note(0, "x"), 3 * beat, 0.05);
    ck_assert_double_lt(of_note(1, "y"), of_note(0, "y"));
    ck_assert_double_eq(of_note(2, "y"), of_note(0, "y"));
    assert_contains(svg, "<title>tune: N, velocity 96, 0.5 beats at 1:4</title>");
    assert_contains(svg, ">D dorian \u00B7 112.5 BPM \u00B7 4/4 \u00B7 1 bar<");
}
END_TEST

START_TEST(velocity_fades_and_volume_make_a_note_fainter)
{
    begin(NULL);
    play(note_on(TUNE, 60, 0, 100), BEAT);
    play(note_on(TUNE, 60, BEAT, 50), BEAT);
    WendEvent faded = note_on(TUNE, 60, 2 * BEAT, 100);
    faded.note.mean_gain = 0.5;
    play(faded, BEAT);
    send((WendEvent){.type = WEND_EVENT_GAIN, .tick = 3 * BEAT, .gain = {.volume = 0, .fade = 1}});
    play(note_on(TUNE, 60, 3 * BEAT, 100), BEAT);
    finish(4 * BEAT);

    ck_assert_double_lt(of_note(1, "fill-opacity"), of_note(0, "fill-opacity"));
    ck_assert_double_eq(of_note(2, "fill-opacity"), of_note(1, "fill-opacity"));
    ck_assert_double_lt(of_note(3, "fill-opacity"), of_note(2, "fill-opacity"));
    ck_assert_double_gt(of_note(3, "fill-opacity"), 0.1);
}
END_TEST

START_TEST(drums_have_named_lanes_below_the_keys)
{
    begin(NULL);
    play(note_on(KIT, 100, 0, 96), 1);
    play(note_on(KIT, 38, BEAT, 96), 1);
    play(note_on(TUNE, 20, 2 * BEAT, 96), BEAT);
    finish(4 * BEAT);

    ck_assert_double_gt(of_note(0, "y"), of_note(2, "y"));
    ck_assert_double_gt(of_note(1, "y"), of_note(0, "y"));
    ck_assert_double_ge(of_note(0, "width"), 2);
    assert_contains(svg, ">key 100</text>");
    assert_contains(svg, wend_drum_name(38)->name);
}
END_TEST

START_TEST(a_stem_has_its_own_track_alone)
{
    begin(song.tracks[KIT]->name);
    play(note_on(TUNE, 60, 0, 96), BEAT);
    play(note_on(KIT, 36, BEAT, 96), BEAT);
    finish(4 * BEAT);
    ck_assert_uint_eq(count_of(svg, NOTE_TAG), 1);
    assert_contains(svg, ">kit</text>");
    assert_lacks(svg, "tune");
}
END_TEST

START_TEST(long_music_wraps_and_a_note_carries_over)
{
    begin(NULL);
    play(note_on(TUNE, 0, 31 * BEAT, 96), 3 * BEAT);
    mark(WEND_EVENT_ARRIVE, 64 * BEAT, "between systems");
    play(note_on(TUNE, 127, 95 * BEAT, 96), BEAT);
    mark(WEND_EVENT_ARRIVE, 96 * BEAT, "at the end");
    finish(96 * BEAT);

    ck_assert_uint_eq(count_of(svg, "class=\"system\""), 3);
    ck_assert_uint_eq(count_of(svg, NOTE_TAG), 3);
    ck_assert_double_eq_tol(of_note(1, "width"), 2 * of_note(0, "width"), 0.05);
    ck_assert_uint_eq(count_of(svg, "class=\"places\""), 2);
    assert_contains(svg, ">24</text>");
    assert_lacks(svg, ">25</text>");
}
END_TEST

START_TEST(changes_and_grades_are_marked)
{
    song.meter_count = 6;
    song.meter_unit = 8;
    begin(NULL);
    mark(WEND_EVENT_SCALE, 0, "E minor");
    mark(WEND_EVENT_SCALE, 3 * BEAT, "F lydian");
    send((WendEvent){.type = WEND_EVENT_TEMPO, .tick = 4 * BEAT, .track = -1, .tempo = {90}});
    send((WendEvent){
        .type = WEND_EVENT_JUDGE,
        .tick = 5 * BEAT,
        .track = -1,
        .judge = {.grade = WEND_GRADE_GOOD, .streak = 3, .error_ms = -70, .has_error = true}});
    finish(6 * BEAT);

    assert_contains(svg, ">E minor \u00B7 112.5 BPM \u00B7 6/8 \u00B7 2 bars<");
    assert_contains(svg, "<title>F lydian at 2:1</title>");
    assert_contains(svg, "<title>90 BPM at 2:2</title>");
    assert_contains(svg, "<title>good (-70 ms), streak 3, level 0 at 2:3</title>");
    assert_contains(svg, ">good</text>");
    assert_lacks(svg, "perfect");
}
END_TEST

static const struct {
    const char *given;
    const char *written;
} texts[] = {
    {"<b>R&B</b>", ">&lt;b&gt;R&amp;B&lt;/b&gt;</text>"},
    {"]]> \"a\" %s", ">]]&gt; \"a\" %s</text>"},
    {"caf\u00E9 \u6563 \U0001F3B5", ">caf\u00E9 \u6563 \U0001F3B5</text>"},
    {"a\nb\033c", ">a b\uFFFDc</text>"},
    {"caf\xE9", ">caf\uFFFD</text>"},                 // Latin-1
    {"\xEF\xBF\xBF", ">\uFFFD\uFFFD\uFFFD</text>"},   // U+FFFF
    {"\xED\xA0\x80!", ">\uFFFD\uFFFD\uFFFD!</text>"}, // a surrogate
    {"\xC0\xBC", ">\uFFFD\uFFFD</text>"},             // an overlong <
};

START_TEST(text_stays_text)
{
    song.title = tune.name = texts[_i].given;
    begin(NULL);
    play(note_on(TUNE, 60, 0, 96), BEAT);
    mark(WEND_EVENT_ARRIVE, BEAT, texts[_i].given);
    finish(4 * BEAT);
    ck_assert_uint_eq(count_of(svg, texts[_i].written), 3);
}
END_TEST

START_TEST(a_long_name_is_cut_between_characters)
{
    char name[1001] = "";
    for (size_t at = 0; at < 1000; at += 2) {
        snprintf(name + at, 3, "\u00E9");
    }
    song.title = tune.name = name;
    begin(NULL);
    play(note_on(TUNE, 60, 0, 96), BEAT);
    finish(BEAT);
    ck_assert_uint_eq(count_of(svg, "\u00E9\u2026</text>"), 2);
}
END_TEST

START_TEST(silence_of_no_length_is_still_a_picture)
{
    begin(NULL);
    finish(0);
    assert_contains(svg, ">C4</text>");
    assert_lacks(svg, "nan");
}
END_TEST

START_TEST(too_many_bars_are_refused)
{
    begin(NULL);
    WendEvent event = {.type = WEND_EVENT_BEAT, .tick = 4 * BEAT * ROLL_MAX_BARS, .track = -1};
    send(event);
    event.tick++;
    ck_assert_int_eq(writer->handle(writer, &event, diagnostics), WEND_ERROR_INPUT);
    assert_contains(wend_diagnostics_get(diagnostics, 0)->message, "at most 1000 bars");
}
END_TEST

START_TEST(too_many_notes_are_refused)
{
    begin(NULL);
    const WendEvent note = note_on(TUNE, 60, 0, 96);
    int taken = 0;
    while (taken <= ROLL_MAX_NOTES && writer->handle(writer, &note, diagnostics) == WEND_OK) {
        taken++;
    }
    ck_assert_int_eq(taken, ROLL_MAX_NOTES);
    assert_contains(wend_diagnostics_get(diagnostics, 0)->message, "at most 100000 notes");
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("roll");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_test(cases, notes_lie_at_their_time_and_pitch_until_their_offs);
    tcase_add_test(cases, velocity_fades_and_volume_make_a_note_fainter);
    tcase_add_test(cases, drums_have_named_lanes_below_the_keys);
    tcase_add_test(cases, a_stem_has_its_own_track_alone);
    tcase_add_test(cases, long_music_wraps_and_a_note_carries_over);
    tcase_add_test(cases, changes_and_grades_are_marked);
    tcase_add_loop_test(cases, text_stays_text, 0, sizeof texts / sizeof *texts);
    tcase_add_test(cases, a_long_name_is_cut_between_characters);
    tcase_add_test(cases, silence_of_no_length_is_still_a_picture);
    tcase_add_test(cases, too_many_bars_are_refused);
    tcase_add_test(cases, too_many_notes_are_refused);
    Suite *suite = suite_create("roll");
    suite_add_tcase(suite, cases);
    return suite;
}
