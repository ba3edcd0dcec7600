// Waves, ramps of params, and the commands for playing live.
#include "cases.h"

#define X "params: {x: {start: 0, range: 0..1}, on: false}\n"
#define LANE(lane) X TRACK("steps: 0, rate: 4 bars, cc: {74: " lane "}")
#define WAVE(shape) LANE("{between: 20..100, every: 1 bar, shape: " shape "}")
#define BAND                                                                                      \
    X "tracks: {a: {steps: 0, rate: 1/2}, b: {steps: 2, rate: 1/2}, f: {steps: G2, rate: bar},\n" \
      "         c: {drums: {kick: x}, rate: bar}}\n"
#define VALUES "control {beat}:{value}"
#define KEYS "note {beat}:{key}"

static int value_at(const char *song, const char *script, double beat)
{
    Take take = perform(song, script, beat + 0.001);
    int value = -1;
    for (size_t i = 0; i < take.count; i++) {
        value = take.events[i].type == WEND_EVENT_CONTROL ? take.events[i].control.value : value;
    }
    take_free(&take);
    return value;
}

START_TEST(each_shape_has_its_values)
{
    static const struct {
        const char *song;
        int values[5]; // at each half beat from 0.5, and then at beat 4
    } waves[] = {
        {WAVE("sine"), {32, 60, 88, 100, 20}},
        {WAVE("triangle"), {40, 60, 80, 100, 20}},
        {WAVE("saw"), {30, 40, 50, 60, 20}},
        {WAVE("square"), {20, 20, 20, 100, 20}},
    };
    for (size_t i = 0; i < COUNT_OF(waves); i++) {
        for (int k = 0; k < 5; k++) {
            ck_assert_int_eq(value_at(waves[i].song, "", k < 4 ? (k + 1) / 2.0 : 4),
                             waves[i].values[k]);
        }
    }
    ck_assert_int_eq(value_at(WAVE("saw"), "0 seek 401", 0.5), 50);
    ck_assert_int_eq(value_at(WAVE("saw"), "1 pause\n3 resume", 4), 60);
    ck_assert_int_eq(value_at(WAVE("random"), "0 seek 9", 1), value_at(WAVE("random"), "", 10));
    ck_assert_int_ne(value_at(WAVE("random"), "", 4), value_at(WAVE("random"), "", 8));
}
END_TEST

START_TEST(a_fast_wave_sends_at_most_32_values_a_beat)
{
    Take take = perform(TRACK("steps: 0, cc: {bend: {between: -1..1, every: 1/4}}"), "", 8);
    int count = 0;
    for (size_t i = 0; i < take.count; i++) {
        count += take.events[i].type == WEND_EVENT_CONTROL;
    }
    ck_assert_int_eq(count, 8 * 32 + 1); // the last centres the bend
    take_free(&take);
}
END_TEST

START_TEST(a_param_ramps_and_is_followed_across_a_range)
{
    static const Case cases[] = {
        {LANE("x"), "1 set x 1 over 1/8", 4, "param {beat}:{value}",
         "1.125:0.25 1.25:0.5 1.375:0.75 1.5:1"},
        {LANE("x"), "0 set x 1 over 1/8\n0.2 set x 0", 4, "param {beat}:{value}",
         "0.125:0.25 0.2:0"},
        {X TRACK("steps: 0, when: x >= 0.5, sync: beat"), "0 set x 1 over bar", 4, "note {beat}",
         "2 3"},
        {LANE("{param: x, between: 100..20}"), "", 1, VALUES, "0:100"},
        {X TRACK("steps: 0, pan: {param: x, between: 1..-1}"), "", 1, "control {number}={value}",
         "10=127"},
        {X TRACK("steps: 0, volume: {param: x, between: -6dB..1}"), "", 1, "gain {volume}",
         "0.501"},
        {TRACK("steps: 0, volume: -20 dB"), "1 volume m -6dB\n2 volume all -6 dB", 3,
         "gain {volume}", "0.1 0.501 0.251"},
        {TRACK("steps: 0, volume: {between: 0..1, every: 1/32, shape: triangle}"),
         "0.1 volume m 0.3", 1, "gain {volume}", "0 0.5 1 0.5 0 0.3"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(next_waits_for_a_sync_point)
{
    static const Case cases[] = {
        {BAND,
         "0.5 next bar mute a\n0.6 next 1/4 mute b\n4 next 2 bars unmute a\n8 next bar mute c", 9,
         "command {beat}:{text}", "1:mute b 4:mute a 8:unmute a 8:mute c 9:stop"},
        {BAND, "1 next bar seek 2\n2 next bar mute a", 5, "command {beat}:{text}",
         "4:seek 2 4:mute a 5:stop"},
        {BAND, "1 next bar mute a\n2 pause\n5 next bar resume", 8, "command {beat}:{text}",
         "2:pause 5:resume 7:mute a 8:stop"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(transpose_moves_steps_and_solo_takes_several)
{
    static const Case cases[] = {
        {BAND, "0 transpose all 1\n0 transpose b -4\n1 transpose all 0", 4, KEYS,
         "0:62 0:59 0:43 0:36 2:60 2:57"},
        {BAND, "0 mute c\n0 solo a c\n1 solo b\n3 solo off", 5, KEYS,
         "0:60 0:36 2:64 4:60 4:64 4:43"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(mistakes_are_named)
{
    static const Fault songs[] = {
        {LANE("{between: ^20}"), "two values, as in 20..100"},
        {LANE("{between: 20..^200}"), "from 0 to 127"},
        {LANE("{between: 0..9, shape: ^sin}"), "did you mean 'sine'"},
        {LANE("{between: 0..9, param: x, ^every: bar}"), "either a param or a wave"},
        {TRACK("steps: 0, volume: ^3dB"), "0dB"},
        {TRACK("steps: 0, cc: {10: 5}, ^pan: {between: 0..1}"), "controller 10"},
    };
    check_refused_songs(ALL(songs));
    static const Fault scripts[] = {
        {"0 set on true over ^bar", "only a number"},
        {"0 next ^mute a", "next bar mute bass"},
        {"0 next bar^", "next bar mute bass"},
        {"0 next 2 bars ^mut a", "did you mean 'mute'"},
        {"0 next bar ^next bar stop", "once"},
        {"0 transpose ^c 1", "plays drums"},
        {"0 solo a ^z", "unknown track"},
    };
    check_refused_scripts(BAND, ALL(scripts));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("motion", each_shape_has_its_values, a_fast_wave_sends_at_most_32_values_a_beat,
                    a_param_ramps_and_is_followed_across_a_range, next_waits_for_a_sync_point,
                    transpose_moves_steps_and_solo_takes_several, mistakes_are_named);
}
