// What the importer reads, and the text that it writes.
#include "files.h"

#include "core/cases.h"
#include "support/process.h"

#define HEAD "'MThd' {0001 0001 0060}"
#define ONE_TRACK(events) HEAD "'MTrk' {" events "00 FF 2F 00}"
#define C_D "00 90 3C 60 56 3C 00 0A 3E 60 56 3E 00"
#define C_D_STEPS "steps: 0 1 . .\n"

static File file;

static const char *song_of_file(const char *notation)
{
    file.length = 0;
    file_add(&file, notation);
    return imported(&file, "C major", NULL);
}

static void expect(const char *song, const char *part)
{
    ck_assert_msg(song, "refused: %s", import_messages());
    assert_contains(song, part);
}

// A line of keys, each `length` ticks after the last, at 96 to the beat.
static const char *song_of_keys(const int *keys, size_t count, int length, const char *opening)
{
    FileNote notes[256];
    for (size_t i = 0; i < count; i++) {
        notes[i] = (FileNote){(int)i * length, length * 9 / 10, 0, keys[i], 96};
    }
    file_of_notes(&file, 96, opening, notes, count);
    return imported(&file, NULL, NULL);
}

static const char *song_of_notes(const FileNote *notes, size_t count, const char *quantize)
{
    file_of_notes(&file, 480, "", notes, count);
    return imported(&file, "C major", quantize);
}

