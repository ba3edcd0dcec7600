#include "events.h"
#include "reader.h"
#include "support/suite.h"

#include "base/macros.h"
#include "midi/encoder.h"
#include "midi/smf.h"
#include "midi/smf_track.h"

#include <stdlib.h>
#include <string.h>

static TestSong song;
static MidiFile file;
static char *bytes;
static WendDiagnostics *warnings;

static void set_up(void)
{
    test_song_init(&song);
    warnings = wend_diagnostics_new();
}

static void tear_down(void)
{
    free(bytes);
    bytes = NULL;
    wend_diagnostics_free(warnings);
}

static void write_and_read(const WendEvent *events, size_t count, const char *only_track)
{
    size_t length = 0;
    FILE *out = open_memstream(&bytes, &length);
    EventWriter *writer = wend_smf_writer_new(&song.info, only_track, out);
    ck_assert_ptr_nonnull(writer);
    for (size_t i = 0; i < count; i++) {
        ck_assert_int_eq(writer->handle(writer, &events[i], NULL), WEND_OK);
    }
    ck_assert_int_eq(writer->finish(writer, warnings), WEND_OK);
    writer->free(writer);
    fclose(out);
    midi_file_read(&file, bytes, length);
}

static void expect_meta(int track, int type, int index, int64_t tick, const char *data,
                        size_t length)
{
    const FileEvent *event = midi_file_meta(&file, track, type, index);
    ck_assert_ptr_nonnull(event);
    ck_assert_int_eq(event->tick, tick);
    ck_assert_uint_eq(event->length, length);
    ck_assert_int_eq(memcmp(event->data, data, length), 0);
}

// Players take the events of a tick track by track.
static int compare_as_played(const void *a, const void *b)
{
    const FileEvent *first = a;
    const FileEvent *second = b;
    if (first->tick != second->tick) {
        return first->tick < second->tick ? -1 : 1;
    }
    return (first->data > second->data) - (first->data < second->data);
}

// Leaves only the channel messages, in the order in which they are played.
static void play_file(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < file.count; i++) {
        if (file.events[i].status != 0xFF) {
            file.events[kept++] = file.events[i];
        }
    }
    file.count = kept;
    qsort(file.events, file.count, sizeof(FileEvent), compare_as_played);
}

static WendEvent tempo_at(int64_t tick, double bpm)
{
    WendEvent event = event_at(tick, WEND_EVENT_TEMPO);
    event.tempo.bpm = bpm;
    return event;
}

static WendEvent scale_at(int64_t tick, int sharps, bool minor)
{
    WendEvent event = event_at(tick, WEND_EVENT_SCALE);
    event.scale = (WendSignature){sharps, minor};
    return event;
}

START_TEST(the_conductor_track_has_title_meter_keys_and_tempos)
{
    song.info.title = "Été";
    WendEvent meter = event_at(0, WEND_EVENT_METER);
    meter.meter = (WendMeter){6, 8};
    const WendEvent events[] = {meter,
                                tempo_at(0, 90),
                                scale_at(0, -3, true),
                                tempo_at(0, 120),
                                scale_at(BEAT, -3, true),
                                tempo_at(2 * BEAT, 60),
                                scale_at(3 * BEAT, 2, false),
                                event_at(4 * BEAT, WEND_EVENT_END)};
    write_and_read(events, COUNT_OF(events), NULL);
    expect_meta(0, META_NAME, 0, 0, "Été", strlen("Été"));
    expect_meta(0, META_METER, 0, 0, "\x06\x03\x24\x08", 4);
    expect_meta(0, META_TEMPO, 0, 0, "\x07\xA1\x20", 3);
    expect_meta(0, META_TEMPO, 1, 2 * BEAT, "\x0F\x42\x40", 3);
    expect_meta(0, META_KEY, 0, 0, "\xFD\x01", 2);
    expect_meta(0, META_KEY, 1, 3 * BEAT, "\x02\x00", 2);
}
END_TEST

