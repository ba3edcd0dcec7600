#include "heard.h"

#include <wend/player.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BEAT ((int64_t)WEND_TICKS_PER_BEAT)
#define LONGEST_FORECAST 3600.0 // seconds

void heard_init(Heard *heard, const WendSongInfo *song)
{
    heard->cell = BEAT;
    heard->end = INT64_MAX;
    heard->bar = 1;
    heard->bar_length = 4 * BEAT * song->meter_count / song->meter_unit;
    heard->tempo = song->tempo;
    heard->armed = -1;
    snprintf(heard->scale, sizeof heard->scale, "%s", song->scale);
}

// Kick, rim, snare, clap, hat, open hat, tom, cymbal, or any other.
static char drum_letter(int32_t key)
{
    static const char from_35[] = "kkrscsththtottytyyyxyxy";
    return (char)(key >= 35 && key <= 57 ? from_35[key - 35] : 'x');
}

// A note that is swung or humanized still counts as on its cell.
static void fit_cell(Heard *heard, int64_t start)
{
    const int64_t in_bar = llabs(start - heard->bar_start) % heard->bar_length;
    for (int64_t parts = BEAT / heard->cell; parts < 4; parts++) {
        const int64_t cell = BEAT / parts;
        const int64_t off = llabs((in_bar + cell / 2) % cell - cell / 2);
        const bool refines = heard->cell % cell == 0 && heard->bar_length % cell == 0;
        if (refines && off < cell / 7) {
            heard->cell = cell;
            return;
        }
    }
    heard->cell = BEAT / 4;
}

static HeardNote note_of(Heard *heard, const WendEvent *event, int64_t start)
{
    if (event->type == WEND_EVENT_AUDIO) {
        return (HeardNote){start,
                           start + llround(event->audio.beats * BEAT),
                           event->track,
                           -1,
                           event->audio.clip,
                           event->audio.id,
                           ""};
    }
    const WendNote *note = &event->note;
    HeardNote result = {start, INT64_MAX, event->track, note->key, 0, note->id, ""};
    const bool drums = event->song->tracks[event->track]->drums;
    if (drums) {
        result.label[0] = drum_letter(note->key);
    } else if (note->has_step) {
        snprintf(result.label, sizeof result.label, "%d", note->step % 10000);
    } else {
        memcpy(result.label, note->name, sizeof result.label);
    }
    if (note->beats > 0) { // or else it is a key, played freely
        result.end = start + llround(note->beats * BEAT);
        fit_cell(heard, start);
        if (event->track == 0 && !drums) {
            memcpy(heard->melody[note->key], note->name, sizeof note->name);
        }
    }
    return result;
}

static void add_note(Heard *heard, HeardNote note)
{
    if (heard->count < MAX_HEARD_NOTES) {
        heard->notes[heard->count++] = note;
    }
}

static void end_note(Heard *heard, uint32_t id)
{
    for (int i = heard->count - 1; i >= 0; i--) {
        if (heard->notes[i].id == id) {
            heard->notes[i].end = heard->tick;
            return;
        }
    }
}

static void set_name(char name[HEARD_NAME_SIZE], const char *text)
{
    snprintf(name, HEARD_NAME_SIZE, "%s", text);
}

static void follow_command(Heard *heard, const WendEvent *event)
{
    const char *text = event->text;
    heard->stale |= strncmp(text, "key ", 4) != 0 && strncmp(text, "control ", 8) != 0 &&
                    strncmp(text, "tempo ", 6) != 0;
    if (strncmp(text, "record ", 7) != 0) {
        return;
    }
    const char *name = text + 7 + strspn(text + 7, " \t\"");
    for (uint32_t i = 0; i < event->song->track_count; i++) {
        const char *track = event->song->tracks[i]->name;
        if (strcspn(name, name[-1] == '"' ? "\"" : " \t") == strlen(track) &&
            strncmp(name, track, strlen(track)) == 0) {
            heard->armed = (int32_t)i;
        }
    }
    heard->records = false;
}

static void follow_time(Heard *heard, const WendEvent *event, double now)
{
    if (event->type == WEND_EVENT_TRANSPORT) {
        heard->offset = event->tick - event->transport.song_tick;
        heard->paused = event->transport.paused;
        heard->count = event->transport.jumped ? 0 : heard->count;
        heard->begun = heard->stale = true;
    }
    if (!heard->paused || event->type == WEND_EVENT_TRANSPORT) {
        heard->tick = event->tick - heard->offset;
        heard->tick_at = now;
    }
    if (event->type == WEND_EVENT_BEAT) {
        heard->stale |= heard->bar != event->metronome.bar;
        heard->bar = event->metronome.bar;
        heard->bar_start = heard->tick - (event->metronome.beat - 1) * BEAT;
    } else if (event->type == WEND_EVENT_TRANSPORT && event->transport.jumped) {
        heard->bar = heard->tick / heard->bar_length + 1; // until the next beat says
        heard->bar_start = heard->tick - heard->tick % heard->bar_length;
    }
}

static void follow_load(Heard *heard, const WendEvent *event)
{
    heard->deck = event->deck;
    heard->cell = BEAT;
    heard->section[0] = heard->coming[0] = '\0';
    memset(heard->melody, 0, sizeof heard->melody);
}

