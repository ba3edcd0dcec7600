#include "perform/voices.h"

void wend_voices_release(Voices *voices, const Stage *stage, Tick until)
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
        WendEvent off = wend_stage_event(stage, WEND_EVENT_NOTE_OFF, voices->track);
        off.note.id = voice.id;
        off.note.key = voice.key;
        off.note.side = voice.side;
        off.note.channel = stage->song->tracks[voices->track].info.channel;
        wend_stage_emit(stage, &off);
    }
    voices->count = kept;
}

void wend_voices_strike(Voices *voices, Stage *stage, WendEvent *event, Tick end)
{
    const Tick now = stage->clock.now;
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
    event->note.id = wend_stage_new_id(stage);
    voices->sounding[voices->count++] =
        (Voice){event->note.id, event->note.key, event->note.side, now, end};
    voices->due = MIN(voices->due, end);
    wend_stage_emit(stage, event);
}

void wend_voices_cut(Voices *voices, const Stage *stage, uint32_t id, Tick shortest)
{
    for (Voice *voice = voices->sounding; voice < voices->sounding + voices->count; voice++) {
        if (voice->id == id) {
            voice->end = MIN(voice->end, voice->start + shortest);
        }
    }
    wend_voices_release(voices, stage, stage->clock.now);
}

void wend_voices_release_side(Voices *voices, const Stage *stage, int32_t side)
{
    for (Voice *voice = voices->sounding; voice < voices->sounding + voices->count; voice++) {
        voice->end = voice->side == side ? stage->clock.now : voice->end;
    }
    wend_voices_release(voices, stage, stage->clock.now);
}
