// Restoring a save into a song that has been edited since.
#include "cases.h"
#include "storm.h"
#include "support/process.h"

#include <stdlib.h>

static char *save_of(WendEngine *engine)
{
    char *save = NULL;
    ck_assert_int_eq(wend_engine_save(engine, &save, NULL), WEND_OK);
    return save;
}

// The first `old` in the text becomes `new`; with `everywhere`, each does.
static Draft replaced(const char *text, const char *old, const char *new, bool everywhere)
{
    Draft result = {0};
    const char *at = strstr(text, old);
    for (; at; at = everywhere ? strstr(text, old) : NULL) {
        add(&result, "%.*s%s", (int)(at - text), text, new);
        text = at + strlen(old);
    }
    add(&result, "%s", text);
    return result;
}

// A song is saved at `seconds`, and goes on in an edit of it for eight beats.
typedef struct Patch {
    const char *song;
    const char *old;
    const char *new;
    const char *script;
    double seconds;
    const char *view;
    const char *expected;
    const char *warnings;
} Patch;

#define BARS(steps) TRACK("rate: 1/1, steps: " steps)
#define HEAT "params: {heat: {start: 1, range: 0..9}, mood: [calm, wild], on: false}\n"
#define PARTS "sections: {a: {bars: 2}, b: {bars: 1}, c: {bars: 1}}\n"
#define FORM PARTS "form: a b a c\n" STEPS("0")
#define MAP                                                                             \
    "paths: {p: {from: x, to: y, steps: 0 1 2 3}, q: {from: y, to: z, steps: 4 5 6}}\n" \
    "tracks: {w: {walk: true}}\n"
#define PARAMS "param {name}={value}"
#define SECTIONS "section {beat}:{name}"
#define GONE "the song no longer has "

static const Patch patches[] = {
    // Params.
    {HEAT STEPS("0"), "heat: {start: 1, range: 0..9}, mood: [calm, wild]",
     "mood: [odd, calm, wild], heat: {start: 1, range: 0..9}", "0 set heat 7\n0 set mood wild", 1,
     PARAMS, "mood=wild heat=7", ""},
    {HEAT STEPS("0"), "0..9", "0..5", "0 set heat 7", 1, PARAMS, "heat=5",
     "the param 'heat' no longer allows its saved value;"},
    {HEAT STEPS("0"), "wild", "tense", "0 set mood wild\n0 set on true", 1, PARAMS, "on=true",
     "the param 'mood' no longer allows its saved value;"},
    {HEAT STEPS("0"), "on: false", "on: {start: 0, range: 0..3}", "0 pulse on", 1, PARAMS, "",
     "the param 'on' no longer allows its saved value;"},
    {HEAT STEPS("0"), "heat:", "warmth:", "0 set heat 9 over 9 bars\n0 pulse on", 1,
     "param {beat}:{name}={value}", "0:on=true 2:on=false", GONE "the param 'heat';"},
    // Tracks and clips.
    {BARS("0 1 2 3"), "0 1 2 3", "7 8 9", "", 4, NOTES, "0:E5 4:C5", ""},
    {TRACK("steps: 0, rate: 1/1, volume: 0.5"), "0.5", "0.25", "", 4, "gain {volume}", "0.25", ""},
    {TRACK("steps: 0, rate: 1/1, volume: 0.5"), "0.5", "0.25", "0 volume m 0.8", 4, "gain {volume}",
     "0.8", ""},
    {"tracks: {a: {steps: 0, rate: 1/1}, b: {steps: 1, rate: 1/1}}", "a: {steps: 0", "c: {steps: 2",
     "0 mute a\n0 octave b 5", 4, NOTES, "0:E4 0:D5 4:E4 4:D5", GONE "the track 'a';"},
    {TRACK("rate: 1/1, clips: {one: {steps: 0}}"), "one: {steps: 0", "two: {steps: 1", "", 5, NOTES,
     "0:D4 2:D4 6:D4", GONE "the clip 'one';"},
    {HEAT TRACK("steps: 0, rate: 1/1, when: on, fade: 1 bar"), ", when: on, fade: 1 bar", "", "", 4,
     "note {beat}:{gain}", "0:1 4:1", ""},
    {HEAT BARS("0"), ", on: false", "", "0 steps m 1?on 2", 4, NOTES, "0:C4 4:C4",
     "the command 'steps m 1?on 2' no longer fits the song;" GONE "the param 'on';"},
    {"cues: {a: {steps: 0, sync: bar}, b: {steps: 1, sync: bar}}\n" STEPS("."),
     "a: {steps: 0, sync: bar}, ", "", "1 cue a\n1 cue b", 1, NOTES, "2:D4", GONE "the cue 'a';"},
    // Time.
    {"tempo: 120\n" STEPS("0"), "120", "90", "", 1, "tempo {bpm}", "90", ""},
    {"tempo: 120\n" STEPS("0"), "120", "90", "0 tempo 150", 1, "tempo {bpm}", "150", ""},
    {"meter: 4/4\n" STEPS("0"), "4/4", "3/4", "", 5, "bar {beat}:{bar}", "0:3 3:4 6:5",
     "the meter has changed, so the music goes on from the start of bar 3;"},
    // Sections and the form.
    {PARTS STEPS("0"), "{a:", "{intro: {bars: 1}, a:", "", 3, SECTIONS, "0:a 2:b 6:c", ""},
    {PARTS STEPS("0"), "a: {bars: 2}", "a: {bars: 3}", "", 3, SECTIONS, "0:a 6:b", ""},
    {PARTS STEPS("0"), "a: {bars: 2}", "a: {bars: 1}", "", 3, SECTIONS, "0:a 2:b 6:c", ""},
    {PARTS STEPS("0"), "a: {bars: 2}, ", "", "", 2, SECTIONS, "0:b 4:c", GONE "the section 'a';"},
    {PARTS BARS("0"), "a: {bars: 2}", "a: {bars: 2, scale: D major}", "", 2, NOTES, "0:D4 4:C4",
     ""},
    {FORM, "a b a c", "c a b a c b", "", 9, SECTIONS, "0:a 2:c 6:b", ""},
    // The walker and the score.
    {MAP, "0 1 2 3", "0 0 1 1 2 2 3 3", "0 go y", 0.9, NAMES, "C4 E4 E4 F4 F4", ""},
    {MAP, "p: {", "road: {", "0 go z", 0.9, NAMES, "C4 D4 E4 F4 G4 A4 B4", GONE "the path 'p';"},
    {MAP, "to: z", "to: v", "0 go z", 0.9, NAMES, "D4",
     "the command 'go z' no longer fits the song;"},
    {"judge: {grid: 1/8}\n" STEPS("0"), "1/8", "1/1", "0 auto on", 2, "judge {beat}:{streak}",
     "0:9 4:10", ""},
};

