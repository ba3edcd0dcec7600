// A composed tune and its band, written as a song of plain steps and chords. Each phrase is a
// section. The bass and the chords follow the section's chords, so that those can be edited too.
#include <wend/compose.h>

#include "base/decimal.h"
#include "import/song_file.h"
#include "platform/file.h"
#include "song/song.h"
#include "song/tune_text.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct PhraseLabel {
    char text[16];
} PhraseLabel;

typedef struct ComposedSong {
    FILE *out;
    const WendSong *song;
    Tune tune;
    int32_t models[MAX_FORM_PHRASES]; // for each phrase, the first that is the same in every part
    PhraseLabel names[MAX_FORM_PHRASES];
    TuneNote notes[2][MAX_PART_NOTES];
} ComposedSong;

static bool same_bar(ComposedSong *work, int32_t a, int32_t b)
{
    const Tune *tune = &work->tune;
    const TuneBar *bars = tune->bars;
    bool same = true;
    for (int32_t i = 0; same && i < bars[a].pulse_count; i++) {
        same = wend_tune_chords_equal(&tune->chords[bars[a].first_pulse + i],
                                      &tune->chords[bars[b].first_pulse + i]);
    }
    for (TunePart part = TUNE_MELODY; same && part <= TUNE_DRUMS; part++) {
        const TuneNote *x = work->notes[0];
        const TuneNote *y = work->notes[1];
        const int32_t count = wend_tune_notes(tune, part, a, USUAL_ENERGY, work->notes[0]);
        same = count == wend_tune_notes(tune, part, b, USUAL_ENERGY, work->notes[1]);
        for (int32_t i = 0; same && i < count; i++) {
            same = x[i].at - bars[a].at == y[i].at - bars[b].at && x[i].length == y[i].length &&
                   x[i].step == y[i].step && x[i].sharps == y[i].sharps;
        }
    }
    return same;
}

static bool same_phrase(ComposedSong *work, int32_t a, int32_t b)
{
    const int32_t bars = work->tune.phrase_bars;
    bool same = true;
    for (int32_t i = 0; same && i < bars; i++) {
        same = same_bar(work, a * bars + i, b * bars + i);
    }
    return same;
}

// A1 and A2 open alike and differ later. A phrase that comes back unchanged keeps its name.
static void name_sections(ComposedSong *work)
{
    const TuneForm *form = &work->tune.spec.form;
    int32_t versions[MAX_FORM_PHRASES] = {0};
    for (int32_t phrase = 0; phrase < form->count; phrase++) {
        int32_t model = 0;
        while (!same_phrase(work, model, phrase)) {
            model++;
        }
        const int32_t letter = form->phrases[phrase].letter;
        work->models[phrase] = model;
        if (model == phrase) {
            snprintf(work->names[phrase].text, sizeof(PhraseLabel), "%c%d", 'A' + letter,
                     ++versions[letter]);
        }
    }
}

// A symbol, if it reads back as the same steps; as it may not in a tuning. Otherwise its root.
static void put_chord(const ComposedSong *work, const TuneChord *steps)
{
    const WendScale *scale = &work->song->scale;
    const Chord chord = wend_chord_of_steps(scale, steps->tones, steps->count);
    const WendChord described = wend_chord_describe(&chord);
    ChordSymbol symbol;
    bool same = wend_chord_symbol_read(&symbol, described.name, strlen(described.name));
    if (same) {
        symbol = wend_chord_relative(symbol, scale);
        const Chord read = wend_chord_in_scale(&symbol, scale);
        same = read.tones[0].step == steps->tones[0];
        for (int32_t i = 0; i < read.count; i++) {
            same = same && read.tones[i].bend.key == 0;
        }
    }
    if (same) {
        fputs(described.name, work->out);
    } else {
        fprintf(work->out, "%d", steps->tones[0]);
    }
}

static void put_bar_of_chords(const ComposedSong *work, const TuneBar *bar)
{
    const TuneChord *chords = &work->tune.chords[bar->first_pulse];
    Tick share = bar->pulse_count;
    for (int32_t i = 1; i < bar->pulse_count; i++) {
        share = wend_tune_chords_equal(&chords[i - 1], &chords[i]) ? share
                                                                   : wend_common_divisor(share, i);
    }
    for (Tick i = 0; i < bar->pulse_count; i += share) {
        fputs(i ? " " : share < bar->pulse_count ? "(" : "", work->out);
        if (i && wend_tune_chords_equal(&chords[i - 1], &chords[i])) {
            fputc('_', work->out);
        } else {
            put_chord(work, &chords[i]);
        }
    }
    fputs(share < bar->pulse_count ? ")" : "", work->out);
}

