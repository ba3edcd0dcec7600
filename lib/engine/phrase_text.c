// Generated phrases and tunes written out in step notation, so that a good one can be kept.
#include "base/decimal.h"
#include "compose/phrase_generator.h"
#include "perform/harmony.h"
#include "platform/file.h"
#include "song/tune_text.h"

#include <stdio.h>
#include <stdlib.h>

static void put_condition(FILE *out, const WrittenNote *written)
{
    fputs(written->negated ? "?!" : "?", out);
    if (written->flag) {
        fputs(written->flag, out);
    } else if (written->passes) {
        fprintf(out, "%d:%d", written->on_pass + 1, written->passes);
    } else {
        fprintf(out, "%d", written->percent);
    }
}

static void put_marks(FILE *out, const WrittenNote *written)
{
    if (written->velocity) {
        fprintf(out, "v%d", written->velocity);
    }
    if (written->gate > 0) {
        fprintf(out, "g%s",
                wend_decimal(CLAMP(100.0 * written->gate, 0.1, 100 * MAX_GATE), 3).text);
    }
    if (written->nudge) {
        fprintf(out, "t%s", wend_decimal(100.0 * written->nudge / ONE_SLOT, 3).text);
    }
    for (int i = 0; i < written->lock_count; i++) {
        fprintf(out, "c%d=%d", written->locks[i].number, written->locks[i].value);
    }
    fprintf(out, "%s%s", written->accent ? ">" : "", written->slides ? "~" : "");
}

// `share` is the length that its first item has in the text, which `g` and `t` are measured by.
static void put_note(FILE *out, const Clip *clip, const PhraseGenerator *generator, uint32_t index,
                     Tick share)
{
    const PhraseNote *note = &generator->notes[index];
    WrittenNote written = *wend_phrase_generator_note(generator, index);
    char name[WEND_NOTE_NAME_SIZE];
    if (written.in_clip_octave) {
        wend_pitch_class_name(written.pitch, name);
        fputs(name, out);
    } else if (written.fixed) {
        wend_pitch_name(written.pitch, name);
        fputs(name, out);
    } else {
        fprintf(out, "%d%.*s", written.step, abs(written.pitch.key),
                written.pitch.key > 0 ? "##" : "bb");
    }
    if (note->hit) {
        wend_written_add_marks(&written, note->hit);
    }
    if (written.ghost && !written.velocity) {
        written.velocity = (uint8_t)((clip->velocity + clip->velocity_spread / 2 + 1) / 2);
    }
    const Tick rate = generator->rules->rate;
    const int64_t nudge =
        ((int64_t)written.nudge + (note->hit ? note->hit->nudge : 0)) * rate / share;
    const double last = (double)MIN(note->end - note->start, rate) / (double)share;
    written.nudge = (int32_t)CLAMP(nudge, -ONE_SLOT, ONE_SLOT);
    written.gate = written.gate > 0 ? (float)fmax(1 + (written.gate - 1) * last, 0.001) : 0;
    put_marks(out, &written);
    if (note->hit && wend_written_is_conditional(note->hit)) {
        put_condition(out, note->hit);
    }
}

// The longest equal share of a slot at which all of its notes start and end.
static Tick share_of_slot(const PhraseGenerator *generator, uint32_t note, Tick start, Tick slot)
{
    Tick share = slot;
    for (; note < generator->count && generator->notes[note].start < start + slot; note++) {
        share = wend_common_divisor(share, MAX(generator->notes[note].start - start, 0));
        share = wend_common_divisor(share, MIN(generator->notes[note].end - start, slot));
    }
    return share;
}

static void put_phrase(FILE *out, const Clip *clip, const PhraseGenerator *generator, Tick slot)
{
    uint32_t note = 0; // the first that has not ended
    for (Tick start = 0; start < generator->rules->length; start += slot) {
        const Tick share = share_of_slot(generator, note, start, slot);
        fprintf(out, "%s%s", start ? " " : "", share < slot ? "(" : "");
        for (Tick at = start; at < start + slot; at += share) {
            fputs(at > start ? " " : "", out);
            if (note == generator->count || generator->notes[note].start > at) {
                fputc('.', out);
                continue;
            }
            if (generator->notes[note].start < at) {
                fputc('_', out);
            } else {
                put_note(out, clip, generator, note, share);
            }
            note += generator->notes[note].end == at + share;
        }
        fputs(share < slot ? ")" : "", out);
    }
}

typedef struct PhraseListing {
    Tick until;
    WendPhraseFunc each;
    void *user;
    bool stopped;
} PhraseListing;

// Closes the file, and reports what was written to it. False if there is no memory.
static bool report_steps(PhraseListing *listing, MemoryFile *memory, Tick slot, WendPhrase phrase)
{
    const NoteValueText rate = wend_note_value_text(slot);
    char *steps = wend_memory_file_close(memory);
    const bool written = steps != NULL;
    if (written) {
        phrase.rate = rate.text;
        phrase.steps = steps;
        listing->stopped = !listing->each(listing->user, &phrase);
    }
    free(steps);
    return written;
}