START_TEST(tracks_are_named_and_last_to_the_end)
{
    const WendEvent events[] = {note_on(0, 1, 40, 96), note_off(BEAT / 3, 1, 40),
                                event_at(8 * BEAT, WEND_EVENT_END)};
    write_and_read(events, COUNT_OF(events), NULL);
    ck_assert_int_eq(file.division, 960);
    ck_assert_int_eq(file.track_count, 1 + TRACK_COUNT);
    expect_meta(2, META_NAME, 0, 0, "bass", 4);
    for (int track = 0; track < file.track_count; track++) {
        expect_meta(track, META_END, 0, 8 * BEAT, "", 0);
    }
}
END_TEST

START_TEST(a_stem_has_the_conductor_and_its_own_track)
{
    song.tracks[0].instrument = 5;
    song.tracks[1].instrument = 34;
    const WendEvent events[] = {tempo_at(0, 120),      note_on(0, 0, 60, 96),
                                note_on(0, 1, 40, 96), note_off(BEAT, 1, 40),
                                note_off(BEAT, 0, 60), event_at(BEAT, WEND_EVENT_END)};
    write_and_read(events, COUNT_OF(events), song.info.tracks[1]->name);
    ck_assert_int_eq(file.track_count, 2);
    ck_assert_ptr_nonnull(midi_file_meta(&file, 0, META_TEMPO, 0));
    expect_meta(1, META_NAME, 0, 0, "bass", 4);
    play_file();
    ck_assert_uint_eq(file.count, 3);
    ck_assert(file.events[0].status == 0xC1 && file.events[0].data[0] == 33);
    ck_assert(file.events[1].status == 0x91 && file.events[2].status == 0x81);
}
END_TEST

// The gap is too long for a delta even at 960, and then the file turns to the finer ticks.
START_TEST(a_late_septuplet_and_a_long_gap_round_nothing)
{
    song.tracks[0].instrument = 1;
    const int64_t late = 600000 * BEAT;
    const WendEvent events[] = {
        note_on(BEAT, 0, 60, 96),         note_on(BEAT, 0, 64, 96),
        tempo_at(2 * BEAT, 60),           note_off(late, 0, 60),
        note_off(late + BEAT / 7, 0, 64), event_at(late + BEAT, WEND_EVENT_END)};
    write_and_read(events, COUNT_OF(events), NULL);
    ck_assert_int_eq(file.division, WEND_TICKS_PER_BEAT);
    expect_meta(0, META_TEMPO, 0, 2 * BEAT, "\x0F\x42\x40", 3);
    expect_meta(4, META_END, 0, late + BEAT, "", 0);
    play_file();
    const int64_t ticks[] = {0, BEAT, BEAT, late, late + BEAT / 7};
    ck_assert_uint_eq(file.count, COUNT_OF(ticks));
    for (size_t i = 0; i < file.count; i++) {
        ck_assert_int_eq(file.events[i].tick, ticks[i]);
    }
}
END_TEST

START_TEST(a_tempo_that_the_format_cannot_hold_is_refused)
{
    EventWriter *writer = wend_smf_writer_new(&song.info, NULL, stdout);
    const WendEvent slow = tempo_at(0, 3.5);
    ck_assert_int_eq(writer->handle(writer, &slow, NULL), WEND_ERROR_INPUT);
    writer->free(writer);
}
END_TEST

START_TEST(sections_are_markers_and_may_change_the_meter)
{
    WendEvent events[] = {event_at(4 * BEAT, WEND_EVENT_SECTION),
                          event_at(4 * BEAT, WEND_EVENT_METER), event_at(7 * BEAT, WEND_EVENT_END)};
    events[0].text = "waltz";
    events[1].meter = (WendMeter){3, 4};
    write_and_read(events, COUNT_OF(events), NULL);
    expect_meta(0, META_MARKER, 0, 4 * BEAT, "waltz", 5);
    expect_meta(0, META_METER, 0, 4 * BEAT, "\x03\x02\x18\x08", 4);
}
END_TEST