static void put_sections(const ComposedSong *work)
{
    const Tune *tune = &work->tune;
    fputs("form:", work->out);
    for (int32_t phrase = 0; phrase < tune->spec.form.count; phrase++) {
        fprintf(work->out, " %s", work->names[work->models[phrase]].text);
    }
    fputs("\n\nsections:\n", work->out);
    for (int32_t phrase = 0; phrase < tune->spec.form.count; phrase++) {
        if (work->models[phrase] != phrase) {
            continue;
        }
        fprintf(work->out, "  %s: {bars: %d, chords: ", work->names[phrase].text,
                tune->phrase_bars);
        for (int32_t i = 0; i < tune->phrase_bars; i++) {
            fputs(i ? " | " : "", work->out);
            put_bar_of_chords(work, &tune->bars[phrase * tune->phrase_bars + i]);
        }
        fputs("}\n", work->out);
    }
}

static void count_from_root(const void *user, TuneNote *note)
{
    const Tune *tune = user;
    const TuneBar *bar = &tune->bars[wend_tune_bar_at(tune, note->at)];
    note->step -= tune->chords[wend_score_pulse_at(tune, bar, note->at)].tones[0];
}

// What is the same for all of a part's notes.
typedef struct PartSummary {
    int32_t velocity; // their mean
    Tick grid;        // on which they all start
} PartSummary;

static PartSummary summarize_part(ComposedSong *work, TunePart part)
{
    PartSummary summary = {0, wend_tune_slot(&work->tune)};
    int32_t total = 0;
    for (int32_t bar = 0; bar < work->tune.bar_count; bar++) {
        const int32_t count = wend_tune_notes(&work->tune, part, bar, USUAL_ENERGY, work->notes[0]);
        for (const TuneNote *note = work->notes[0]; note < work->notes[0] + count; note++) {
            summary.velocity += note->velocity;
            summary.grid = wend_common_divisor(summary.grid, note->at);
        }
        total += count;
    }
    summary.velocity = total ? (summary.velocity + total / 2) / total : 1;
    return summary;
}

// The one of X, x and o that is nearest to the velocity of a drum's hit at this time, or a rest.
static char hit_at(const TuneNote *notes, int32_t count, int32_t key, Tick at, int32_t usual)
{
    for (const TuneNote *note = notes; note < notes + count; note++) {
        if (note->step == key && note->at == at) {
            return (char)(note->velocity > usual + ACCENT / 2 ? 'X'
                          : 4 * note->velocity < 3 * usual    ? 'o'
                                                              : 'x');
        }
    }
    return '.';
}

static void put_drum(ComposedSong *work, int32_t phrase, int32_t key, PartSummary summary)
{
    const Tune *tune = &work->tune;
    const int32_t first = phrase * tune->phrase_bars;
    bool plays = false;
    for (int32_t bar = first; bar < first + tune->phrase_bars; bar++) {
        const int32_t count = wend_tune_notes(tune, TUNE_DRUMS, bar, USUAL_ENERGY, work->notes[0]);
        for (int32_t i = 0; i < count; i++) {
            plays |= work->notes[0][i].step == key;
        }
    }
    if (!plays) {
        return;
    }
    fprintf(work->out, "          %s: ", wend_drum_name(key)->name);
    for (int32_t bar = first; bar < first + tune->phrase_bars; bar++) {
        const int32_t count = wend_tune_notes(tune, TUNE_DRUMS, bar, USUAL_ENERGY, work->notes[0]);
        fputs(bar > first ? " | " : "", work->out);
        for (Tick at = 0; at < tune->bars[bar].length; at += summary.grid) {
            fputc(hit_at(work->notes[0], count, key, tune->bars[bar].at + at, summary.velocity),
                  work->out);
        }
    }
    fputc('\n', work->out);
}

