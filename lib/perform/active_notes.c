#include "perform/active_notes.h"

void wend_active_notes_release(ActiveNotes *active, const DeckContext *context, Tick until)
{
    int32_t kept = 0;
    active->due = NEVER;
    for (int32_t i = 0; i < active->count; i++) {
        const ActiveNote sounding = active->notes[i];
        if (sounding.end > until) {
            active->notes[kept++] = sounding;
            active->due = MIN(active->due, sounding.end);
            continue;
        }
        const DeckContext *owner = sounding.inherited ? active->old_context : context;
        const int32_t track = sounding.inherited ? active->old_track : active->track;
        WendEvent off;
        wend_context_init_event(owner, &off, WEND_EVENT_NOTE_OFF, track);
        off.note.id = sounding.id;
        off.note.key = sounding.key;
        off.note.side = sounding.side;
        off.note.channel = owner->song->tracks[track].info.channel;
        wend_context_emit(owner, &off);
    }
    active->count = kept;
}

static const ActiveNote *note_on_key(const ActiveNotes *active, int32_t key)
{
    for (const ActiveNote *sounding = active->notes; sounding < active->notes + active->count;
         sounding++) {
        if (sounding->key == key) {
            return sounding;
        }
    }
    return NULL;
}

// Semitones above its key. It is worked out only when two notes meet, which in a melody is never.
static double detune_of(const ActiveNote *sounding)
{
    return wend_detune(sounding->hz, sounding->key);
}

// In a fine tuning, two notes of a chord may be nearest to one key.
static void make_room(const ActiveNotes *active, Tick now, WendNote *note)
{
    const ActiveNote *holder = note_on_key(active, note->key);
    if (!holder || holder->start != now) {
        return;
    }
    const double detune = wend_detune(note->hz, note->key);
    const int32_t nearer = detune > detune_of(holder) ? 1 : -1;
    const int32_t keys[] = {note->key + nearer, note->key - nearer};
    for (size_t i = 0; i < COUNT_OF(keys) && wend_detunes_clash(detune, detune_of(holder)); i++) {
        const ActiveNote *other = note_on_key(active, keys[i]);
        if (other && !wend_detunes_clash(detune_of(other), wend_detune(note->hz, keys[i]))) {
            return; // this very pitch has moved there already
        }
        if (!other && keys[i] >= 0 && keys[i] < KEY_COUNT) {
            note->key = keys[i];
            wend_pitch_name(wend_pitch_of_key(note->key), note->name);
            return;
        }
    }
}

static void warn_of_bend(ActiveNotes *active, const DeckContext *context, const WendNote *note)
{
    const bool mpe = context->song->tracks[active->track].info.mpe;
    for (int32_t i = 0; i < active->count && !mpe && !active->warned_of_bend; i++) {
        if (wend_detunes_clash(detune_of(&active->notes[i]), wend_detune(note->hz, note->key)) &&
            !context->standby) {
            active->warned_of_bend = true;
            wend_context_emit_text(
                context, WEND_EVENT_WARNING, active->track,
                "a MIDI channel has one pitch bend, so over MIDI this tuning's chords "
                "are out of tune unless the track has mpe: true");
        }
    }
}

static bool is_tied(const ActiveNote *sounding, const WendNote *next)
{
    return sounding->slides && sounding->side == next->side &&
           !wend_detunes_clash(detune_of(sounding), wend_detune(next->hz, next->key));
}

// Fits a note in among those that are sounding. False if it is left out, or tied to one of them.
static bool make_way(ActiveNotes *active, const DeckContext *context, WendNote *note, Tick end,
                     bool slides)
{
    const Tick now = context->clock.now;
    make_room(active, now, note);
    for (ActiveNote *sounding = active->notes; sounding < active->notes + active->count;
         sounding++) {
        if (sounding->key == note->key) {
            if (sounding->start == now) {
                return false;
            }
            if (is_tied(sounding, note)) {
                note->id = sounding->id;
                sounding->end = end;
                sounding->slides = slides;
                wend_active_notes_release(active, context, now); // to find the earliest end again
                return false;
            }
            sounding->end = now;
            wend_active_notes_release(active, context, now);
            break;
        }
    }
    warn_of_bend(active, context, note);
    return true;
}

void wend_active_notes_start(ActiveNotes *active, DeckContext *context, WendEvent *event, Tick end,
                             bool slides)
{
    if (active->count > 0 && !make_way(active, context, &event->note, end, slides)) {
        return;
    }
    const Tick now = context->clock.now;
    event->note.id = wend_context_new_id(context);
    active->notes[active->count++] = (ActiveNote){
        event->note.id, event->note.key, event->note.side, event->note.hz, now, end, slides, false};
    active->due = MIN(active->due, end);
    wend_context_emit(context, event);
}

void wend_active_notes_cut(ActiveNotes *active, const DeckContext *context, uint32_t id,
                           Tick shortest)
{
    for (ActiveNote *sounding = active->notes; sounding < active->notes + active->count;
         sounding++) {
        if (sounding->id == id) {
            sounding->end = MIN(sounding->end, sounding->start + shortest);
        }
    }
    wend_active_notes_release(active, context, context->clock.now);
}

void wend_active_notes_release_side(ActiveNotes *active, const DeckContext *context, int32_t side)
{
    for (ActiveNote *sounding = active->notes; sounding < active->notes + active->count;
         sounding++) {
        sounding->end = sounding->side == side ? context->clock.now : sounding->end;
    }
    wend_active_notes_release(active, context, context->clock.now);
}

void wend_active_notes_inherit(ActiveNotes *active, ActiveNotes *old,
                               const DeckContext *old_context)
{
    active->old_context = old_context;
    active->old_track = old->track;
    for (int32_t i = 0; i < old->count; i++) {
        active->notes[i] = old->notes[i];
        active->notes[i].inherited = true;
    }
    active->count = old->count;
    active->due = old->due;
    old->count = 0;
    old->due = NEVER;
}

Tick wend_active_notes_inherited_until(const ActiveNotes *active)
{
    Tick until = 0;
    for (int32_t i = 0; i < active->count; i++) {
        until = active->notes[i].inherited ? MAX(until, active->notes[i].end) : until;
    }
    return until;
}
