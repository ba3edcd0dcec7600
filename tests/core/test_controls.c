// Controllers and volumes that follow params, and what a host can ask of them.
#include "cases.h"

#define PARAMS "params: {x: false, n: {start: 1, range: 1..5}, mode: [a, b, c]}\n"
#define VALUES "control {beat}:{value}"

START_TEST(a_lane_takes_a_value_a_slot)
{
    static const Case cases[] = {
        {TRACK("steps: 0, cc: {71: 0 40 40 127}"), "", 5, VALUES, "0:0 1:40 3:127 4:0"},
        {TRACK("steps: 0, rate: 1/8, cc: {1: [., 9, _, 5]}"), "", 2, VALUES, "0:5 0.5:9 1.5:5"},
        {TRACK("steps: 0, cc: {bend: -1 0 1 0}"), "", 4, "control {kind}:{value}",
         "bend:-8192 bend:0 bend:8191 bend:0"},
        {TRACK("steps: 0, cc: {nrpn 1234: 16383, pressure: 7}"), "", 1,
         "control {kind}:{number}:{value}|note on", "nrpn:1234:16383 pressure:null:7 on"},
        {PARAMS TRACK("steps: 0, when: x, sync: now, cc: {71: 1 2 3 4}"), "2.5 set x on", 4, VALUES,
         "2.5:3 3:4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_pedal_or_a_bend_is_never_left_down)
{
    static const Case cases[] = {
        {TRACK("steps: 0, cc: {64: 127, 74: 9}"), "1 pause\n2 resume", 3,
         "control {beat}:{number}={value}", "0:64=127 0:74=9 1:64=0 2:64=127 3:64=0"},
        {TRACK("steps: 0, cc: {bend: 1}"), "1 mute m", 3, VALUES, "0:8191 1:0"},
        {PARAMS TRACK("steps: 0, when: not x, cc: {64: 127}"), "1 set x on", 6, VALUES,
         "0:127 4:0"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_lane_follows_a_param_across_its_range)
{
    static const Case cases[] = {
        {PARAMS TRACK("steps: 0, cc: {74: n}"), "0 set n 3", 4, VALUES, "0:64"},
        {PARAMS TRACK("steps: 0, cc: {74: n}"), "1 set n 5", 4, "control {value}",
         "0 11 21 32 42 53 64 74 85 95 106 117 127"},
        {PARAMS TRACK("steps: 0, cc: {64: x}"), "1 set x on\n2 set x off", 4, VALUES,
         "0:0 1:127 2:0"},
        {PARAMS TRACK("steps: 0, cc: {nrpn 5: mode}"), "0 set mode c", 4, VALUES, "0:16383"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_volume_glides_after_its_param)
{
    static const Case cases[] = {
        {PARAMS TRACK("steps: 0, volume: n"), "1 set n 3", 4, "gain {beat}:{volume}",
         "0:0 1:0.26 1.125:0.5"},
        {PARAMS TRACK("steps: 0, volume: n"), "1 volume m 0.3\n2 set n 5", 4,
         "gain {beat}:{volume}", "0:0 1:0.3"},
        {TRACK("steps: 0, volume: level"), "0 auto on", 4, "gain {volume}", "0 0.174 0.333"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(each_change_of_a_param_is_told)
{
    static const Case cases[] = {
        {PARAMS STEPS("0"), "1 set n 9\n2 set n 5\n2 set mode b\n3 pulse x", 9,
         "param {beat}:{name}={value}", "1:n=5 2:mode=b 3:x=true 7:x=false"},
        {"params: {mode: {choices: [a, b], start: b}}\n" TRACK("steps: 0, when: mode == b"), "", 1,
         NAMES, "C4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_host_can_read_params_conditions_and_tracks)
{
    WendEngine *engine =
        engine_of(PARAMS "sections: {a: {when: x}, b: {}}\nmix: {bars: 4}\n" TRACK(
                      "clips: {p: {steps: 0, when: n < 3}, q: {steps: 1, when: n >= 3}}"),
                  NULL);
    ck_assert_int_eq(wend_engine_send(engine, "set n 4\nset mode c\nmute m\nvolume m 0.5", NULL),
                     WEND_OK);
    wend_engine_advance(engine, 2.25, 0);
    static const struct {
        const char *name;
        double value;
    } readings[] = {{"n", 4},          {"mode", 2},    {"x", 0},        {"bar", 2},
                    {"seconds", 2.25}, {"section", 1}, {"previous", -1}};
    double value = 0;
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        ck_assert_int_eq(wend_engine_get(engine, readings[i].name, &value, NULL), WEND_OK);
        ck_assert_double_eq(value, readings[i].value);
    }
    ck_assert_int_eq(wend_engine_get(engine, "nope", &value, NULL), WEND_ERROR_INPUT);
    bool holds = false;
    ck_assert_int_eq(wend_engine_test(engine, "mode == c and section == b", &holds, NULL), WEND_OK);
    ck_assert(holds);
    ck_assert_int_eq(wend_engine_test(engine, "n in 1..3", &holds, NULL), WEND_OK);
    ck_assert(!holds);
    ck_assert_int_eq(wend_engine_test(engine, "n ==", &holds, NULL), WEND_ERROR_INPUT);

    WendTrackState state = {.size = sizeof state};
    ck_assert_int_eq(wend_engine_track(engine, 0, &state), WEND_OK);
    ck_assert(state.clip == 1 && state.muted && state.volume == 0.5);
    ck_assert_int_eq(wend_engine_track(engine, 1, &state), WEND_ERROR_ARGUMENT);
    ck_assert_int_eq(wend_engine_track(engine, -1, &state), WEND_ERROR_ARGUMENT);
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    ck_assert(position.section == 1 && position.mix_bars_left == 3 && position.song_beat == 4.5);
    wend_engine_free(engine);
}
END_TEST

START_TEST(bad_lanes_and_ports_are_refused_at_their_place)
{
    static const Fault faults[] = {
        {TRACK("steps: 0, cc: {^120: 1}"), "from 0 to 119"},
        {TRACK("steps: 0, cc: {^cutoff: 1}"), "pressure, bend or nrpn"},
        {TRACK("steps: 0, cc: {74: 0 ^128}"), "from 0 to 127"},
        {TRACK("steps: 0, cc: {bend: ^2}"), "from -1 to 1"},
        {TRACK("steps: 0, cc: {74: 1, ^074: 2}"), "already has a lane"},
        {PARAMS TRACK("steps: 0, cc: {74: ^mod}"), "did you mean 'mode'"},
        {"params: {free: 3}\n" TRACK("steps: 0, volume: ^free"), "no range to follow"},
        {"params: {free: {start: 3, ^cc_in: 1}}\n" STEPS("0"), "sweeps a range"},
        {TRACK("steps: 0, ^port: synth"), "must name the channel"},
        {TRACK("steps: 0, latency: ^1/8"), "0ms to 500ms"},
        {TRACK("steps: 0, bank: 1 ^200"), "LSB"},
    };
    check_refused_songs(ALL(faults));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("controls", a_lane_takes_a_value_a_slot, a_pedal_or_a_bend_is_never_left_down,
                    a_lane_follows_a_param_across_its_range, a_volume_glides_after_its_param,
                    each_change_of_a_param_is_told, a_host_can_read_params_conditions_and_tracks,
                    bad_lanes_and_ports_are_refused_at_their_place);
}
