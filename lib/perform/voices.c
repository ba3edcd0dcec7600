#include "perform/voices.h"

void wend_voices_release(Voices *voices, const DeckContext *stage, Tick until)
{
    int32_t kept = 0;
    voices->due = NEVER;
    for (int32_t i = 0; i < voices->count; i++) {
        const Voice voice = voices->sounding[i];
        if (voice.end > until) {
            voices->sounding[kept++] = voice;
            voices->due = MIN(voices->due, voice.end);
            continue;
        }
        WendEvent off;
        wend_context_stamp(stage, &off, WEND_EVENT_NOTE_OFF, voices->track);
        off.note.id = voice.id;
        off.note.key = voice.key;
        off.note.side = voice.side;
        off.note.channel = stage->song->tracks[voices->track].info.channel;
        wend_context_emit(stage, &off);
    }
    voices->count = kept;
}

static const Voice *voice_on(const Voices *voices, int32_t key)
{
    for (const Voice *voice = voices->sounding; voice < voices->sounding + voices->count; voice++) {
        if (voice->key == key) {
            return voice;
        }
    }
    return NULL;
}

// In a fine tuning, two notes of a chord may be nearest to one key.
static void make_room(const Voices *voices, Tick now, WendNote *note)
{
    const Voice *holder = voice_on(voices, note->key);
    if (!holder || holder->start != now) {
        return;
    }
    const double detune = wend_detune(note->hz, note->key);
    const int32_t nearer = detune > holder->detune ? 1 : -1;
    const int32_t keys[] = {note->key + nearer, note->key - nearer};
    for (size_t i = 0; i < COUNT_OF(keys) && wend_detunes_clash(detune, holder->detune); i++) {
        const Voice *other = voice_on(voices, keys[i]);
        if (other && !wend_detunes_clash(other->detune, wend_detune(note->hz, keys[i]))) {
            return; // this very pitch has moved there already
        }
        if (!other && keys[i] >= 0 && keys[i] < KEY_COUNT) {
            note->key = keys[i];
            wend_pitch_name(wend_pitch_of_key(note->key), note->name);
            return;
        }
    }
}

static void warn_of_bend(Voices *voices, const DeckContext *stage, double detune)
{
    const bool mpe = stage->song->tracks[voices->track].info.mpe;
    for (int32_t i = 0; i < voices->count && !mpe && !voices->warned_of_bend; i++) {
        if (wend_detunes_clash(voices->sounding[i].detune, detune) && !stage->muffled) {
            voices->warned_of_bend = true;
            wend_context_say(stage, WEND_EVENT_WARNING, voices->track,
                             "a MIDI channel has one pitch bend, so over MIDI this tuning's chords "
                             "are out of tune unless the track has mpe: true");
        }
    }
}

void wend_voices_strike(Voices *voices, DeckContext *stage, WendEvent *event, Tick end)
{
    const Tick now = stage->clock.now;
    make_room(voices, now, &event->note);
    for (Voice *voice = voices->sounding; voice < voices->sounding + voices->count; voice++) {
        if (voice->key == event->note.key) {
            if (voice->start == now) {
                return;
            }
            voice->end = now;
            wend_voices_release(voices, stage, now);
            break;
        }
    }
    const double detune = wend_detune(event->note.hz, event->note.key);
    warn_of_bend(voices, stage, detune);
    event->note.id = wend_context_new_id(stage);
    voices->sounding[voices->count++] =
        (Voice){event->note.id, event->note.key, event->note.side, detune, now, end};
    voices->due = MIN(voices->due, end);
    wend_context_emit(stage, event);
}

void wend_voices_cut(Voices *voices, const DeckContext *stage, uint32_t id, Tick shortest)
{
    for (Voice *voice = voices->sounding; voice < voices->sounding + voices->count; voice++) {
        if (voice->id == id) {
            voice->end = MIN(voice->end, voice->start + shortest);
        }
    }
    wend_voices_release(voices, stage, stage->clock.now);
}

void wend_voices_release_side(Voices *voices, const DeckContext *stage, int32_t side)
{
    for (Voice *voice = voices->sounding; voice < voices->sounding + voices->count; voice++) {
        voice->end = voice->side == side ? stage->clock.now : voice->end;
    }
    wend_voices_release(voices, stage, stage->clock.now);
}