static Draft adapt(WendEngine *engine, const char *save)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    const WendStatus status = wend_engine_restore_adapted(engine, save, strlen(save), diagnostics);
    Draft warnings = {0};
    for (size_t i = 0; wend_diagnostics_get(diagnostics, i); i++) {
        add(&warnings, "%s;", wend_diagnostics_get(diagnostics, i)->message);
    }
    ck_assert_msg(status == WEND_OK, "%s", warnings.text);
    wend_diagnostics_free(diagnostics);
    return warnings;
}

START_TEST(what_still_exists_is_kept_and_the_rest_is_warned_of)
{
    int failures = 0;
    for (const Patch *patch = patches; patch < patches + COUNT_OF(patches); patch++) {
        WendEngine *engine = engine_of(patch->song, NULL);
        schedule(engine, patch->script);
        wend_engine_advance(engine, patch->seconds, 0);
        char *save = save_of(engine);
        wend_engine_free(engine);
        engine = engine_of(replaced(patch->song, patch->old, patch->new, false).text, NULL);
        ck_assert_int_eq(wend_engine_restore(engine, save, strlen(save), NULL), WEND_ERROR_INPUT);
        const Draft warnings = adapt(engine, save);
        schedule(engine, "8 stop");
        Take take = take_all(engine, 1);
        const char *heard = take_show(&take, patch->view);
        if (strcmp(heard, patch->expected) != 0 || strcmp(warnings.text, patch->warnings) != 0) {
            fprintf(stderr, "'%s' to '%s' gave '%s' and '%s'\n", patch->old, patch->new, heard,
                    warnings.text);
            failures++;
        }
        take_free(&take);
        wend_free(save);
    }
    ck_assert_int_eq(failures, 0);
}
END_TEST

