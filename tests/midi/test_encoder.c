#include "events.h"
#include "support/suite.h"

#include "base/macros.h"
#include "midi/encoder.h"

#include <stdio.h>
#include <string.h>

static TestSong song;
static MidiEncoder encoder;
static MidiEvent sent[MAX_EVENTS];
static size_t sent_count;

static void record(void *user, const MidiEvent *event)
{
    (void)user;
    sent[sent_count++] = *event;
}

static void set_up(void)
{
    test_song_init(&song);
    wend_midi_encoder_init(&encoder, NULL, record, NULL);
    sent_count = 0;
}

static void encode(const WendEvent *events, size_t count)
{
    wend_midi_encoder_start(&encoder, &song.info);
    for (size_t i = 0; i < count; i++) {
        wend_midi_encoder_handle(&encoder, &events[i]);
    }
    wend_midi_encoder_flush(&encoder);
}

// What the events send, as "TICK:STATUS,FIRST,SECOND " for each message.
static const char *transcript(const WendEvent *events, size_t count)
{
    static char text[4096];
    encode(events, count);
    size_t length = 0;
    text[0] = '\0';
    for (size_t i = 0; i < sent_count; i++) {
        const uint8_t *bytes = sent[i].message.bytes;
        length += (size_t)snprintf(text + length, sizeof text - length, "%d:%X,%d,%d ",
                                   (int)sent[i].tick, bytes[0], bytes[1], bytes[2]);
    }
    return text;
}

static void expect(const WendEvent *events, size_t count, const char *expected)
{
    const char *actual = transcript(events, count);
    ck_assert_str_eq(actual, expected);
}

START_TEST(offs_then_controllers_then_ons)
{
    const WendEvent events[] = {note_on(0, 0, 60, 96), note_on(5, 1, 40, 80), volume_at(5, 1, 0.5),
                                note_off(5, 0, 60), note_off(9, 1, 40)};
    expect(events, COUNT_OF(events), "0:90,60,96 5:80,60,64 5:B1,7,71 5:91,40,80 9:81,40,64 ");
}
END_TEST

START_TEST(another_track_ends_the_key_and_the_old_off_is_ignored)
{
    const WendEvent events[] = {note_on(0, 2, 36, 96), note_on(3, 3, 36, 70), note_off(5, 2, 36),
                                note_off(8, 3, 36)};
    expect(events, COUNT_OF(events), "0:99,36,96 3:89,36,64 3:99,36,70 8:89,36,64 ");
    ck_assert_int_eq(sent[1].track, 2);
}
END_TEST

START_TEST(strikes_at_one_tick_merge_into_the_loudest_and_longest)
{
    const WendEvent events[] = {note_on(0, 2, 36, 50), note_on(0, 3, 36, 110), note_off(2, 3, 36),
                                note_off(7, 2, 36)};
    expect(events, COUNT_OF(events), "0:99,36,110 7:89,36,64 ");
}
END_TEST

START_TEST(a_note_of_no_length_is_not_sent_and_cuts_nothing)
{
    const WendEvent events[] = {note_on(0, 2, 36, 96), note_on(3, 3, 36, 96), note_off(3, 3, 36),
                                note_off(6, 2, 36)};
    expect(events, COUNT_OF(events), "0:99,36,96 6:89,36,64 ");
}
END_TEST

START_TEST(fades_scale_the_velocity_but_never_to_zero)
{
    WendEvent events[] = {note_on(0, 0, 60, 100), note_on(0, 0, 62, 100)};
    events[0].note.mean_gain = 0.25;
    events[1].note.mean_gain = 0;
    expect(events, COUNT_OF(events), "0:90,60,25 0:90,62,1 ");
}
END_TEST

START_TEST(program_and_pan_go_only_where_the_song_gives_them)
{
    song.tracks[0].instrument = 128;
    song.tracks[0].has_pan = true;
    song.tracks[1].has_pan = true;
    song.tracks[1].pan = -1;
    song.tracks[2].has_pan = true;
    song.tracks[2].pan = 1;
    expect(NULL, 0, "0:C0,127,0 0:B0,10,64 0:B1,10,0 0:B9,10,127 ");
}
END_TEST

