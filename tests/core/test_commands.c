// Commands for the music, the mix and the transport, and the scripts that time them.
#include "cases.h"

#define RUN STEPS("0 1 2 3 4")
#define LONG TRACK("steps: 0 1, rate: bar, gate: 1")
#define DUO "tracks: {a: {steps: 0}, b: {steps: 4}}\n"
#define PLAYED "note {step}"
#define WHO "note {beat}{track}"
#define ENDS "end {beat}"

START_TEST(scale_and_octave_apply_from_the_next_note)
{
    static const Case cases[] = {
        {RUN, "2 scale C minor", 4, NAMES "|scale ({name})", "(C major) C4 D4 (C minor) Eb4 F4"},
        {RUN, "0 scale F# major", 2, NAMES "|scale ({name})", "(F# major) F#4 G#4"},
        {RUN, "1 scale E 0 3 7 # a triad", 4, NAMES, "C4 G4 B4 E5"},
        {LONG, "1 scale D major", 5, ONS_AND_OFFS, "0:60 4:-60 4:64 5:-64"},
        {LONG, "1 octave m 2", 5, ONS_AND_OFFS, "0:60 4:-60 4:38 5:-38"},
        {TRACK("steps: 0, octaves: {shifts: 0 1, every: beat}"), "0 octave m 2", 2, NAMES, "C2 C3"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(direction_turns_round_at_the_current_slot)
{
    static const Case cases[] = {
        {RUN, "3 direction m reverse", 8, PLAYED, "0 1 2 1 0 4 3 2"},
        {RUN, "2.5 direction m reverse", 8, PLAYED, "0 1 2 1 0 4 3 2"},
        {RUN, "0 direction m reverse", 3, PLAYED, "4 3 2"},
        {RUN, "5 direction m reverse", 7, PLAYED, "0 1 2 3 4 3 2"},
        {RUN, "3 direction m reverse\n5 direction m forward", 8, PLAYED, "0 1 2 1 0 1 2 3"},
        {RUN, "3 direction m reverse\n3 direction m forward", 6, PLAYED, "0 1 2 3 4 0"},
        {RUN, "2 direction m forward", 4, PLAYED, "0 1 2 3"},
        {RUN, "3 direction m pingpong", 10, PLAYED, "0 1 2 3 4 3 2 1 0 1"},
        {RUN, "0 direction m reverse\n2 direction m pingpong", 7, PLAYED, "4 3 2 1 0 1 2"},
        {STEPS("0 1 _ _ 2"), "2 direction m reverse", 7, "note {beat}:{step}",
         "0:0 1:1 4:0 5:2 6:1"},
        {STEPS("0 (1 2 3) 4"), "1.5 direction m reverse", 4, PLAYED, "0 1 2 1 0 4"},
        {TRACK("steps: 0 1 2 3, rhythm: x."), "5 direction m reverse", 10, "note {beat}:{step}",
         "0:0 2:1 4:2 5:1 7:0 9:3"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(steps_keeps_the_place_in_time)
{
    static const Case cases[] = {
        {RUN, "2 steps m 7 8 9", 5, PLAYED, "0 1 9 7 8"},
        {RUN, "1.5 steps m \"7, 8, 9#\"", 4, NAMES, "C4 D4 E#5 C5"},
        {LONG, "1 steps m 4", 5, ONS_AND_OFFS, "0:60 4:-60 4:67 5:-67"},
        {RUN, "1 steps m .\n3 steps m 5", 4, NOTES, "0:C4 3:A4"},
        {TRACK("steps: 0 1, direction: reverse"), "0 steps m 5 6 7", 3, PLAYED, "7 6 5"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(tempo_jumps_or_slides)
{
    static const Case cases[] = {
        {RUN, "2 tempo 60", 5, "note {seconds}|tempo ({bpm})", "(120) 0 0.5 (60) 1 2 3"},
        {RUN, "0 tempo 90.5 bpm", 1, "tempo {bpm}", "90.5"},
        {RUN, "0 tempo 240", 2, "note {seconds}|tempo ({bpm})", "(240) 0 0.25"},
        {LONG, "2 tempo 60", 4, "note_off {seconds}", "3"},
        // A slope from 120 to 60 over four beats takes 4 ln 2 seconds.
        {TRACK("steps: 0, rate: bar"), "0 tempo 60 over 1 bar", 9, "note {seconds}",
         "0 2.772 6.772"},
        {TRACK("steps: 0, rate: bar"), "0 tempo 60 over 1 bar\n0 tempo 120", 9, "note {seconds}",
         "0 2 4"},
    };
    check_cases(ALL(cases));

    // Two seconds at a mean of 90 are three beats, so the fifth ends at four seconds.
    Take take = perform(RUN, "0 tempo 60 over 2s", 5);
    ck_assert_double_eq_tol(take.events[take.count - 1].seconds, 4, 0.005);
    take_free(&take);
}
END_TEST

START_TEST(mute_and_solo)
{
    static const Case cases[] = {
        {DUO, "1 mute a\n2 unmute a", 3, WHO, "0a 0b 1b 2a 2b"},
        {LONG, "1 mute m\n2 unmute m", 5, ONS_AND_OFFS, "0:60 1:-60 4:62 5:-62"},
        {LONG, "1 unmute m", 4, ONS_AND_OFFS, "0:60 4:-60"},
        {DUO, "1 solo a\n2 solo b\n3 solo off", 4, WHO, "0a 0b 1a 2b 3a 3b"},
        {DUO, "0 mute a\n1 solo a\n2 solo off", 3, WHO, "0b 1a 2b"},
        {DUO, "0.5 solo a", 1, "note_off {beat}{track}", "0.5b 0.9a"},
        {DUO, "1 solo + a\n2 solo + b\n3 solo - a\n4 solo - b", 5, WHO, "0a 0b 1a 2a 2b 3b 4a 4b"},
        {"tracks: {lead synth: {steps: 0}}\n", "1 mute \"lead synth\"", 3, NOTES, "0:C4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(volume_is_a_gain_under_a_master)
{
    static const char view[] = "gain {beat}{track}={volume}/{over}";
    static const Case cases[] = {
        {DUO, "", 4, view, ""},
        {TRACK("steps: 0, volume: 0.5"), "", 4, view, "0m=0.5/0"},
        {DUO, "1 volume a 0.5\n2 volume all 0.5", 4, view, "1a=0.5/0 2a=0.25/0 2b=0.5/0"},
        {DUO, "1 volume b 0 over 1/16", 4, "gain {beat}{track}={volume}", "1b=0.5 1.125b=0"},
        {RUN, "0 volume m 0.5", 1, "note {velocity}/{gain}", "96/1"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(pause_and_seek_move_the_song_but_not_the_clock)
{
    static const Case cases[] = {
        {RUN, "2 pause\n4.5 resume", 6, NOTES, "0:C4 1:D4 4.5:E4 5.5:F4"},
        {LONG, "1 pause\n3 resume", 7, ONS_AND_OFFS, "0:60 1:-60 3:60 6:-60 6:62 7:-62"},
        {LONG, "1 pause\n2 pause\n3 resume\n4 resume", 6, LENGTHS, "0:C4+4 3:C4+3"},
        {RUN, "1 pause\n3 resume", 7, "bar {beat}:{bar}", "0:1 6:2"},
        {RUN, "2 seek 0", 4, NOTES, "0:C4 1:D4 2:C4 3:D4"},
        {RUN, "1 seek 3:1", 3, NOTES "|bar bar{bar}", "bar1 0:C4 bar3 1:F4 2:G4"},
        {RUN, "1 seek 2s", 2, NOTES, "0:C4 1:G4"},
        {LONG, "1 seek 6", 4, LENGTHS, "0:C4+4 1:D4+2 3:C4+4"},
        {RUN, "1 pause\n2 seek 4\n3 resume", 4, NOTES, "0:C4 3:G4"},
        {TRACK("steps: 0, when: bar > 2"), "1 seek 3:2\n2 seek 1", 4, NOTES, "1:C4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(end_waits_and_stop_does_not)
{
    static const Case cases[] = {
        {RUN, "1 end", 99, NAMES "|" ENDS, "C4 D4 E4 F4 4"},
        {RUN, "4 end", 99, ENDS, "4"},
        {RUN, "1.2 end now", 99, ENDS, "1.2"},
        {RUN, "1.2 end beat", 99, ENDS, "2"},
        {RUN, "5 end 4 bars", 99, ENDS, "16"},
        {RUN, "1 pause\n2 end", 99, ENDS, "2"},
        {RUN, "1 end over 1 bar", 99, "note {gain}|" ENDS, "1 1 1 1 1 0.75 0.5 0.25 8"},
        {RUN, "1 end now over 1s", 99, "note {gain}|" ENDS, "1 1 0.5 3"},
        {TRACK("steps: 0, rate: 4 bars"), "1 end", 99, ONS_AND_OFFS "|" ENDS, "0:60 4:-60 4"},
        {LONG, "1.5 stop\n1.5 mute m", 99, ONS_AND_OFFS "|command {text}", "0:60 stop 1.5:-60"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(scripts_are_read_as_people_write_them)
{
    static const char view[] = "command {beat}:{text}";
    static const Case cases[] = {
        {RUN, "3:1 pause\n2.5s resume\n1.5 mute m\n1:2.5 unmute m\n250ms tap", 9, view,
         "0.5:tap 1.5:mute m 1.5:unmute m 5:resume 8:pause 9:stop"},
        {"meter: 6/8\n" RUN, "3:2 stop", 9, view, "7:stop"},
        {RUN, "1s pause\n2 resume\n1s tap", 3, view, "2:pause 2:resume 2:tap 3:stop"},
        {RUN, "0 tempo 60\n3 pause\n2s tap", 4, view, "0:tempo 60 2:tap 3:pause 4:stop"},
        {RUN, "\uFEFF# a comment\r\n\r\n\t1\tscale F# minor  # why\r\n2 stop", 3, view,
         "1:scale F# minor 2:stop"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(bad_commands_are_refused_at_their_place)
{
    static const Fault faults[] = {
        {"0 pause\n\n1 ^mtue bass", "did you mean 'mute'"},
        {"^mute bass", "expected a time"},
        {"^-1 stop", "expected a time"},
        {"^0:1 stop", "count from 1"},
        {"^1:5 stop", "4 beats"},
        {"^99999999999 stop", "limit"},
        {"4^", "command is missing"},
        {"0 mute ^bas", "did you mean 'bass'"},
        {"0 mute^", "mute TRACK"},
        {"0 mute bass ^kit", "too many"},
        {"0 stop ^now", "too many"},
        {"0 set ^dangr on", "did you mean 'danger'"},
        {"0 set danger ^maybe", "true or false"},
        {"0 set n ^0,5", "not a comma"},
        {"0 pulse ^n", "only a flag"},
        {"0 scale D ^dorain", "did you mean 'dorian'"},
        {"0 tempo ^0", "tempo is a number from"},
        {"0 tempo 90 over ^4", "2 bars"},
        {"0 tempo 90 over^", "missing"},
        {"0 octave bass ^12", "to 9"},
        {"0 octave ^kit 3", "plays drums"},
        {"0 direction bass ^revrse", "did you mean 'reverse'"},
        {"0 steps bass 0 ^b3", "3b"},
        {"0 steps ^kit 0", "plays drums"},
        {"0 volume bass ^50", "0 to 1"},
        {"0 seek ^soon", "expected a time"},
        {"0 end ^later", "duration"},
        {"0 tap ago ^11s", "at most 10s"},
        {"0 auto ^please", "on or off"},
        {"0 ^go yard", "no paths"},
        {"0 ^move", "no paths"},
    };
    check_refused_scripts(
        "params: {danger: false, n: 0}\ntracks: {bass: {steps: 0}, kit: {drums: {kick: x}}}",
        ALL(faults));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("commands", scale_and_octave_apply_from_the_next_note,
                    direction_turns_round_at_the_current_slot, steps_keeps_the_place_in_time,
                    tempo_jumps_or_slides, mute_and_solo, volume_is_a_gain_under_a_master,
                    pause_and_seek_move_the_song_but_not_the_clock, end_waits_and_stop_does_not,
                    scripts_are_read_as_people_write_them, bad_commands_are_refused_at_their_place);
}
