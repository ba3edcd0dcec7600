#include "panel.h"

#include "../event_table.h"

#include <wend/player.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define BEAT ((int64_t)WEND_TICKS_PER_BEAT)
#define END_LINE "\033[m\033[K\r\n"

enum {
    MAX_CELLS = 128,
    CELL_TEXT_SIZE = WEND_NOTE_NAME_SIZE,
    WIDEST_CELL = 5,
    WIDEST_NAME = 14,
    STATE_WIDTH = 7,
    MOST_MELODY_ROWS = 12,
    MOST_TRACKS_WITH_MELODY = 4,
};

// The stretch of the song that the rows show, and its columns.
typedef struct PanelPage {
    const Panel *panel;
    const Heard *heard;
    int64_t start;
    int cells;
    int playhead; // a cell, or -1
    int cell_width;
    int name_width;
    int state_width;
} PanelPage;

// What one row has in one cell.
typedef struct PanelCell {
    char text[CELL_TEXT_SIZE];
    int32_t key; // of the note that it names
    bool starts;
    bool several;
    bool held;
} PanelCell;

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

int panel_add_text(StrBuf *text, const char *string, int room)
{
    StrBuf printable = {0};
    strbuf_add_printable(&printable, string, 0);
    int count = 0;
    size_t length = 0;
    for (; length < printable.length; length++) {
        const bool starts = ((unsigned char)printable.bytes[length] & 0xC0) != 0x80;
        if (starts && count >= room) {
            break;
        }
        count += starts;
    }
    strbuf_add(text, "%.*s", (int)length, length ? printable.bytes : "");
    strbuf_free(&printable);
    return count;
}

static void add_padded(StrBuf *text, const char *string, int width)
{
    const int count = panel_add_text(text, string, width);
    strbuf_add(text, "%*s", width - count, "");
}

static void set_style(const Panel *panel, StrBuf *text, const char *style)
{
    if (panel->colour) {
        strbuf_add(text, "\033[0;%sm", style);
    }
}

// As many whole bars as fit, or else as many beats of one.
static void place_page(PanelPage *page, int room, int64_t playhead)
{
    const Heard *heard = page->heard;
    const int in_bar = (int)((heard->bar_length + heard->cell - 1) / heard->cell);
    const int in_beat = (int)(BEAT / heard->cell);
    int bars = MAX_PAGE_BARS;
    while (bars > 1 &&
           (bars * in_bar > smaller(room / 3, MAX_CELLS) || heard->bar_length % heard->cell)) {
        bars /= 2;
    }
    page->cells = bars * in_bar;
    page->start = heard->bar_start - (heard->bar - 1) % bars * heard->bar_length;
    const int most = smaller(room / 2, MAX_CELLS);
    if (page->cells > most) {
        page->cells = most >= in_beat ? most - most % in_beat : most + (most == 0);
        page->start +=
            (playhead - page->start) / (page->cells * heard->cell) * page->cells * heard->cell;
    }
    page->cell_width = smaller(room / page->cells, WIDEST_CELL);
    page->playhead = heard->ended ? -1 : (int)((playhead - page->start) / heard->cell);
}

static PanelPage lay_out(const Panel *panel, const Heard *heard, const WendSongInfo *song,
                         int64_t playhead)
{
    PanelPage page = {panel, heard, .name_width = 3,
                      .state_width = panel->width < 50 ? 1 : STATE_WIDTH};
    for (uint32_t i = 0; i < song->track_count; i++) {
        const int width = count_characters(song->tracks[i]->name);
        page.name_width = width > page.name_width ? width : page.name_width;
    }
    page.name_width = smaller(page.name_width, smaller(WIDEST_NAME, panel->width / 4));
    const int room = panel->width - page.name_width - page.state_width - 2;
    place_page(&page, room > 0 ? room : 0, playhead);
    return page;
}

static int64_t cell_start(const PanelPage *page, int cell)
{
    return page->start + cell * page->heard->cell;
}

// Drums share a cell by their letters, and a chord shows its lowest note.
static void start_note(const PanelPage *page, PanelCell *cell, const HeardNote *note, bool drums)
{
    const size_t length = strlen(cell->text);
    if (drums && !strchr(cell->text, *note->label) &&
        (length == 0 || (int)length + 1 < page->cell_width)) {
        cell->text[length] = *note->label;
    } else if (!drums) {
        cell->several |= cell->starts && cell->key != note->key;
        if (!cell->starts || note->key < cell->key) {
            snprintf(cell->text, sizeof cell->text, "%s", note->key < 0 ? "=" : note->label);
            cell->key = note->key;
        }
    }
    cell->starts = true;
}