START_TEST(volume_is_sent_only_when_given_and_changed)
{
    WendEvent events[] = {volume_at(0, 0, 1), volume_at(1, 0, 1), volume_at(2, 0, 0.999),
                          volume_at(3, 0, 0.2), volume_at(3, 0, 0)};
    events[0].gain.has_volume = false;
    expect(events, COUNT_OF(events), "1:B0,7,100 3:B0,7,0 ");
}
END_TEST

START_TEST(volume_on_a_shared_channel_scales_that_tracks_velocity)
{
    const WendEvent events[] = {volume_at(0, 2, 0.5),   note_on(0, 2, 36, 100),
                                note_on(0, 3, 38, 100), volume_at(1, 2, 0),
                                note_on(1, 2, 42, 100), note_off(2, 2, 42)};
    expect(events, COUNT_OF(events), "0:99,36,50 0:99,38,100 ");
}
END_TEST

START_TEST(a_bank_comes_before_its_program)
{
    song.tracks[0].instrument = 5;
    song.tracks[0].bank = 130;
    expect(NULL, 0, "0:B0,0,1 0:B0,32,2 0:C0,4,0 ");
}
END_TEST

START_TEST(lanes_send_their_last_value_of_a_tick_if_it_is_news)
{
    const WendEvent events[] = {note_on(0, 0, 60, 96),
                                control_at(0, 0, WEND_CONTROL_CC, 74, 1),
                                control_at(0, 0, WEND_CONTROL_CC, 74, 0),
                                control_at(1, 0, WEND_CONTROL_CC, 74, 0),
                                control_at(1, 0, WEND_CONTROL_PRESSURE, 0, 9),
                                control_at(2, 0, WEND_CONTROL_PRESSURE, 0, 9),
                                control_at(2, 1, WEND_CONTROL_BEND, 0, 0),
                                control_at(3, 1, WEND_CONTROL_BEND, 0, 0),
                                control_at(4, 1, WEND_CONTROL_BEND, 0, 8191),
                                control_at(5, 0, WEND_CONTROL_NRPN, 1234, 16383),
                                control_at(6, 0, WEND_CONTROL_NRPN, 1234, 16383)};
    expect(events, COUNT_OF(events),
           "0:B0,74,0 0:90,60,96 1:D0,9,0 2:E1,0,64 4:E1,127,127 "
           "5:B0,99,9 5:B0,98,82 5:B0,6,127 5:B0,38,127 ");
    ck_assert(sent[0].can_wait && !sent[1].can_wait);
}
END_TEST

START_TEST(the_volume_follows_the_side_of_the_latest_note)
{
    WendEvent events[] = {volume_at(0, 0, 1),    note_on(0, 0, 60, 96), volume_at(1, 0, 0.5),
                          note_on(2, 0, 62, 96), volume_at(3, 0, 0),    note_on(4, 0, 64, 96)};
    events[2].gain.side = 1;
    events[3].note.side = 1;
    expect(events, COUNT_OF(events),
           "0:B0,7,100 0:90,60,96 2:B0,7,71 2:90,62,96 4:B0,7,0 4:90,64,96 ");
}
END_TEST

START_TEST(two_decks_share_a_channel_and_it_follows_the_latest_note)
{
    TestSong next;
    test_song_init(&next);
    song.tracks[0].instrument = 1;
    next.tracks[0].instrument = 9;
    const WendEvent events[] = {volume_at(0, 0, 0.2),
                                note_on(0, 0, 60, 96),
                                load_at(2, &next, 1),
                                on_deck(1, note_on(3, 0, 60, 80)),
                                note_off(4, 0, 60),
                                note_on(5, 0, 62, 96),
                                on_deck(1, note_off(6, 0, 60)),
                                note_on(7, 0, 64, 96)};
    // At 5 the new song has a note sounding, so the volume stays as it is.
    expect(events, COUNT_OF(events),
           "0:C0,0,0 0:B0,7,45 0:90,60,96 2:B0,7,100 2:C0,8,0 3:80,60,64 3:90,60,80 "
           "5:C0,0,0 5:90,62,96 6:80,60,64 7:B0,7,45 7:90,64,96 ");
}
END_TEST