// The song of the storms, with a chart, saved after some random commands. The caller frees the
// save.
static char *stormy_save(Draft *song, Rng *rng)
{
    add_song(song, rng);
    add(song, "%s", PICK(rng, "", "  keys: {choose: 0 2 4, chart: {preview: 3 beats}}\n"));
    WendEngine *engine = engine_of(song->text, NULL);
    for (int blocks = roll(rng, 40); blocks > 0; blocks--) {
        Draft command = {0};
        add_command(&command, rng);
        ck_assert(!wend_engine_send(engine, command.text, NULL));
        wend_engine_advance(engine, (1 + roll(rng, 700)) / 1000.0, 0);
        while (wend_engine_poll(engine)) {
        }
    }
    char *save = save_of(engine);
    wend_engine_free(engine);
    return save;
}

#define MUSIC                                                                     \
    "note {beat}:{track}:{name}+{beats}v{velocity}*{gain}|section {beat}:{name}|" \
    "cue {beat}:{name}|mix {beat}|judge {beat}:{grade}:{score}|arrive {place}|tempo {bpm}"

START_TEST(an_edit_that_changes_no_note_changes_none_after_the_save)
{
    size_t length = 0;
    for (int seed = 0; seed < 100; seed++) {
        Rng rng = (Rng)seed;
        Draft song = {0};
        Draft script = {0};
        char *save = stormy_save(&song, &rng);
        add_script(&script, &rng, 10);
        const Draft edited = replaced(song.text, "params: {", "params: {new: false, ", false);
        WendEngine *engines[] = {engine_of(song.text, NULL), engine_of(edited.text, NULL)};
        Take takes[2];
        const char *music[2];
        for (int i = 0; i < 2; i++) {
            ck_assert_uint_eq(adapt(engines[i], save).length, 0);
            schedule(engines[i], script.text);
            takes[i] = take_all(engines[i], 1);
            music[i] = take_show(&takes[i], MUSIC);
        }
        size_t same = 0;
        while (music[0][same] && music[0][same] == music[1][same]) {
            same++;
        }
        ck_assert_msg(music[0][same] == music[1][same], "seed %d:\n%.300s\n%.300s", seed,
                      music[0] + same - MIN(same, 40), music[1] + same - MIN(same, 40));
        length += same;
        take_free(&takes[0]);
        take_free(&takes[1]);
        wend_free(save);
    }
    ck_assert_uint_gt(length, 100 * 1000);
}
END_TEST

// Renames, changes of kind and range, and new shapes of the map.
static const char *const substitutions[][2] = {
    {"lead:", "solo:"},
    {"pool:", "lake:"},
    {"fill", "roll"},
    {"sting", "stab"},
    {"calm", "rest"},
    {"fight", "brawl"},
    {"intro", "dawn"},
    {"hit", "hurt"},
    {"{a: {", "{d: {"},
    {" c: {", " e: {"},
    {"ab:", "ba:"},
    {"from: a, to: b", "from: b, to: a"},
    {"to: c", "to: x"},
    {": b,", ": q,"},
    {"1..5", "2..3"},
    {"on: true", "on: {start: 1, range: 0..1}"},
    {"hit: {start: false, hold: 1.3s}", "hit: false"},
    {"bars: 1", "bars: 3"},
    {"bars: 2", "bars: 1"},
    {"calm intro calm loop", "intro calm"},
    {"levels: [1, 3]", "levels: [2]"},
    {"0 2 4, chart", "0, chart"},
    {", chart: {preview: 3 beats}", ""},
    {"sting: {", "pad2: {"},
};

// Removes a random line, or swaps it with the next.
static Draft with_a_line_edited(const char *text, Rng *rng)
{
    const char *line = strchr(text + roll(rng, (int)strlen(text) - 1), '\n') + 1;
    const int length = (int)strcspn(line, "\n") + (*line != '\0');
    const int next = roll(rng, 2) && line[length] ? (int)strcspn(line + length, "\n") + 1 : 0;
    Draft result = {0};
    add(&result, "%.*s%.*s%.*s%s", (int)(line - text), text, next, line + length, next ? length : 0,
        line, line + length + next);
    return result;
}

