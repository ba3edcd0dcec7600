// Keys: thru, chords from keys, and record.
#include "cases.h"

#include "storm.h"
#include "support/process.h"

#define THRU TRACK("thru: true")
#define KEYED "chords: keys\n" TRACK("steps: 0 1 2, follow: tones")
#define CHORDS "chord {name}"
#define RECORDED "recorded {beat}:{steps}"

START_TEST(keys_sound_on_thru_tracks)
{
    static const Case cases[] = {
        {THRU, "0.5 key 61 90\n2 key 61 off", 4, ONS_AND_OFFS, "0.5:61 2:-61"},
        {THRU, "0 key 60 33", 1, "note {velocity}:{step}:{beats}", "33:0:0"},
        {THRU, "0 key 60 90\n0 key 60 0", 1, ONS_AND_OFFS, "0:60 0.016:-60"},
        {THRU, "0 key 60 90\n1 key 60 90\n2 key 60 off", 3, ONS_AND_OFFS, "0:60 1:-60 1:60 2:-60"},
        {"scale: C minor\n" TRACK("thru: scale"), "0 key 64 90\n1 key 70 90\n2 key 0 9", 3, NAMES,
         "Eb4 Bb4 C-1"},
        {TRACK("thru: scale"), "0 key 66 90\n1 scale D major\n2 key 66 off", 3, ONS_AND_OFFS,
         "0:65 2:-65"},
        {TRACK("thru: true, steps: 0, rate: bar"), "1 key 67 90", 2, NOTES, "0:C4 1:G4"},
        {TRACK("thru: scale, drums: {kick: .}"), "0 key 42 90", 1, "note {key}:{channel}", "42:10"},
        {TRACK("thru: true, when: bar > 1"), "0 key 60 90\n5 key 62 90", 6, NOTES, "5:D4"},
        {STEPS("."), "0 key 60 90", 1, NOTES, ""},
        {THRU, "0 control 64 127\n0 key 60 90\n1 key 60 off\n1 key 62 90\n2 control 64 0", 3,
         ONS_AND_OFFS "|control {value}", "0:60 1:62 2:-60 3:-62"},
        {THRU, "0 control 1 70\n1 control bend -1\n2 mute m\n3 control bend 1", 4,
         "control {beat}:{value}", "0:70 1:-8192 2:0"},
        {THRU, "0 control pressure 90\n1 mute m\n2 control pressure 0", 3, "control {beat}:{value}",
         "0:90 1:0"},
        {STEPS("0"), "0 record m 1 beat\n0.5 control pressure 90", 3, "control {beat}:{value}",
         "0.5:90 1:0"},
        // A recording allows for the track's own swing, in place of the song's.
        {TRACK("thru: true, swing: 70"), "0 record m 1 beat\n0.4 key 62 96\n0.45 key 62 off", 2,
         NOTES, "0.4:D4 1.35:D4"},
        {"swing: 75\n" TRACK("thru: true, swing: 50"),
         "0 record m 1 beat\n0.15 key 62 96\n0.2 key 62 off", 2, NOTES, "0.15:D4 1.25:D4"},
        // A lock returns to where the knob stands, until the lane moves on.
        {TRACK("thru: true, steps: 0c74=9"), "0.5 control 74 100", 2, "control {beat}:{value}",
         "0:9 0.9:100 1:9 1.9:100"},
        {TRACK("thru: true, steps: 0c74=9, cc: {74: 1 2}"), "0.5 control 74 100", 2,
         "control {beat}:{value}", "0:1 0:9 0.9:100 1:2 1:9 1.9:2"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_held_key_gets_its_off)
{
#define HELD "0 control 64 127\n0 key 60 90\n"
    static const Case cases[] = {
        {THRU, HELD "1 pause\n2 key 62 90\n3 resume", 9, ONS_AND_OFFS, "0:60 1:-60"},
        {THRU, HELD "1 seek 0", 9, ONS_AND_OFFS, "0:60 1:-60"},
        {THRU, HELD "1 mute m\n2 unmute m\n3 key 60 off", 9, ONS_AND_OFFS, "0:60 1:-60"},
        {THRU, HELD "1 key all off", 9, ONS_AND_OFFS, "0:60 1:-60"},
        {THRU, HELD "1 end", 9, ONS_AND_OFFS, "0:60 4:-60"},
        {THRU, HELD "1 load next.yaml over 2 bars", 20, ONS_AND_OFFS, "0:60 4:-60"},
    };
    scratch_enter();
    file_write("next.yaml", THRU);
    check_cases(ALL(cases));
    scratch_leave();
}
END_TEST

START_TEST(keys_give_the_chord)
{
#define C_MAJOR "0.5 key 60 90\n0.5 key 64 90\n0.5 key 67 90\n"
    static const Case cases[] = {
        {KEYED, "0.8 key 57 90\n0.83 key 64 90\n0.86 key 60 90", 4, CHORDS "|" NAMES,
         "C4 Am C5 E5 A4"},
        {KEYED, "1 key 62 90\n1 key 65 90\n1 key 69 90", 2, NAMES, "C4 F4"},
        {KEYED, C_MAJOR "2 key 60 off\n2.2 key 64 off\n3 key 67 off", 9, CHORDS, "C"},
        {KEYED, "0.3 key 50 90\n0.31 key 50 off\n2 key 67 90\n2 key 79 90", 4, CHORDS, "Dm G"},
        {KEYED, C_MAJOR "2 key 70 90", 4, CHORDS, "C C7"},
        {KEYED, C_MAJOR "2 key 57 90\n2.05 key 67 off", 4, CHORDS, "C Am"},
        {KEYED, C_MAJOR "2 chord F\n3 key all off\n4 key 62 90", 5, CHORDS, "C F Dm"},
        {"chords: Am\n" THRU, C_MAJOR, 4, CHORDS, "Am"},
        {"sections: {a: {bars: 1, chords: keys}, b: {bars: 1, chords: G}}\nform: a b\n" STEPS("0"),
         C_MAJOR, 8, CHORDS, "C G"},
    };
    check_cases(ALL(cases));
}
END_TEST

#define RIFF                                                                             \
    "1 record m 1 bar\n3.95 key 60 96\n4.9 key 60 off\n5.04 key 63 70\n5.4 key 63 off\n" \
    "5.5 key 67 96\n5.52 key 64 96\n7.1 key all off\n7.95 key 72 96\n7.96 key 72 off\n"

START_TEST(keys_become_steps)
{
    static const Case cases[] = {
        {STEPS("7"), RIFF, 9, RECORDED, "8:0 (1#v70 2+4) _ ."},
        {STEPS("7"), RIFF, 10, NOTES,
         "0:C5 1:C5 2:C5 3:C5 3.95:C4 5.04:D#4 5.5:G4 5.52:E4 7.95:C5 8:C4 9:D#4 9.5:E4 9.5:G4"},
        {THRU, "0 record m 1/4\n0.25 key 62 96", 2, RECORDED, "1:. 1 _ _"},
        {STEPS("0"), "0 record m 1 bar\n1.2 key 62 96 ago 100ms\n2 key 62 off", 5, RECORDED,
         "4:. 1 . ."},
        {TRACK("steps: 0, rate: bar"), "1 record m 2 bars\n4 key 62 96\n8 key 64 96", 13, RECORDED,
         "12:2 1"},
        {"chords: F\n" TRACK("steps: 0, rate: bar, follow: tones"),
         "0 record m bar\n0 key 69 96\n0 key 62 96", 5, RECORDED "|" NAMES, "D4 A4 4:1+D4 A4 D4"},
        {STEPS("0"), "0 record m bar", 5, "warning {beat}|" NOTES, "4 4:C4"},
        {STEPS("0"), "0 record m bar\n1 seek 0", 2, "warning {beat}|" NOTES, "1 1:C4"},
    };
    check_cases(ALL(cases));
}
END_TEST

// A restore parses the printed steps, so this also holds them to the notes that were recorded.
START_TEST(a_save_keeps_the_recording_and_the_chord)
{
    WendEngine *engine = engine_of("chords: keys\n" TRACK("steps: 7, follow: chords"), NULL);
    Take take = {0};
    Take restored = {0};
    schedule(engine, RIFF "8.2 key 62 90\n8.2 key 66 90\n8.2 key 69 90\n9 key all off");
    wend_engine_advance(engine, 6, 0);
    take_poll(&take, engine);
    take_free(&take);
    take = (Take){0};
    char *save = NULL;
    ck_assert_int_eq(wend_engine_save(engine, &save, NULL), WEND_OK);
    for (Take *each = &take; each; each = each == &take ? &restored : NULL) {
        wend_engine_advance(engine, 2, 0);
        take_poll(each, engine);
        ck_assert_int_eq(wend_engine_restore(engine, save, strlen(save), NULL), WEND_OK);
    }
    ck_assert_str_eq(take_show(&take, "note {key}v{velocity}"), "62v96 65v70 66v96 69v96");
    ck_assert_str_eq(take_show(&restored, "note {key}v{velocity}"), "62v96 65v70 66v96 69v96");
    take_free(&take);
    take_free(&restored);
    wend_free(save);
    wend_engine_free(engine);
}
END_TEST

static bool add_key(void *user, const WendEvent *event)
{
    if (event->type == WEND_EVENT_NOTE) {
        add(user, "%g:%d ", event->beat, event->note.key);
    }
    return event->beat < 3;
}

START_TEST(a_forecast_gives_what_is_then_played)
{
    WendEngine *engine = engine_of("seed: 3\n" TRACK("choose: 0 2 4 7, mutate: 0.5"), NULL);
    Draft forecast = {0};
    Draft played = {0};
    schedule(engine, "1 transpose m 2");
    wend_engine_advance(engine, 20, 0);
    while (wend_engine_poll(engine)) {
    }
    ck_assert_int_eq(wend_engine_forecast(engine, 60, add_key, &forecast, NULL), WEND_OK);
    wend_engine_advance(engine, 1.5, 0);
    for (const WendEvent *event; (event = wend_engine_poll(engine));) {
        WendEvent moved = *event;
        moved.beat -= 40;
        add_key(&played, &moved);
    }
    ck_assert_uint_gt(played.length, 0);
    ck_assert_str_eq(forecast.text, played.text);
    wend_engine_free(engine);
}
END_TEST

START_TEST(mistakes_are_named)
{
    static const Fault songs[] = {
        {TRACK("thru: ^scales"), "true, false or scale"},
        {TRACK("steps: 0, chart: true, ^thru: true"), "a track of its own"},
        {"chords: C ^keys\n" STEPS("0"), "keys stands alone"},
    };
    check_refused_songs(ALL(songs));
    static const Fault scripts[] = {
        {"0 key ^128 1", "0 to 127"},      {"0 key 60^", "key KEY VELOCITY"},
        {"0 key all ^90", "key all off"},  {"0 control ^66 127", "hold its notes"},
        {"0 control bend ^2", "-1"},       {"0 record ^d 1 bar", "drums"},
        {"0 record ^r 1 bar", "rhythm"},   {"0 record m ^65 bars", "limit of 1024"},
        {"0 record l ^2 bars", "shorter"},
    };
    check_refused_scripts("tracks: {m: {thru: true}, d: {drums: {kick: x}},\n"
                          "  r: {steps: 0, rhythm: x.x}, l: {steps: 0, length: 1 bar}}",
                          ALL(scripts));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("keyboard", keys_sound_on_thru_tracks, a_held_key_gets_its_off,
                    keys_give_the_chord, keys_become_steps,
                    a_save_keeps_the_recording_and_the_chord, a_forecast_gives_what_is_then_played,
                    mistakes_are_named);
}