START_TEST(a_pedal_is_down_while_any_track_of_its_channel_holds_it)
{
    const int pedal = (int[]){64, 66, 69}[_i];
    const WendEvent events[] = {control_at(0, 3, WEND_CONTROL_CC, pedal, 127),
                                control_at(1, 2, WEND_CONTROL_CC, pedal, 127),
                                control_at(1, 3, WEND_CONTROL_CC, pedal, 0),
                                control_at(2, 3, WEND_CONTROL_CC, pedal, 127),
                                control_at(3, 2, WEND_CONTROL_CC, pedal, 0),
                                control_at(4, 3, WEND_CONTROL_CC, pedal, 0)};
    char expected[64];
    snprintf(expected, sizeof expected, "0:B9,%d,127 4:B9,%d,0 ", pedal, pedal);
    expect(events, COUNT_OF(events), expected);
}
END_TEST

START_TEST(a_leaving_track_does_not_centre_the_bend_of_another)
{
    const WendEvent events[] = {
        control_at(0, 3, WEND_CONTROL_BEND, 0, 128), control_at(1, 2, WEND_CONTROL_BEND, 0, 256),
        control_at(2, 3, WEND_CONTROL_BEND, 0, 0), control_at(3, 2, WEND_CONTROL_BEND, 0, 0)};
    expect(events, COUNT_OF(events), "0:E9,0,65 1:E9,0,66 3:E9,0,64 ");
}
END_TEST

START_TEST(a_leaving_song_cannot_move_what_the_new_one_has_set)
{
    const WendEvent events[] = {control_at(0, 0, WEND_CONTROL_CC, 64, 127),
                                load_at(1, &song, 1),
                                on_deck(1, control_at(1, 0, WEND_CONTROL_CC, 64, 127)),
                                on_deck(1, control_at(1, 0, WEND_CONTROL_CC, 74, 20)),
                                control_at(1, 0, WEND_CONTROL_CC, 74, 90),
                                control_at(2, 0, WEND_CONTROL_CC, 74, 99),
                                control_at(3, 0, WEND_CONTROL_CC, 64, 0)};
    expect(events, COUNT_OF(events), "0:B0,64,127 1:B0,74,20 ");
}
END_TEST

START_TEST(a_new_song_finds_its_channel_at_the_defaults)
{
    TestSong next;
    test_song_init(&next);
    song.tracks[0].has_pan = true;
    song.tracks[0].pan = -1;
    const WendEvent events[] = {control_at(0, 0, WEND_CONTROL_CC, 11, 5), load_at(1, &next, 1),
                                control_at(2, 0, WEND_CONTROL_PRESSURE, 0, 9),
                                on_deck(1, note_on(3, 0, 60, 96)),
                                control_at(4, 0, WEND_CONTROL_CC, 1, 70)};
    expect(events, COUNT_OF(events),
           "0:B0,10,0 0:B0,11,5 1:B0,11,127 1:B0,10,64 2:D0,9,0 3:D0,0,0 3:90,60,96 ");
}
END_TEST

// Two bends at one tick on two tracks of a file could be played in either order.
START_TEST(a_load_changes_the_bend_once_and_the_leaving_song_leaves_it)
{
    const WendEvent events[] = {control_at(0, 0, WEND_CONTROL_BEND, 0, 128),
                                tuned(1, 25, note_on(0, 0, 60, 96)),
                                load_at(1, &song, 1),
                                tuned(2, 25, note_on(1, 0, 62, 96)),
                                on_deck(1, note_on(1, 0, 64, 96)),
                                tuned(3, 25, note_on(2, 0, 65, 96))};
    const char *text = transcript(events, COUNT_OF(events));
    ck_assert_str_eq(strstr(text, "0:90"),
                     "0:90,60,96 1:90,62,96 1:E0,0,64 1:90,64,96 2:90,65,96 ");
}
END_TEST

START_TEST(the_end_centres_a_bend_that_outlasted_two_songs_without_notes)
{
    static const WendSongInfo silent = {0};
    WendEvent events[] = {tuned(1, 25, note_on(0, 0, 60, 96)), note_off(1, 0, 60),
                          event_at(2, WEND_EVENT_LOAD), event_at(3, WEND_EVENT_LOAD),
                          event_at(4, WEND_EVENT_END)};
    for (uint32_t deck = 1; deck <= 2; deck++) {
        events[1 + deck].song = &silent;
        events[1 + deck].deck = deck;
    }
    ck_assert_ptr_nonnull(strstr(transcript(events, COUNT_OF(events)), "4:E0,0,64 "));
}
END_TEST

