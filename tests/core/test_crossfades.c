// Changing from one clip to another, with notes and with audio.
#include "cases.h"
#include "support/process.h"

#include <math.h>

#define FLAG "params: {x: false}\n"
#define SWITCH(keys) \
    FLAG TRACK(keys ", rate: 1/2, clips: {a: {steps: 0, when: not x}, b: {steps: 4, when: x}}")
#define THREE                                                           \
    "params: {x: {range: 0..2}}\n" TRACK(                               \
        "sync: beat, fade: 1 bar, clips: {a: {steps: 0, when: x == 0}," \
        " b: {steps: 2, when: x == 1}, c: {steps: 4, when: x == 2}}")
#define LEAD "audio: lead.au, bars: 1, pickup: 1 beat"
#define PASSES "audio {beat}+{offset}|audio_off {beat}:{ring_out}"
#define STARTS "audio {beat}:{clip}+{offset}"

// A flat line at 8 kHz, in Sun's format, whose header needs no length.
static void write_sound(const char *path, int milliseconds)
{
    static const unsigned char header[] = {'.', 's', 'n', 'd', 0, 0, 0,  24, 255, 255, 255, 255,
                                           0,   0,   0,   2,   0, 0, 31, 64, 0,   0,   0,   1};
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    fwrite(header, 1, sizeof header, file);
    fprintf(file, "%*s", 8 * milliseconds, "");
    fclose(file);
}

static void set_up(void)
{
    scratch_enter();
    write_sound("bar.au", 2000);
    write_sound("lead.au", 2500);
}

START_TEST(clips_cross_over_the_fade)
{
    static const Case cases[] = {
        {SWITCH("fade: 1 bar"), "1 set x on", 9, "note {beat}:{name}*{gain}",
         "0:C4*1 2:C4*1 4:C4*1 4:G4*0 6:C4*0.5 6:G4*0.5 8:G4*1"},
        {SWITCH("fade: none"), "1 set x on", 7, "note {beat}:{name}*{gain}",
         "0:C4*1 2:C4*1 4:G4*1 6:G4*1"},
        // One that is called back part of the way through turns round where it is.
        {SWITCH("fade: 2 bars"), "1 set x on\n5 set x off", 13, "note/m {name}*{gain}",
         "C4*1 C4*1 C4*1 G4*0 C4*0.75 G4*0.25 C4*0.5 G4*0.5 C4*0.75 G4*0.25 C4*1"},
        // A third takes over from the quieter of the two, which leaves no hole.
        {THREE, "1 set x 1\n2 set x 2", 4, "note {name}*{gain}",
         "C4*1 C4*1 E4*0 C4*0.75 G4*0.25 C4*0.5 G4*0.5"},
        {THREE, "1 set x 1\n4 set x 2", 6, "note {name}*{gain}",
         "C4*1 C4*1 E4*0 C4*0.75 E4*0.25 C4*0.5 E4*0.5 E4*0.75 G4*0.25 G4*0.5 E4*0.5"},
    };
    check_cases(ALL(cases));
}
END_TEST

#if WEND_HAVE_AUDIO
START_TEST(a_loop_is_a_pass_after_a_pass)
{
    static const Case cases[] = {
        {TRACK("audio: bar.au, bars: 1"), "", 6, PASSES, "0+0 4:true 4+0 6:false"},
        {FLAG TRACK("audio: bar.au, bars: 1, when: x, sync: beat"), "0.5 set x on\n5.5 set x off",
         9, PASSES, "1+1 4:true 4+0 6:false"},
        {TRACK("audio: bar.au, bars: 1"), "1 pause\n2 resume\n3 seek 3", 5, PASSES,
         "0+0 1:false 2+1 3:false 3+3 4:true 4+0 5:false"},
        {TRACK("audio: bar.au, bars: 1"), "1 mute m\n2 unmute m", 3, PASSES,
         "0+0 1:false 2+2 3:false"},
        {TRACK("audio: bar.au, bars: 1"), "1 end", 9, PASSES, "0+0 4:true"},
        {STEPS("0") "cues: {c: {audio: bar.au}}", "0.5 cue c", 12, PASSES, "1+0 5:true"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_pickup_leads_into_the_pass_that_will_play)
{
    static const Case cases[] = {
        {TRACK(LEAD), "", 7.5, STARTS, "0:m+0 3:m+-1 7:m+-1"},
        {FLAG TRACK(LEAD ", when: x"), "1 set x on\n5 set x off", 12, PASSES, "3+-1 8:true"},
        {FLAG TRACK(LEAD ", when: x"), "3.5 set x on", 5, STARTS, "3.5:m+-0.5"},
        {FLAG TRACK(LEAD ", when: x"), "1 set x on\n3.5 set x off", 8, PASSES, "3+-1 3.5:false"},
        {TRACK("pick: order, clips: {a: {audio: bar.au, bars: 1}, b: {" LEAD "}}"), "", 10, STARTS,
         "0:a+0 3:b+-1 8:a+0"},
        {"sections: {intro: {bars: 1}, main: {}}\n" TRACK(LEAD ", when: section == main"), "", 5,
         STARTS, "3:m+-1"},
        {STEPS("0") "cues: {c: {" LEAD ", sync: bar}}", "3.5 cue c", 20, PASSES, "7+-1 12:true"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(audio_crosses_at_equal_power)
{
    Take take = perform(
        FLAG TRACK("audio: bar.au, bars: 1, fade: 1 bar, clips: {a: {when: not x}, b: {when: x}}"),
        "1 set x on", 9);
    double fades[2] = {1, 0};
    int steps = 0;
    for (const WendEvent *event = take.events; event < take.events + take.count; event++) {
        if (event->type == WEND_EVENT_GAIN && event->tick > 0) {
            fades[event->gain.side] = event->gain.fade;
            steps += event->gain.side;
            ck_assert(event->gain.side == 0 ||
                      fabs(fades[0] * fades[0] + fades[1] * fades[1] - 1) < 1e-9);
        }
    }
    ck_assert_int_ge(steps, 32);
    ck_assert_str_eq(take_show(&take, STARTS "|audio_off {beat}:-{clip}"),
                     "0:a+0 4:-a 4:a+0 4:b+0 8:-a 8:-b 8:b+0 9:-b");
    take_free(&take);
}
END_TEST
#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("crossfades");
    TCase *tests = tcase_create("crossfades");
    tcase_add_checked_fixture(tests, set_up, scratch_leave);
    tcase_add_test(tests, clips_cross_over_the_fade);
#if WEND_HAVE_AUDIO
    tcase_add_test(tests, a_loop_is_a_pass_after_a_pass);
    tcase_add_test(tests, a_pickup_leads_into_the_pass_that_will_play);
    tcase_add_test(tests, audio_crosses_at_equal_power);
#endif
    suite_add_tcase(suite, tests);
    return suite;
}