static bool report_phrase(PhraseListing *listing, const Clip *clip,
                          const PhraseGenerator *generator, WendPhrase phrase)
{
    const Tick slot = wend_common_divisor(generator->rules->rate, generator->rules->length);
    MemoryFile memory;
    if (!wend_memory_file_open(&memory)) {
        return false;
    }
    put_phrase(memory.file, clip, generator, slot);
    return report_steps(listing, &memory, slot, phrase);
}

// One pass of a tune clip, under the chords that it would have from the song's start.
typedef struct ListedTune {
    DeckContext context;
    Tick start;
} ListedTune;

static void spell_bend(const void *user, TuneNote *note)
{
    const ListedTune *listed = user;
    const BentStep bent = wend_harmony_bend(&listed->context, note->step, listed->start + note->at);
    note->sharps = note->sharps ? note->sharps : bent.bend.key;
}

static int32_t starting_energy(const WendSong *song, const Clip *clip)
{
    Clip first = *clip;
    const int32_t param = clip->energy_param.value - BUILT_IN_COUNT;
    const double start =
        clip->energy_param.follows && param >= 0 ? song->params[param].info.start : 0;
    first.energy_param.value = 0;
    return wend_clip_energy(&first, &start);
}

// The harmony at the song's start, if no condition chooses another section or lead.
static void open_song(DeckContext *context, const WendSong *song, const Track *listed)
{
    const Section *section = song->form.count ? &song->sections[song->form.sections[0]] : NULL;
    wend_context_set_harmony(context, section && section->scale ? section->scale : &song->scale,
                             section && section->chords ? section->chords : &song->chords);
    for (int32_t i = 0; i < song->first_cue && song->tracks + i < listed && !context->lead.rules;
         i++) {
        const Track *track = &song->tracks[i];
        if (track->clip_count == 1 && track->clips->tune && !track->when) {
            context->lead = (PlacedTune){track->clips->tune, track->clips->tune->specs, 0};
        }
    }
}

static bool list_tunes(PhraseListing *listing, const WendSong *song, const Track *track,
                       const Clip *clip)
{
    Arena arena = {0};
    ListedTune listed = {.context = {.song = song, .grid = wend_grid(song)}};
    listed.context.tunes = wend_tune_cache_new(song, &arena);
    open_song(&listed.context, song, track);
    const PlacedTune placed = {clip->tune, clip->tune->specs, 0};
    if (!track->info.cue && !listed.context.lead.rules) {
        listed.context.lead = placed;
    }
    const Tick length = wend_tune_length(placed.spec);
    const Tick until = listing->until > 1 ? listing->until : length;
    bool ok = listed.context.tunes != NULL;
    for (Tick at = 0; ok && !listing->stopped && at < until;) {
        const Tune *tune = wend_harmony_tune(&listed.context, placed, at / length);
        const TuneText text = {tune, TUNE_MELODY, starting_energy(song, clip), spell_bend, &listed};
        const WendPhrase phrase = {track->info.name, clip->info.name, .beat = (double)at / BEAT};
        MemoryFile memory;
        listed.start = at - at % length;
        ok = wend_memory_file_open(&memory);
        if (ok) {
            wend_tune_write_phrase(memory.file, &text, (int32_t)(at % length / tune->spec.phrase));
            ok = report_steps(listing, &memory, wend_tune_slot(tune), phrase);
        }
        at += tune->spec.phrase;
    }
    wend_arena_free(&arena);
    return ok;
}

static bool list_clip(PhraseListing *listing, const WendSong *song, const Track *track,
                      const Clip *clip)
{
    const Tick length = wend_clip_length(clip, song->meters);
    Arena arena = {0};
    PhraseGenerator generator;
    bool ok = wend_phrase_generator_init(&generator, clip->phrase_rules[0], clip->seed, &arena);
    for (Tick start = 0; ok && !listing->stopped && start < listing->until; start += length) {
        wend_phrase_generate(&generator, start / length, &(Watchdog){0});
        ok = report_phrase(listing, clip, &generator,
                           (WendPhrase){.track = track->info.name,
                                        .clip = clip->info.name,
                                        .beat = (double)start / BEAT});
    }
    wend_arena_free(&arena);
    return ok;
}

WendStatus wend_song_phrases(const WendSong *song, uint32_t bars, WendPhraseFunc each, void *user,
                             WendDiagnostics *diagnostics)
{
    PhraseListing listing = {.until = bars ? bars * song->bar : 1, .each = each, .user = user};
    for (const Track *track = song->tracks; track < song->tracks + song->track_names.count;
         track++) {
        for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
            const bool is_melody = clip->tune && !wend_clip_accompanies(clip);
            if ((clip->phrase_rules || is_melody) &&
                !(is_melody ? list_tunes : list_clip)(&listing, song, track, clip)) {
                return wend_report_no_memory(diagnostics);
            }
        }
    }
    return WEND_OK;
}