START_TEST(a_pause_lifts_the_pedal_and_the_end_leaves_nothing_held_or_bent)
{
    WendEvent events[] = {control_at(0, 0, WEND_CONTROL_CC, 64, 127),
                          control_at(0, 0, WEND_CONTROL_BEND, 0, -8192),
                          event_at(1, WEND_EVENT_TRANSPORT), event_at(2, WEND_EVENT_TRANSPORT),
                          event_at(3, WEND_EVENT_END)};
    events[2].transport.paused = true;
    expect(events, COUNT_OF(events),
           "0:B0,64,127 0:E0,0,0 1:B0,64,0 2:B0,64,127 3:B0,64,0 3:E0,0,64 ");
}
END_TEST

START_TEST(a_pitch_between_keys_adds_to_the_bend_of_a_lane)
{
    const WendEvent events[] = {
        tuned(1, 0, note_on(0, 0, 60, 96)), tuned(2, 25, note_on(1, 0, 62, 96)),
        tuned(3, -50, note_on(1, 0, 65, 96)), control_at(2, 0, WEND_CONTROL_BEND, 0, 128),
        tuned(4, 0, note_on(3, 0, 67, 96))};
    expect(events, COUNT_OF(events),
           "0:90,60,96 1:B0,101,0 1:B0,100,0 1:B0,6,2 1:B0,38,0 1:B0,101,127 1:B0,100,127 "
           "1:E0,0,72 1:90,62,96 1:90,65,96 2:E0,0,73 3:E0,0,65 3:90,67,96 ");
}
END_TEST

// Track 1 is on channel 2, so the upper zone it is, down to the drums.
START_TEST(mpe_gives_each_note_the_channel_that_has_rested_longest)
{
    song.tracks[0].mpe = true;
    const WendEvent events[] = {
        tuned(1, 25, note_on(1, 0, 60, 96)), tuned(2, -25, note_on(1, 0, 60, 96)),
        tuned(1, 0, note_off(2, 0, 60)),     control_at(2, 0, WEND_CONTROL_CC, 74, 5),
        tuned(3, 0, note_on(2, 0, 64, 96)),  tuned(2, 0, note_off(3, 0, 60))};
    const char *text = transcript(events, COUNT_OF(events));
    ck_assert_ptr_eq(strstr(text, "0:BF,101,0 0:BF,100,6 0:BF,6,5 "), text);
    ck_assert_ptr_nonnull(strstr(text, "0:BA,101,0 0:BA,100,0 0:BA,6,2 "));
    ck_assert_str_eq(strstr(text, "1:EE"), "1:EE,0,72 1:9E,60,96 1:ED,0,56 1:9D,60,96 "
                                           "2:8E,60,64 2:BF,74,5 2:9C,64,96 3:8D,60,64 ");
}
END_TEST

START_TEST(zones_fit_around_the_other_tracks)
{
    static const struct {
        ChannelSet taken;
        int count;
        int channels[3];
        MpeZone zones[3];
        int sizes[ZONE_COUNT];
    } cases[] = {
        {0, 1, {4}, {ZONE_LOWER}, {15, 0}},
        {0, 1, {15}, {ZONE_UPPER}, {0, 15}},
        {0, 2, {0, 1}, {ZONE_LOWER, ZONE_UPPER}, {7, 7}},
        {1 << 9, 3, {0, 1, 2}, {ZONE_LOWER, ZONE_UPPER, ZONE_LOWER}, {8, 5}},
        {1 << 2 | 1 << 13, 1, {0}, {NO_ZONE}, {0, 0}},
    };
    MpeZone zones[3] = {0};
    int sizes[ZONE_COUNT];
    wend_zones_plan(cases[_i].taken, cases[_i].channels, cases[_i].count, zones, sizes);
    ck_assert_mem_eq(zones, cases[_i].zones, sizeof zones);
    ck_assert_mem_eq(sizes, cases[_i].sizes, sizeof sizes);
}
END_TEST

// Whether the note outlasts its tick, so that its key must be struck.
static bool is_heard(const Performance *performance, size_t index)
{
    const WendEvent *note = &performance->events[index];
    for (size_t i = index + 1; i < performance->count; i++) {
        const WendEvent *event = &performance->events[i];
        if (event->type == WEND_EVENT_NOTE_OFF && event->track == note->track &&
            event->note.key == note->note.key) {
            return event->tick > note->tick;
        }
    }
    return false;
}