START_TEST(files_are_read_as_programs_really_write_them)
{
    static const char *const files[][2] = {
        {ONE_TRACK(C_D), C_D_STEPS},
        {ONE_TRACK("00 90 3C 60 00 FF 01 01 'a' 56 3C 00 00 F0 01 F7 0A 3E 60 00 F8 56 3E 00"),
         C_D_STEPS},
        {HEAD "'XFIH' {'junk'} 'MTrk' {" C_D "00 FF 2F 00} 1A 1A", C_D_STEPS},
        {"'RIFF' 00000000 'RMID' 'DISP' 01000000 0000 'data' FF000000" ONE_TRACK(C_D), C_D_STEPS},
        {"'MThd' {0000 0001 0060 0000} 'MTrk' {" C_D "}", C_D_STEPS},
        {HEAD "'MTrk' 00000011" C_D "00 FF 2F", C_D_STEPS},
        {"'MThd' {0000 0001 E808} 'MTrk' {00 FF 51 03 0F4240" C_D "}", "tempo: 120\n"},
        {ONE_TRACK("00 90 3C 60 60 3C 60 00 3C 00 60 3C 00"), "steps: 0 0 . .\n"},
        {ONE_TRACK("00 90 3C 60 8300 B0 7B 00"), "rate: 1 bar\n    gate: 1\n    steps: 0\n"},
        {ONE_TRACK("00 FF 03 04 'Soft' 00 FF 01 06 '@TMary'" C_D), "title: Mary\n"},
        {ONE_TRACK("00 FF 03 08 'a: \"b\"' 0A '#'" C_D), "title: \"a: 'b' #\"\n"},
        {ONE_TRACK("00 FF 03 04 C3 89 'te'" C_D), "title: Éte\n"},
        {ONE_TRACK("00 FF 03 03 C9 'te'" C_D), "title: \"?te\"\n"},
        {ONE_TRACK("00 FF 51 03 068A1B 00 FF 58 04 06 03 18 08" C_D), "tempo: 140\nmeter: 6/8\n"},
        {"'MThd' {0001 0002 0060} 'MTrk' {00 C0 49 00 B0 0A 00} 'MTrk' {00 FF 03 03 'Top'" C_D "}",
         "  Top:\n    instrument: flute\n    channel: 1\n    pan: -1\n"},
        {"'MThd' {0001 0002 0060} 'MTrk' {} 'MTrk' {00 FF 03 02 '<<'" C_D "}", "  \"<<\":\n"},
        {ONE_TRACK("00 B0 07 32" C_D), "    volume: 0.25\n"},
        {ONE_TRACK("00 B0 07 02" C_D), "    volume: 0.0004\n"},
        {ONE_TRACK(C_D "0A C0 38 00 90 40 60 56 40 00"),
         "  trumpet:\n    instrument: trumpet\n    channel: 2\n"},
        {ONE_TRACK(C_D "820A FF 06 0B 'R' C3A9 'f' C2A0 E382B5 ' 2' 00 90 40 60 56 40 00"),
         "  réf_サ_2_bar2:\n"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        expect(song_of_file(files[i][0]), files[i][1]);
    }
}
END_TEST

START_TEST(damage_and_excess_are_named)
{
    static const char *const files[][2] = {
        {"", "tune.mid: not a MIDI file"},
        {"'RIFF' 00000000 'WAVE' 'data' 04000000 00000000", "not a MIDI file"},
        {"'MThd' {0001 0001 0000}", "header is wrong"},
        {"'MThd' {0002 0002 0060}", "type 2"},
        {ONE_TRACK(""), "no notes"},
        {HEAD "'MTrk' 00000100" C_D, "cut short (in track 1, at byte 35)"},
        {ONE_TRACK("00 3C 60"), "does not say what it is"},
        {ONE_TRACK("00 90 3C 90"), "lacks its data"},
        {ONE_TRACK("FF FF FF FF 00"), "longer than four bytes"},
        {ONE_TRACK(C_D "00 FF 01 FF FF FF 7F"), "runs past the end"},
        {ONE_TRACK("FF FF FF 7F 90 3C 60"), "16384 beats"},
        {ONE_TRACK("00 FF 58 02 01 06 BFFF7F 90 3C 60"), "4096 bars"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        ck_assert_ptr_null(song_of_file(files[i][0]));
        assert_contains(import_messages(), files[i][1]);
    }
}
END_TEST

START_TEST(it_says_what_it_left_out)
{
    expect(song_of_file(ONE_TRACK("00 E0 00 40 00 B0 79 00" C_D)), C_D_STEPS);
    ck_assert_str_eq(import_messages(), "");
    expect(song_of_file(ONE_TRACK("00 A0 3C 50 00 3C 60 00 F0 02 7D F7 00 90 3C 10" C_D)), "steps");
    ck_assert_str_eq(import_messages(),
                     "tune.mid: warning: left out: aftertouch messages for single keys (2); system "
                     "exclusive messages (1); notes that double another exactly (1)\n");
    expect(song_of_file(ONE_TRACK("00 B0 4A 3C" C_D)), "74: 60\n");
    assert_contains(import_messages(), "controller 71 or 74 (1)");
    expect(song_of_file(ONE_TRACK("00 FF 51 03 FF FF FF" C_D)), "tempo: 4\n");
    assert_contains(import_messages(), "slower or faster than a song can be (1)");
}
END_TEST

START_TEST(the_key_is_found_with_or_without_a_signature)
{
    static const struct {
        int keys[8];
        const char *opening;
        const char *scale;
    } tunes[] = {
        {{67, 69, 71, 72, 74, 66, 62, 67}, "", "scale: G major\n"},
        {{67, 69, 71, 72, 74, 66, 62, 67}, "00 FF 59 02 00 00", "scale: G major\n"},
        {{69, 71, 72, 74, 76, 77, 67, 69}, "", "scale: A minor\n"},
        {{69, 71, 72, 74, 76, 77, 68, 69}, "", "scale: A harmonic minor\n"},
        {{62, 64, 65, 67, 69, 71, 72, 62}, "", "scale: D dorian\n"},
        {{63, 65, 67, 68, 70, 72, 74, 63}, "", "scale: Eb major\n"},
        {{66, 68, 70, 71, 73, 75, 77, 66}, "00 FF 59 02 06 00", "scale: F# major\n"},
        {{66, 68, 70, 71, 73, 75, 77, 66}, "00 FF 59 02 FA 00", "scale: Gb major\n"},
    };
    for (size_t i = 0; i < COUNT_OF(tunes); i++) {
        expect(song_of_keys(tunes[i].keys, 8, 96, tunes[i].opening), tunes[i].scale);
    }
}
END_TEST

START_TEST(the_rate_is_the_coarsest_that_fits_and_repeats_are_written_once)
{
    const int keys[] = {60, 62, 64, 65, 67, 66, 58, 60, 60, 62, 64, 65, 67, 66, 58, 60};
    expect(song_of_keys(keys, 3, 384, ""), "rate: 1 bar\n    gate: 0.9\n    steps: 0 | 1 | 2\n");
    expect(song_of_keys(keys, 3, 192, ""), "rate: 1/2\n    steps: 0 1 | 2 .\n");
    song_of_keys(keys, 16, 48, "");
    expect(imported(&file, "C major", NULL), "rate: 1/8\n    steps: 0 1 2 3 4 3# -1b 0\n");
    expect(imported(&file, "C 0 7", NULL), "steps: 0 D4 E4 F4 1 1b A#3 0\n");
}
END_TEST

START_TEST(tuplets_holds_chords_and_accents_are_written_plainly)
{
    FileNote notes[13] = {{0, 900, 0, 60, 96},    {0, 912, 0, 64, 96},    {960, 144, 0, 62, 120},
                          {1120, 144, 0, 64, 96}, {1280, 144, 0, 65, 50}, {2400, 1390, 0, 60, 96}};
    for (int i = 0; i < 7; i++) {
        notes[6 + i] = (FileNote){1920 + (480 * i + 3) / 7, 61, 0, 67, 96};
    }
    expect(song_of_notes(ALL(notes), NULL),
           "rate: 1/4\n    steps: 0+2 _ (1> 2 3v50) . | (4 4 4 4 4 4 4) 0 _ _\n");
    ck_assert_str_eq(import_messages(), "");
}
END_TEST

START_TEST(overlapping_voices_get_a_track_each)
{
    const FileNote notes[] = {{0, 1800, 0, 48, 96},
                              {0, 500, 0, 64, 96},
                              {480, 432, 0, 65, 96},
                              {960, 432, 0, 67, 96},
                              {1440, 432, 0, 69, 96}};
    expect(song_of_notes(ALL(notes), NULL),
           "steps: 2g104 3 4 5\n\n  melody 2:\n    channel: 1\n    octave: 3\n    rate: 1 bar\n");
}
END_TEST

START_TEST(drums_are_named_and_a_played_take_is_tidied)
{
    const FileNote notes[] = {{7, 60, 9, 36, 80},   {470, 60, 9, 38, 104}, {971, 60, 9, 36, 80},
                              {1203, 9, 9, 20, 80}, {11, 420, 0, 60, 90},  {463, 445, 0, 62, 84},
                              {975, 890, 0, 64, 95}};
    expect(song_of_notes(ALL(notes), NULL), "snare: ....Xt-8.33 ...........\n");
    expect(song_of_notes(ALL(notes), NULL), "steps: 0v90t2.29 1t-3.54g93 2v95t3.125 _\n");
    const char *song = song_of_notes(ALL(notes), "1/16");
    expect(song, "velocity: 80\n    drums:\n      20:    ..........x.....\n"
                 "      kick:  x.......x.......\n      snare: ....X...........\n");
    expect(song, "steps: 0 1 2 _\n");
    ck_assert_ptr_null(song_of_notes(ALL(notes), "5s"));
}
END_TEST

START_TEST(a_drum_keeps_its_length_only_if_that_is_heard)
{
    const FileNote notes[] = {{0, 1900, 9, 49, 96}, {0, 708, 9, 25, 96}, {960, 60, 9, 25, 96}};
    const char *song = song_of_notes(ALL(notes), NULL);
    expect(song, "25:    x_____..xg50 .......\n");
    expect(song, "crash: x...............\n");
}
END_TEST

START_TEST(swing_is_taken_out_of_the_steps)
{
    FileNote notes[8];
    for (int i = 0; i < 8; i++) {
        notes[i] = (FileNote){i / 2 * 480 + i % 2 * 278, i % 2 ? 182 : 250, 0, 60 + i % 2 * 2, 96};
    }
    const char *song = song_of_notes(ALL(notes), NULL);
    expect(song, "swing: 58 at 1/8\n");
    expect(song, "steps: 0 1 0 1 0 1 0 1\n");

    // A loop that starts inside a pair would turn the swing around.
    file_add(&file, "'MTrk' {8216 FF 06 09 'loopStart'}");
    song = imported(&file, "C major", NULL);
    expect(song, "form: A (B) loop\n");
    ck_assert_ptr_null(strstr(song, "swing"));
}
END_TEST

START_TEST(quantizing_counts_from_each_bar_line)
{
    const FileNote notes[] = {{5, 400, 0, 60, 96}, {1670, 500, 0, 62, 96}, {2170, 450, 0, 64, 96}};
    file_of_notes(&file, 480, "00 FF 58 02 07 03", ALL(notes));
    expect(imported(&file, "C major", "1/4"), "steps: 0 _ . . . . . | 1 _ 2 _ . . .\n");
}
END_TEST

START_TEST(a_long_track_is_cut_into_clips)
{
    int keys[32];
    for (int i = 0; i < 32; i++) {
        keys[i] = i == 8 ? 67 : i % 8 ? 60 : 64;
    }
    const char *song = song_of_keys(ALL(keys), 384, "");
    expect(song, "form: A B A A loop\n");
    expect(song, "clips:\n      A:\n        when: section == A\n");
}
END_TEST

START_TEST(chords_are_found_and_written_as_symbols)
{
    static const int keys[][4] = {
        {48, 64, 67, 72}, {45, 64, 69, 72}, {41, 60, 65, 69}, {43, 59, 62, 65}};
    FileNote notes[16];
    for (int i = 0; i < 16; i++) {
        const int start = i / 4 < 3 ? i / 4 * 1920 : 4800;
        notes[i] = (FileNote){start, i / 4 < 2 ? 1920 : 960, 0, keys[i / 4][i % 4], 96};
    }
    expect(song_of_notes(ALL(notes), NULL), "chords: C | Am | (F G7)\n");
    expect(song_of_notes(notes + 4, 4, NULL), "chords: C | Am\n");
}
END_TEST

START_TEST(channels_keep_their_sounds_and_controllers)
{
    static const char *const files[][2] = {
        {ONE_TRACK("00 B0 07 00" C_D), "    volume: 0\n"},
        {ONE_TRACK("00 B0 0B 50" C_D), "    cc:\n      11: 80\n"},
        {ONE_TRACK("00 90 3C 60 30 B0 07 32 30 07 19 00 80 3C 00"),
         "7: 100@0.125 50@0.125 25@0.75\n"},
        {ONE_TRACK("00 B0 65 00 00 64 00 00 06 0C 00 E0 00 00" C_D), "bend_range: 12\n"},
        {ONE_TRACK("00 B0 65 00 00 64 00 00 06 0C 00 E0 00 00" C_D), "bend: -1\n"},
        {ONE_TRACK("00 B0 65 00 00 64 02 00 06 3D 00 64 01 00 06 60 00 79 00" C_D),
         "bend_range: 3\n    cc:\n      bend: -0.8333\n"},
        {ONE_TRACK("00 B9 00 79 00 C9 28 00 99 3C 60 56 3C 00"), "instrument: violin\n"},
        {ONE_TRACK("00 B0 63 01 00 62 08 00 06 50" C_D), "nrpn 136: 10240\n"},
        {ONE_TRACK("00 B0 00 08 00 C0 04" C_D), "bank: 8 0\n"},
        {ONE_TRACK("00 C0 28 00 FF 21 01 01" C_D), "instrument: violin\n"},
        {ONE_TRACK("00 90 3C 60 00 C0 28 56 80 3C 00"), "  melody:\n    channel: 1\n"},
        {"'MThd' {0001 0002 0060} 'MTrk' {" C_D "} 'MTrk' {00 C0 28 00 FF 21 01 01" C_D "}",
         "instrument: violin\n    channel: 2\n"},
        {ONE_TRACK("00 C9 10 07 99 24 60"), "instrument: 17\n"},
        {ONE_TRACK("00 F0 0A 41 10 42 12 40 1A 15 02 0F F7 00 9A 24 60"), "kick: x"},
        {ONE_TRACK("00 F0 08 43 10 4C 00 00 7E 00 F7 00 BA 00 7F 00 CA 00 00 9A 24 60"), "kick: x"},
        {ONE_TRACK("00 BA 00 7F 00 CA 00 00 9A 24 60"), "bank: 127 0\n"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        expect(song_of_file(files[i][0]), files[i][1]);
        ck_assert_str_eq(import_messages(), "");
    }
}
END_TEST

static void expect_events(const char *notation, double beats, const char *view, const char *events)
{
    const char *song = song_of_file(notation);
    ck_assert_msg(song, "refused: %s", import_messages());
    Take take = perform(song, "", beats);
    ck_assert_str_eq(take_show(&take, view), events);
    take_free(&take);
}

START_TEST(the_pedal_the_tempo_and_the_loop_play_as_in_the_file)
{
    expect_events(ONE_TRACK("00 B0 40 7F" C_D "0A B0 40 00 00 40 7F 60 40 00"), 4,
                  "control {beat}:{value}", "0:127 2:0 2.001:127 3:0");
    expect_events(ONE_TRACK("00 B0 40 7F" C_D "0A B0 01 00"), 4, "control {beat}:{value}",
                  "0:127 2:0");
    // The song lasts while the pedal holds its last notes, and a fade under them is kept.
    expect_events(ONE_TRACK("00 B0 40 7F" C_D "820A B0 0B 20 60 40 00"), 7,
                  "control {beat}:{value}", "0:127 0:127 4.667:32 5.667:0");
    expect_events(ONE_TRACK("00 90 3C 60 60 FF 51 03 0F4240 60 3C 00 00 3E 60 60 3E 00"), 7,
                  "note {seconds}", "0 1.5 3.5 5");
    expect_events(ONE_TRACK("00 90 3C 60 8300 3C 00 00 FF 06 09 'loopStart' 00 3E 60 8140 3E 00 "
                            "00 FF 06 08 'LOOP_END' 00 40 60 60 40 00"),
                  9, NOTES, "0:C4 4:D4 6:D4 8:D4");
    assert_contains(import_messages(), "notes after the end of the loop (1)");
    expect_events(ONE_TRACK("00 90 3C 60 8300 3C 00 00 FF 07 09 'loopStart' 00 3E 60 8140 3E 00 "
                            "00 FF 01 07 'loopEnd'"),
                  9, NOTES, "0:C4 4:D4 6:D4 8:D4");
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "import", files_are_read_as_programs_really_write_them, damage_and_excess_are_named,
        it_says_what_it_left_out, the_key_is_found_with_or_without_a_signature,
        the_rate_is_the_coarsest_that_fits_and_repeats_are_written_once,
        tuplets_holds_chords_and_accents_are_written_plainly, overlapping_voices_get_a_track_each,
        drums_are_named_and_a_played_take_is_tidied, swing_is_taken_out_of_the_steps,
        quantizing_counts_from_each_bar_line, a_drum_keeps_its_length_only_if_that_is_heard,
        a_long_track_is_cut_into_clips, chords_are_found_and_written_as_symbols,
        channels_keep_their_sounds_and_controllers,
        the_pedal_the_tempo_and_the_loop_play_as_in_the_file);
}