START_TEST(a_loaded_song_adds_the_tracks_that_are_new)
{
    TestSong next;
    test_song_init(&next);
    next.info.title = "Next";
    next.tracks[0].name = "horn";
    const WendEvent events[] = {load_at(BEAT, &next, 1),
                                on_deck(1, note_on(BEAT, 0, 60, 96)),
                                on_deck(1, note_on(BEAT, 1, 40, 96)),
                                on_deck(1, note_off(2 * BEAT, 0, 60)),
                                on_deck(1, note_off(2 * BEAT, 1, 40)),
                                event_at(2 * BEAT, WEND_EVENT_END)};
    write_and_read(events, COUNT_OF(events), NULL);
    ck_assert_int_eq(file.track_count, 2 + TRACK_COUNT);
    expect_meta(0, META_MARKER, 0, BEAT, "Next", 4);
    expect_meta(5, META_NAME, 0, 0, "horn", 4);
    play_file();
    ck_assert(file.events[0].track == 2 && file.events[1].track == 5);
}
END_TEST

START_TEST(audio_is_left_out_and_named)
{
    song.tracks[0].has_audio = true;
    song.tracks[0].instrument = 3;
    song.tracks[2].has_audio = song.tracks[2].has_notes = true;
    write_and_read(NULL, 0, NULL);
    ck_assert_int_eq(file.track_count, TRACK_COUNT);
    ck_assert_ptr_nonnull(strstr(wend_diagnostics_get(warnings, 0)->message, "'lead', 'kit' is"));
    play_file();
    ck_assert_uint_eq(file.count, 0);
}
END_TEST

// Writes a file, and checks the kinds of its messages as they are played, a hex digit for each.
static void expect_kinds(const WendEvent *events, size_t count, const char *expected)
{
    write_and_read(events, count, NULL);
    play_file();
    char kinds[32] = "";
    for (size_t i = 0; i < MIN(file.count, sizeof kinds - 1); i++) {
        kinds[i] = "0123456789ABCDEF"[file.events[i].status >> 4];
    }
    ck_assert_str_eq(kinds, expected);
}

START_TEST(a_controller_comes_before_the_notes_of_its_channel)
{
    const WendEvent events[] = {note_on(BEAT, 0, 60, 96),
                                note_on(BEAT, 2, 36, 96),
                                control_at(BEAT, 3, WEND_CONTROL_CC, 11, 40),
                                control_at(BEAT, 3, WEND_CONTROL_PRESSURE, 0, 40),
                                control_at(BEAT, 3, WEND_CONTROL_NRPN, 300, 40),
                                control_at(2 * BEAT, 3, WEND_CONTROL_CC, 11, 50)};
    expect_kinds(events, COUNT_OF(events), "9BDBBBB9B");
    ck_assert_int_eq(file.division, 960);
    ck_assert_int_eq(file.events[8].track, 1 + 3);
}
END_TEST

// Either track may press it.
START_TEST(a_pedal_goes_down_between_the_offs_and_the_ons)
{
    const WendEvent events[] = {note_on(0, 3, 38, 96), note_off(BEAT, 3, 38),
                                control_at(BEAT, 2 + _i, WEND_CONTROL_CC, 64, 127),
                                note_on(BEAT, 2, 36, 96)};
    expect_kinds(events, COUNT_OF(events), "98B9");
    ck_assert_int_eq(file.events[1].tick, BEAT - 1);
}
END_TEST

START_TEST(a_pedal_that_is_down_already_moves_no_off)
{
    const WendEvent events[] = {control_at(0, 2, WEND_CONTROL_CC, 64, 100), note_on(0, 3, 38, 96),
                                note_off(BEAT, 3, 38),
                                control_at(BEAT, 2, WEND_CONTROL_CC, 64, 127)};
    expect_kinds(events, COUNT_OF(events), "B9B8");
    ck_assert_int_eq(file.division, 960);
}
END_TEST