static bool was_struck(const WendEvent *note)
{
    const int voice = (note->note.channel - 1) * MIDI_KEYS + note->note.key;
    for (size_t i = 0; i < sent_count; i++) {
        if (sent[i].tick == note->tick && wend_midi_kind(sent[i].message) == MIDI_NOTE_ON &&
            wend_midi_voice(sent[i].message) == voice) {
            return true;
        }
    }
    return false;
}

static void check_pairs_and_order(void)
{
    bool sounding[MIDI_VOICES] = {0};
    int owner[MIDI_VOICES] = {0};
    int64_t last_on = -1;
    for (size_t i = 0; i < sent_count; i++) {
        const int kind = wend_midi_kind(sent[i].message);
        const int voice = wend_midi_voice(sent[i].message);
        ck_assert(i == 0 || sent[i].tick >= sent[i - 1].tick);
        if (kind == MIDI_NOTE_ON) {
            ck_assert(!sounding[voice] && sent[i].message.bytes[2] > 0);
            sounding[voice] = true;
            owner[voice] = sent[i].track;
            last_on = sent[i].tick;
        } else if (kind == MIDI_NOTE_OFF) {
            ck_assert(sounding[voice] && owner[voice] == sent[i].track && sent[i].tick > last_on);
            sounding[voice] = false;
        }
    }
    ck_assert_ptr_null(memchr(sounding, true, sizeof sounding));
}

START_TEST(every_note_is_struck_and_every_on_has_its_off)
{
    static Performance performance;
    perform_at_random(&performance, (uint64_t)_i, 1);
    encode(performance.events, performance.count);
    check_pairs_and_order();
    size_t heard = 0;
    for (size_t i = 0; i < performance.count; i++) {
        if (performance.events[i].type == WEND_EVENT_NOTE && is_heard(&performance, i)) {
            ck_assert(was_struck(&performance.events[i]));
            heard++;
        }
    }
    ck_assert_uint_gt(heard, 100);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("encoder");
    tcase_add_checked_fixture(tcase, set_up, NULL);
    tcase_add_test(tcase, offs_then_controllers_then_ons);
    tcase_add_test(tcase, another_track_ends_the_key_and_the_old_off_is_ignored);
    tcase_add_test(tcase, strikes_at_one_tick_merge_into_the_loudest_and_longest);
    tcase_add_test(tcase, a_note_of_no_length_is_not_sent_and_cuts_nothing);
    tcase_add_test(tcase, fades_scale_the_velocity_but_never_to_zero);
    tcase_add_test(tcase, program_and_pan_go_only_where_the_song_gives_them);
    tcase_add_test(tcase, volume_is_sent_only_when_given_and_changed);
    tcase_add_test(tcase, volume_on_a_shared_channel_scales_that_tracks_velocity);
    tcase_add_test(tcase, a_bank_comes_before_its_program);
    tcase_add_test(tcase, lanes_send_their_last_value_of_a_tick_if_it_is_news);
    tcase_add_test(tcase, the_volume_follows_the_side_of_the_latest_note);
    tcase_add_test(tcase, two_decks_share_a_channel_and_it_follows_the_latest_note);
    tcase_add_loop_test(tcase, a_pedal_is_down_while_any_track_of_its_channel_holds_it, 0, 3);
    tcase_add_test(tcase, a_leaving_track_does_not_centre_the_bend_of_another);
    tcase_add_test(tcase, a_leaving_song_cannot_move_what_the_new_one_has_set);
    tcase_add_test(tcase, a_new_song_finds_its_channel_at_the_defaults);
    tcase_add_test(tcase, a_load_changes_the_bend_once_and_the_leaving_song_leaves_it);
    tcase_add_test(tcase, the_end_centres_a_bend_that_outlasted_two_songs_without_notes);
    tcase_add_test(tcase, a_pause_lifts_the_pedal_and_the_end_leaves_nothing_held_or_bent);
    tcase_add_test(tcase, a_pitch_between_keys_adds_to_the_bend_of_a_lane);
    tcase_add_test(tcase, mpe_gives_each_note_the_channel_that_has_rested_longest);
    tcase_add_loop_test(tcase, zones_fit_around_the_other_tracks, 0, 5);
    tcase_add_loop_test(tcase, every_note_is_struck_and_every_on_has_its_off, 0, 50);
    Suite *suite = suite_create("encoder");
    suite_add_tcase(suite, tcase);
    return suite;
}