static void fill_cells(const PanelPage *page, const HeardNote *note, bool drums, PanelCell *cells)
{
    const Heard *heard = page->heard;
    if (!note->id && note->start <= heard->tick) {
        return; // if it was played, it is there again
    }
    const int64_t end = note->end == INT64_MAX ? cell_start(page, page->playhead + 1) : note->end;
    const int64_t early = heard->cell / 4; // a note may be this far ahead of its cell
    for (int i = 0; i < page->cells && cell_start(page, i) - early < end; i++) {
        const int64_t from = cell_start(page, i) - early;
        if (note->start >= from && note->start < from + heard->cell) {
            start_note(page, &cells[i], note, drums);
        } else if (note->start < from && end > from + early + heard->cell / 3 && !drums) {
            cells[i].held = true;
            cells[i].key = cells[i].starts ? cells[i].key : note->key;
        }
    }
}

static void add_cells(const PanelPage *page, const PanelCell *cells, const char *style,
                      bool is_track, StrBuf *text)
{
    for (int i = 0; i < page->cells; i++) {
        const PanelCell *cell = &cells[i];
        const bool sounds = cell->starts || cell->held;
        const bool past_end = cell_start(page, i) >= page->heard->end;
        char label[CELL_TEXT_SIZE + 1];
        snprintf(label, sizeof label, "%s%s", cell->text, cell->several ? "+" : "");
        if (sounds && cell->key < 0) {
            snprintf(label, sizeof label, "%s", cell->starts ? "|====" : "=====");
        } else if (!cell->starts) {
            snprintf(label, sizeof label, "%s",
                     past_end     ? ""
                     : !is_track  ? (cell->held ? "-" : "")
                     : cell->held ? "_"
                                  : ".");
        }
        const bool lit = i == page->playhead && (is_track || sounds);
        set_style(page->panel, text, sounds ? style : "2");
        strbuf_add(text, lit ? "\033[7m" : "");
        add_padded(text, label, page->cell_width);
        strbuf_add(text, lit ? "\033[27m" : "");
    }
}

static const char *state_of(const PanelPage *page, const WendTrackInfo *info, int32_t track,
                            const WendTrackState *state, bool any_solo)
{
    const Heard *heard = page->heard;
    if (track == heard->armed) {
        return heard->records ? "REC" : "armed";
    }
    if (any_solo || state->muted) {
        const char *silent = page->state_width == 1 ? "-" : "silent"; // an s would be a solo
        return state->soloed ? "solo" : state->muted ? "muted" : silent;
    }
    if (page->state_width == 1 || heard->ended || !heard->begun) {
        return "";
    }
    if (state->clip < 0) {
        return info->cue ? "cue" : "out";
    }
    return info->clip_count > 1 ? info->clips[state->clip]->name : "";
}

static void add_track(const PanelPage *page, WendEngine *engine, const WendTrackInfo *info,
                      int32_t track, bool any_solo, StrBuf *text)
{
    const Heard *heard = page->heard;
    WendTrackState state = {.size = sizeof state};
    wend_engine_track(engine, track, &state);
    PanelCell cells[MAX_CELLS] = {0};
    for (const HeardNote *note = heard->notes; note < heard->notes + heard->count; note++) {
        if (note->track == track) {
            fill_cells(page, note, info->drums && note->key >= 0, cells);
        }
    }
    const char *style = (any_solo ? !state.soloed : state.muted) ? "2" : track_colour(track);
    set_style(page->panel, text, style);
    add_padded(text, info->name, page->name_width);
    strbuf_add(text, " ");
    add_cells(page, cells, style, true, text);
    set_style(page->panel, text, track == heard->armed ? "1;31" : state.soloed ? "1" : "2");
    strbuf_add(text, " ");
    panel_add_text(text, state_of(page, info, track, &state, any_solo), page->state_width);
    strbuf_add(text, END_LINE);
}

// The shape of the first track's melody, with a row for each of its pitches while there is room.
static int add_melody(const PanelPage *page, int room, StrBuf *text)
{
    const Heard *heard = page->heard;
    int ranks[MIDI_KEY_COUNT];
    int count = 0;
    for (int key = MIDI_KEY_COUNT - 1; key >= 0; key--) {
        ranks[key] = heard->melody[key][0] ? count++ : -1;
    }
    const int rows =
        count < 2 || room < smaller(count, 6) ? 0 : smaller(count, smaller(room, MOST_MELODY_ROWS));
    for (int row = 0; row < rows; row++) {
        PanelCell cells[MAX_CELLS] = {0};
        const char *name = "";
        for (int key = 0; key < MIDI_KEY_COUNT && !*name; key++) {
            name = ranks[key] >= 0 && ranks[key] * rows / count == row ? heard->melody[key] : "";
        }
        for (int i = 0; i < heard->count; i++) {
            HeardNote note = heard->notes[i];
            if (note.track == 0 && note.key >= 0 && ranks[note.key] >= 0 &&
                ranks[note.key] * rows / count == row) {
                snprintf(note.label, sizeof note.label, "o");
                note.key = 0;
                fill_cells(page, &note, false, cells);
            }
        }
        set_style(page->panel, text, "2");
        strbuf_add(text, "%*.*s ", page->name_width, page->name_width, name);
        add_cells(page, cells, track_colour(0), false, text);
        strbuf_add(text, END_LINE);
    }
    return rows;
}