START_TEST(a_pedal_is_down_again_for_the_notes_after_a_pause)
{
    WendEvent events[] = {control_at(0, 3, WEND_CONTROL_CC, 64, 127),
                          note_on(0, 3, 38, 96),
                          note_off(BEAT, 3, 38),
                          event_at(BEAT, WEND_EVENT_TRANSPORT),
                          event_at(2 * BEAT, WEND_EVENT_TRANSPORT),
                          note_on(2 * BEAT, 2, 36, 96)};
    events[3].transport.paused = true;
    expect_kinds(events, COUNT_OF(events), "B98BB9");
}
END_TEST

static void expect_in_file(void *user, const MidiEvent *sent)
{
    ++*(size_t *)user;
    for (size_t i = 0; i < file.count; i++) {
        const FileEvent *event = &file.events[i];
        if (event->tick == sent->tick - sent->urgent && event->track == sent->track + 1 &&
            event->status == sent->message.bytes[0] &&
            memcmp(event->data, sent->message.bytes + 1, event->length) == 0) {
            return;
        }
    }
    ck_abort_msg("a message of tick %ld is not in the file", (long)sent->tick);
}

static void expect_what_a_port_gets(const Performance *performance)
{
    static MidiEncoder encoder;
    size_t count = 0;
    wend_midi_encoder_init(&encoder, NULL, expect_in_file, &count);
    wend_midi_encoder_start(&encoder, &song.info);
    for (size_t i = 0; i < performance->count; i++) {
        wend_midi_encoder_handle(&encoder, &performance->events[i]);
    }
    wend_midi_encoder_flush(&encoder);
    ck_assert_uint_eq(file.count, count);
}

// No key is struck while it sounds on any track, and each off is on the track of its on.
static void expect_balance(void)
{
    int owner[MIDI_VOICES] = {0};
    int64_t last_on[1 + TRACK_COUNT] = {-1, -1, -1, -1, -1};
    int sounding = 0;
    for (size_t i = 0; i < file.count; i++) {
        const FileEvent *event = &file.events[i];
        const int voice = (event->status & 0x0F) * MIDI_KEYS + event->data[0];
        if ((event->status & 0xF0) == MIDI_NOTE_ON) {
            ck_assert_int_eq(owner[voice], 0);
            owner[voice] = event->track;
            last_on[event->track] = event->tick;
            sounding++;
        } else if ((event->status & 0xF0) == MIDI_NOTE_OFF) {
            ck_assert(owner[voice] == event->track && event->tick > last_on[event->track]);
            owner[voice] = 0;
            sounding--;
        }
    }
    ck_assert_int_eq(sounding, 0);
}

START_TEST(files_read_back_as_they_were_played)
{
    static Performance performance;
    perform_at_random(&performance, (uint64_t)_i, _i % 2 ? 21 : 5);
    write_and_read(performance.events, performance.count, NULL);
    play_file();
    ck_assert_uint_gt(file.count, 200);
    expect_what_a_port_gets(&performance);
    expect_balance();
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("smf");
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_test(tcase, the_conductor_track_has_title_meter_keys_and_tempos);
    tcase_add_test(tcase, tracks_are_named_and_last_to_the_end);
    tcase_add_test(tcase, a_stem_has_the_conductor_and_its_own_track);
    tcase_add_test(tcase, a_late_septuplet_and_a_long_gap_round_nothing);
    tcase_add_test(tcase, a_tempo_that_the_format_cannot_hold_is_refused);
    tcase_add_test(tcase, sections_are_markers_and_may_change_the_meter);
    tcase_add_test(tcase, a_loaded_song_adds_the_tracks_that_are_new);
    tcase_add_test(tcase, audio_is_left_out_and_named);
    tcase_add_test(tcase, a_controller_comes_before_the_notes_of_its_channel);
    tcase_add_loop_test(tcase, a_pedal_goes_down_between_the_offs_and_the_ons, 0, 2);
    tcase_add_test(tcase, a_pedal_that_is_down_already_moves_no_off);
    tcase_add_test(tcase, a_pedal_is_down_again_for_the_notes_after_a_pause);
    tcase_add_loop_test(tcase, files_read_back_as_they_were_played, 0, 50);
    Suite *suite = suite_create("smf");
    suite_add_tcase(suite, tcase);
    return suite;
}