static void follow_state(Heard *heard, const WendEvent *event)
{
    switch (event->type) {
    case WEND_EVENT_BAR:
        heard->records = true;
        break;
    case WEND_EVENT_TEMPO:
        heard->tempo = event->tempo.bpm;
        break;
    case WEND_EVENT_METER:
        heard->bar_length = 4 * BEAT * event->meter.count / event->meter.unit;
        break;
    case WEND_EVENT_SCALE:
        set_name(heard->scale, event->text);
        memset(heard->melody, 0, sizeof heard->melody);
        break;
    case WEND_EVENT_CHORD:
        set_name(heard->chord, event->chord.name);
        heard->stale = true;
        break;
    case WEND_EVENT_SECTION:
        set_name(heard->section, event->text);
        set_name(heard->coming, "");
        break;
    case WEND_EVENT_UPCOMING:
        if (event->track < 0) {
            set_name(heard->coming, event->upcoming.called_off ? "" : event->text);
        }
        break;
    case WEND_EVENT_ARRIVE:
        snprintf(heard->player, sizeof heard->player, "at %s", event->text);
        break;
    case WEND_EVENT_JUDGE:
        snprintf(heard->player, sizeof heard->player, "%s, streak %d",
                 wend_grade_text(event->judge.grade), event->judge.streak);
        break;
    case WEND_EVENT_COMMAND:
        follow_command(heard, event);
        break;
    default:
        break;
    }
}

void heard_add(Heard *heard, const WendEvent *event, double now)
{
    const WendEventType type = event->type;
    if (type == WEND_EVENT_LOAD && event->deck != heard->deck) {
        follow_load(heard, event);
    }
    if (event->track == heard->armed &&
        (type == WEND_EVENT_RECORDED ||
         (type == WEND_EVENT_WARNING && strncmp(event->text, "record ", 7) == 0))) {
        heard->armed = -1;
        heard->stale = true;
    }
    if (event->deck != heard->deck) {
        return; // of a song that is fading out
    }
    follow_time(heard, event, now);
    follow_state(heard, event);
    if (type == WEND_EVENT_NOTE || type == WEND_EVENT_AUDIO) {
        add_note(heard, note_of(heard, event, heard->tick));
    } else if (type == WEND_EVENT_NOTE_OFF || type == WEND_EVENT_AUDIO_OFF) {
        end_note(heard, type == WEND_EVENT_NOTE_OFF ? event->note.id : event->audio.id);
    } else if (type == WEND_EVENT_END) {
        heard->end = heard->tick;
        heard->ended = true;
    }
}

// Drops the notes that no page can show again, and those of the last forecast from `from` on.
static void drop_notes(Heard *heard, int64_t from)
{
    const int64_t oldest = heard->bar_start - MAX_PAGE_BARS * heard->bar_length;
    int kept = 0;
    for (int i = 0; i < heard->count; i++) {
        const HeardNote note = heard->notes[i];
        if (note.id ? note.end > oldest : note.start > heard->tick && note.start <= from) {
            heard->notes[kept++] = note;
        }
    }
    heard->count = kept;
}

typedef struct ForecastReader {
    Heard *heard;
    int64_t from;
} ForecastReader;

static bool add_forecast(void *user, const WendEvent *event)
{
    ForecastReader *reader = user;
    Heard *heard = reader->heard;
    if (event->type == WEND_EVENT_TRANSPORT) {
        reader->from = event->transport.song_tick;
        drop_notes(heard, event->transport.paused ? INT64_MAX : reader->from);
        return !event->transport.paused;
    }
    const int64_t tick = reader->from + event->tick;
    if ((event->type == WEND_EVENT_NOTE || event->type == WEND_EVENT_AUDIO) && event->tick > 0 &&
        tick < heard->end) {
        HeardNote note = note_of(heard, event, tick);
        note.id = 0;
        add_note(heard, note);
    }
    return event->tick < (MAX_PAGE_BARS + 1) * heard->bar_length &&
           heard->count < MAX_HEARD_NOTES / 2;
}

// It takes at most a twentieth of the time, however heavy the song.
void heard_forecast(Heard *heard, WendEngine *engine)
{
    const double start = wend_now();
    if (!heard->stale || heard->ended || start < heard->next_forecast) {
        return;
    }
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    heard->end = position.end_beat < 0 || heard->paused
                     ? INT64_MAX
                     : llround(position.end_beat * BEAT) - heard->offset;
    heard->stale = false;
    wend_engine_forecast(engine, LONGEST_FORECAST, add_forecast, &(ForecastReader){heard, 0}, NULL);
    heard->next_forecast = start + fmax(0.05, 20 * (wend_now() - start));
}

// An event comes at every beat, so it need never guess further than that.
int64_t heard_playhead(const Heard *heard, double now)
{
    const int64_t next_beat = heard->tick + BEAT - llabs(heard->tick - heard->bar_start) % BEAT;
    const double beats =
        heard->paused || !heard->begun ? 0 : (now - heard->tick_at) * heard->tempo / 60;
    const int64_t guess = heard->tick + llround(beats * BEAT);
    const int64_t limit = heard->end < next_beat ? heard->end : next_beat;
    return guess < limit ? guess : limit - (limit > 0);
}