// Each bar has its number, each beat a tick, and the playhead a v.
static void add_ruler(const PanelPage *page, StrBuf *text)
{
    const Heard *heard = page->heard;
    char line[MAX_CELLS * WIDEST_CELL + 32];
    memset(line, ' ', sizeof line);
    for (int i = page->cells - 1; i >= 0; i--) {
        const int64_t since =
            cell_start(page, i) - heard->bar_start + MAX_PAGE_BARS * heard->bar_length;
        char mark[24] = "";
        if (since % heard->bar_length == 0) {
            snprintf(mark, sizeof mark, "%" PRId64,
                     heard->bar + since / heard->bar_length - MAX_PAGE_BARS);
        } else if (since % heard->bar_length % BEAT == 0 && heard->cell < BEAT) {
            *mark = '\'';
        }
        char *at = line + (ptrdiff_t)i * page->cell_width;
        memcpy(at, mark, cell_start(page, i) < heard->end ? strlen(mark) : 0);
        if (i == page->playhead) {
            memset(at, ' ', strlen(mark));
            *at = 'v';
        }
    }
    set_style(page->panel, text, "2");
    strbuf_add(text, "%*s %.*s" END_LINE, page->name_width, "", page->cells * page->cell_width,
               line);
}

static void add_status(const Panel *panel, const Heard *heard, const WendSongInfo *song,
                       int64_t playhead, StrBuf *text)
{
    StrBuf line = {0};
    strbuf_add(&line, "%s%" PRId64 ":%" PRId64 "  %.4g BPM  %s", heard->paused ? "paused " : "",
               heard->bar, (playhead - heard->bar_start) / BEAT + 1, heard->tempo, heard->scale);
    const char *const parts[][2] = {{"  chord ", heard->chord},
                                    {"  section ", heard->section},
                                    {", then ", heard->coming},
                                    {"  ", heard->player}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        strbuf_add(&line, "%s%s", *parts[i][1] ? parts[i][0] : "", parts[i][1]);
    }
    set_style(panel, text, "1");
    const int room = panel->width - panel_add_text(text, line.bytes, panel->width) - 2;
    set_style(panel, text, "2");
    if (*song->title && room > 0) {
        strbuf_add(text, "  ");
        panel_add_text(text, song->title, room);
    }
    strbuf_add(text, END_LINE);
    strbuf_free(&line);
}

int panel_draw(Panel *panel, const Heard *heard, WendEngine *engine, StrBuf *text)
{
    const WendSongInfo *song = wend_engine_song(engine);
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    const int64_t playhead = heard_playhead(heard, wend_now());
    const PanelPage page = lay_out(panel, heard, song, playhead);
    const int count = (int)song->track_count;
    int lines = 0;
    if (panel->height > 0) {
        add_status(panel, heard, song, playhead, text);
        lines++;
    }
    if (panel->height > smaller(count, 4) + 1) {
        add_ruler(&page, text);
        lines++;
    }
    const int room = panel->height - lines;
    const bool has_note = count > room && room > 1;
    panel->shown_tracks = smaller(count, room - has_note);
    panel->first_track = smaller(panel->first_track, count - panel->shown_tracks);
    panel->first_track = panel->first_track < 0 ? 0 : panel->first_track;
    if (count <= MOST_TRACKS_WITH_MELODY) {
        lines += add_melody(&page, room - count, text);
    }
    for (int i = panel->first_track; i < panel->first_track + panel->shown_tracks; i++) {
        add_track(&page, engine, song->tracks[i], i, position.solo >= 0, text);
    }
    if (has_note) {
        char note[80];
        snprintf(note, sizeof note, "tracks %d-%d of %d; Page Up and Page Down show others",
                 panel->first_track + 1, panel->first_track + panel->shown_tracks, count);
        set_style(panel, text, "2");
        panel_add_text(text, note, panel->width);
        strbuf_add(text, END_LINE);
    }
    return lines + panel->shown_tracks + has_note;
}