// Makes a few random edits, each of which leaves a song that loads.
static void edit_at_random(Draft *song, Rng *rng)
{
    for (int edits = 1 + roll(rng, 12); edits > 0; edits--) {
        const char *const *pair = substitutions[roll(rng, COUNT_OF(substitutions))];
        const Draft edited = roll(rng, 2) ? replaced(song->text, pair[0], pair[1], true)
                                          : with_a_line_edited(song->text, rng);
        WendSong *loaded = NULL;
        if (!wend_song_load_text(edited.text, edited.length, NULL, NULL, &loaded, NULL)) {
            *song = edited;
        }
        wend_song_release(loaded);
    }
}

// The deck that results must also be one that a strict restore takes.
START_TEST(any_edit_is_safe)
{
    size_t notes = 0;
    int warned = 0;
    for (int seed = 0; seed < 250; seed++) {
        Rng rng = (Rng)seed;
        Draft song = {0};
        char *save = stormy_save(&song, &rng);
        if (seed % 2) { // other steps, lengths, meters, tempos and fades under the same names
            song = (Draft){0};
            add_song(&song, &rng);
        }
        edit_at_random(&song, &rng);
        WendEngine *engine = engine_of(song.text, NULL);
        warned += adapt(engine, save).length > 0;
        Take take = {0};
        for (int block = 0; block < 12; block++) {
            wend_engine_advance(engine, block ? 0.4 : 0.001, 0);
            take_poll(&take, engine);
            char *again = block % 4 ? NULL : save_of(engine);
            WendEngine *other = again ? engine_of(song.text, NULL) : NULL;
            ck_assert_msg(!other || !wend_engine_restore(other, again, strlen(again), NULL),
                          "seed %d, block %d", seed, block);
            wend_engine_free(other);
            wend_free(again);
            Draft command = {0};
            add_command(&command, &rng);
            wend_engine_send(engine, command.text, NULL); // it may name what has gone
        }
        wend_engine_send(engine, "stop", NULL);
        wend_engine_advance(engine, 1, 0);
        take_poll(&take, engine);
        notes += check_well_formed(&take);
        take_free(&take);
        wend_engine_free(engine);
        wend_free(save);
    }
    ck_assert_uint_gt(notes, 250 * 20);
    ck_assert_int_gt(warned, 125);
}
END_TEST

#define RELEASED_SONG HEAT "tracks: {m: {steps: 0 1 2 3, rate: 1/1, volume: 0.5}}\n"

// As release 0.1.0 wrote it, at the third bar line and after `set heat 7`.
static const char version_1[] = "wend-save 1 0560cabda9ca119c\n"
                                "song c6e70eb8619b885d 0000000000000000\n"
                                "clock 161280 4000000 0 0 0\n"
                                "tempos 1 161280 120000\n"
                                "bars 0 0 0 0\n"
                                "params 7 0 0\n"
                                "holds 0\n"
                                "sections -1\n"
                                "cues 0\n"
                                "tempo 1 0 0\n"
                                "scale 0 -\n"
                                "master 0 1 0 -1\n"
                                "track 0 0 0 0 -1 -\n"
                                "plays 1 1 0 0 0 0 0 0 0 1 1 0 1 0 x3fe0000000000000 0 1 0\n"
                                "judge 0 0 0 0 0 0 0 1 0\n";

START_TEST(a_save_with_no_names_is_matched_by_order_or_refused)
{
    WendEngine *engine = engine_of(replaced(RELEASED_SONG, "0.5", "0.25", false).text, NULL);
    assert_contains(adapt(engine, version_1).text, "matched by their order");
    schedule(engine, "8 stop");
    Take take = take_all(engine, 1);
    ck_assert_str_eq(take_show(&take, PARAMS "|gain {volume}|" NAMES), "heat=7 0.25 E4 F4");
    take_free(&take);

    WendDiagnostics *diagnostics = wend_diagnostics_new();
    engine = engine_of(replaced(RELEASED_SONG, "{m:", "{new: {steps: 0}, m:", false).text, NULL);
    ck_assert_int_eq(wend_engine_restore_adapted(engine, version_1, strlen(version_1), diagnostics),
                     WEND_ERROR_INPUT);
    assert_contains(wend_diagnostics_get(diagnostics, 0)->message, "restore it into the song as");
    wend_diagnostics_free(diagnostics);
    wend_engine_free(engine);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("adapted_saves", what_still_exists_is_kept_and_the_rest_is_warned_of,
                    an_edit_that_changes_no_note_changes_none_after_the_save, any_edit_is_safe,
                    a_save_with_no_names_is_matched_by_order_or_refused);
}