static void put_clip(ComposedSong *work, TunePart part, int32_t phrase, PartSummary summary)
{
    const char *name = work->names[phrase].text;
    if (part == TUNE_DRUMS) {
        fprintf(work->out, "      %s:\n        when: section == %s\n        drums:\n", name, name);
        for (int32_t key = 0; key < KEY_COUNT; key++) {
            put_drum(work, phrase, key, summary);
        }
        return;
    }
    const TuneText text = {&work->tune, part, USUAL_ENERGY,
                           part == TUNE_MELODY ? NULL : count_from_root, &work->tune};
    fprintf(work->out, "      %s: {when: section == %s, steps: ", name, name);
    wend_tune_write_phrase(work->out, &text, phrase);
    fputs("}\n", work->out);
}

static void put_track(ComposedSong *work, const Track *track)
{
    FILE *out = work->out;
    const Clip *clip = track->clips;
    const PartSummary summary = summarize_part(work, clip->part);
    const Tick rate = track->has_drums ? summary.grid : wend_tune_slot(&work->tune);
    fprintf(out, "\n  %s:\n", track->info.name);
    if (!track->has_drums) {
        fprintf(out, "    instrument: %s\n    octave: %d\n    gate: %s\n",
                wend_instrument_name(track->info.instrument)->name, clip->octave,
                wend_decimal(clip->gate, 3).text);
    }
    if (clip->part == TUNE_MELODY && work->song->options.channel) {
        fprintf(out, "    channel: %d\n", track->info.channel);
    }
    fprintf(out, "    velocity: %d\n    rate: %s\n", summary.velocity,
            wend_note_value_text(rate).text);
    if (wend_clip_accompanies(clip) && !track->has_drums) {
        fputs("    follow: chords  # step 0 is the root of the section's chord\n", out);
    }
    fputs("    clips:\n", out);
    for (int32_t phrase = 0; phrase < work->tune.spec.form.count; phrase++) {
        if (work->models[phrase] == phrase) {
            put_clip(work, clip->part, phrase, summary);
        }
    }
}

// The caller's text as a YAML scalar on one line, in quotes unless it is plain words.
static void put_setting(FILE *out, const char *key, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789./- #";
    const bool quoted = text[strspn(text, plain)] || strstr(text, " #");
    fprintf(out, "%s: %s", key, quoted ? "'" : "");
    for (; *text; text++) {
        fputs(*text == '\'' ? "'" : "", out);
        fputc((unsigned char)*text < ' ' ? ' ' : *text, out);
    }
    fputs(quoted ? "'\n" : "\n", out);
}

static void put_song(ComposedSong *work)
{
    const WendSong *song = work->song;
    const TuneRules *rules = song->tracks->clips->tune;
    TuneSpec spec = *rules->specs;
    spec.scale = &song->scale;
    wend_tune_compose(&work->tune, &spec, rules->seed, 0, NULL);
    name_sections(work);

    fprintf(work->out, "title: %s %" PRIu64 "\ntempo: %s\nmeter: %d/%d\n", spec.style->name,
            song->info.seed, wend_decimal(song->info.tempo, 3).text, spec.meter_count,
            spec.meter_unit);
    put_setting(work->out, "scale", song->options.scale ? song->options.scale : song->scale.name);
    if (song->options.swing) {
        put_setting(work->out, "swing", song->options.swing);
    }
    put_sections(work);
    fputs("\ntracks:", work->out);
    for (int32_t i = 0; i < song->first_cue; i++) {
        put_track(work, &song->tracks[i]);
    }
}

WendStatus wend_compose_memory(const char *style, const WendSongOptions *options, char **song,
                               WendDiagnostics *diagnostics)
{
    *song = NULL;
    WendSong *loaded = NULL;
    const WendStatus status = wend_song_load_tune(style, options, &loaded, diagnostics);
    if (status) {
        return status;
    }
    MemoryFile memory;
    ComposedSong *work = calloc(1, sizeof *work);
    if (work && wend_memory_file_open(&memory)) {
        work->out = memory.file;
        work->song = loaded;
        put_song(work);
        *song = wend_memory_file_close(&memory);
    }
    free(work);
    wend_song_release(loaded);
    return *song ? WEND_OK : wend_report_no_memory(diagnostics);
}

WendStatus wend_compose(const char *style, const WendSongOptions *options, const char *song_path,
                        bool replace, WendDiagnostics *diagnostics)
{
    char *song = NULL;
    WendStatus status = wend_song_file_check(song_path, replace, diagnostics);
    status = status ? status : wend_compose_memory(style, options, &song, diagnostics);
    status = status ? status : wend_song_file_write(song_path, song, diagnostics);
    free(song);
    return status;
}
