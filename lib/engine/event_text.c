// Events as text: JSON, the lines of a recording, and the reason for a choice in words.
#include "base/decimal.h"
#include "base/text_buffer.h"

#include <wend/event.h>

#include <math.h>

static void put_raw(TextBuffer *out, const char *key, const char *value)
{
    put(out, out->length ? ",\"" : "{\"");
    put(out, key);
    put(out, "\":");
    put(out, value);
}

static void put_string(TextBuffer *out, const char *key, const char *text)
{
    static const char hex[] = "0123456789abcdef";
    if (!text) {
        put_raw(out, key, "null");
        return;
    }
    put_raw(out, key, "\"");
    for (const char *at = text; *at; at++) {
        if ((unsigned char)*at < ' ') {
            put(out, (char[]){'\\', 'u', '0', '0', hex[*at / 16], hex[*at % 16], '\0'});
            continue;
        }
        put(out, *at == '"' || *at == '\\' ? "\\" : "");
        put_bytes(out, at, 1);
    }
    put(out, "\"");
}

static void put_number(TextBuffer *out, const char *key, double value)
{
    put_raw(out, key, wend_decimal(value, 6).text);
}

static void put_number_or_null(TextBuffer *out, const char *key, double value, bool present)
{
    put_raw(out, key, present ? wend_decimal(value, 6).text : "null");
}

static void put_flag(TextBuffer *out, const char *key, bool value)
{
    put_raw(out, key, value ? "true" : "false");
}

const char *wend_grade_text(WendGrade grade)
{
    static const char *const names[] = {"perfect", "good", "ok", "miss", "idle"};
    return (size_t)grade < COUNT_OF(names) ? names[grade] : "";
}

static void put_note(TextBuffer *out, const WendNote *note)
{
    put_string(out, "clip", note->clip);
    put_number_or_null(out, "step", note->step, note->has_step);
    put_number(out, "key", note->key);
    put_string(out, "name", note->name);
    put_number(out, "hz", note->hz);
    put_number(out, "velocity", note->velocity);
    put_number(out, "gain", note->gain);
    put_number(out, "channel", note->channel);
    put_number(out, "beats", note->beats);
}

static void put_judgement(TextBuffer *out, const WendJudgement *judge)
{
    put_string(out, "grade", wend_grade_text(judge->grade));
    put_number_or_null(out, "error_ms", judge->error_ms, judge->has_error);
    put_number(out, "streak", judge->streak);
    put_number(out, "level", judge->level);
    put_number(out, "score", (double)judge->score);
    if (judge->lane >= 0) {
        put_number(out, "lane", judge->lane);
    }
}

static void put_choice(TextBuffer *out, const WendChoice *choice)
{
    static const char *const reasons[] = {"start", "condition", "fallback", "ended",  "mix",
                                          "left",  "command",   "lead_in",  "ending", "form"};
    put_string(out, "reason",
               (size_t)choice->reason < COUNT_OF(reasons) ? reasons[choice->reason] : NULL);
    put_string(out, "when", choice->when);
}

static void put_control(TextBuffer *out, const WendControl *control)
{
    static const char *const kinds[] = {"cc", "pressure", "bend", "nrpn"};
    put_string(out, "kind", (size_t)control->kind < COUNT_OF(kinds) ? kinds[control->kind] : NULL);
    put_number_or_null(out, "number", control->number,
                       control->kind == WEND_CONTROL_CC || control->kind == WEND_CONTROL_NRPN);
    put_number(out, "value", control->value);
    put_number(out, "channel", control->channel);
}

// As `set` would take it.
static void put_param(TextBuffer *out, const WendParamInfo *param, double value)
{
    if (param->kind == WEND_PARAM_FLAG) {
        put_flag(out, "value", value != 0);
    } else if (param->kind == WEND_PARAM_CHOICE) {
        put_string(out, "value", param->choices[(size_t)value]);
    } else {
        put_number(out, "value", value);
    }
}

static void put_chord(TextBuffer *out, const WendChord *chord)
{
    put_string(out, "name", chord->tone_count > 0 ? chord->name : NULL);
    put_raw(out, "tones", "[");
    for (int32_t i = 0; i < chord->tone_count && i < WEND_MAX_CHORD_TONES; i++) {
        put(out, i ? "," : "");
        put(out, wend_decimal(chord->tones[i], 0).text);
    }
    put(out, "]");
    put_number_or_null(out, "bass", chord->bass, chord->tone_count > 0);
}

static void put_arranging_details(TextBuffer *out, const WendEvent *event)
{
    switch (event->type) {
    case WEND_EVENT_CLIP:
        put_choice(out, &event->choice);
        put_number(out, "chance", event->choice.chance);
        break;
    case WEND_EVENT_SECTION:
    case WEND_EVENT_CUE:
        put_choice(out, &event->choice);
        break;
    case WEND_EVENT_TRIM:
        put_string(out, "of", (const char *[]){"all", "bus", "track"}[event->trim.kind]);
        put_number(out, "level", event->trim.level);
        put_number(out, "over", event->trim.over);
        break;
    case WEND_EVENT_CHORD:
        put_chord(out, &event->chord);
        break;
    case WEND_EVENT_MIX:
        put_number(out, "bars", event->mix.bars);
        break;
    case WEND_EVENT_UPCOMING:
        put_string(out, "kind", event->track_name ? "cue" : "section");
        put_number(out, "due", event->upcoming.due);
        put_number(out, "in", event->upcoming.in);
        put_flag(out, "called_off", event->upcoming.called_off);
        break;
    case WEND_EVENT_CONTROL:
        put_control(out, &event->control);
        break;
    case WEND_EVENT_AUDIO:
        put_number(out, "offset", event->audio.offset);
        put_number(out, "beats", event->audio.beats);
        break;
    case WEND_EVENT_AUDIO_OFF:
        put_flag(out, "ring_out", event->audio.ring_out);
        break;
    case WEND_EVENT_PARAM:
        put_param(out, event->song->params[event->param.index], event->param.value);
        break;
    case WEND_EVENT_TRANSPORT:
        put_number(out, "song_beat", (double)event->transport.song_tick / WEND_TICKS_PER_BEAT);
        put_flag(out, "paused", event->transport.paused);
        put_flag(out, "jumped", event->transport.jumped);
        break;
    default:
        break;
    }
}

static void put_details(TextBuffer *out, const WendEvent *event)
{
    switch (event->type) {
    case WEND_EVENT_NOTE:
        put_note(out, &event->note);
        break;
    case WEND_EVENT_NOTE_OFF:
        put_number(out, "key", event->note.key);
        put_number(out, "channel", event->note.channel);
        break;
    case WEND_EVENT_BAR:
    case WEND_EVENT_BEAT:
        put_number(out, "bar", (double)event->metronome.bar);
        put_number(out, "beat_in_bar", event->metronome.beat);
        break;
    case WEND_EVENT_JUDGE:
        put_judgement(out, &event->judge);
        break;
    case WEND_EVENT_CHART:
        put_number(out, "lane", event->chart.lane);
        put_number(out, "due", event->chart.due);
        put_number(out, "beats", event->chart.beats);
        break;
    case WEND_EVENT_MOVE:
        put_number(out, "offset", event->move.offset);
        put_flag(out, "backward", event->move.backward);
        break;
    case WEND_EVENT_LAYER:
        put_flag(out, "playing", event->layer.playing);
        break;
    case WEND_EVENT_GAIN:
        put_number(out, "volume", event->gain.volume);
        put_number(out, "fade", event->gain.fade);
        put_number(out, "over", event->gain.over);
        break;
    case WEND_EVENT_TEMPO:
        put_number(out, "bpm", event->tempo.bpm);
        break;
    case WEND_EVENT_METER:
        put_number(out, "count", event->meter.count);
        put_number(out, "unit", event->meter.unit);
        break;
    default:
        put_arranging_details(out, event);
        break;
    }
}

size_t wend_event_to_json(const WendEvent *event, char *buffer, size_t size)
{
    static const struct {
        const char *name;
        const char *text_key;
    } types[] = {
        [0] = {"unknown", NULL},
        [WEND_EVENT_NOTE] = {"note", NULL},
        [WEND_EVENT_NOTE_OFF] = {"note_off", NULL},
        [WEND_EVENT_BAR] = {"bar", NULL},
        [WEND_EVENT_BEAT] = {"beat", NULL},
        [WEND_EVENT_ARRIVE] = {"arrive", "place"},
        [WEND_EVENT_JUDGE] = {"judge", NULL},
        [WEND_EVENT_LAYER] = {"layer", "when"},
        [WEND_EVENT_GAIN] = {"gain", NULL},
        [WEND_EVENT_TEMPO] = {"tempo", NULL},
        [WEND_EVENT_METER] = {"meter", NULL},
        [WEND_EVENT_SCALE] = {"scale", "name"},
        [WEND_EVENT_COMMAND] = {"command", "text"},
        [WEND_EVENT_WARNING] = {"warning", "text"},
        [WEND_EVENT_END] = {"end", NULL},
        [WEND_EVENT_CLIP] = {"clip", "clip"},
        [WEND_EVENT_CHART] = {"chart", NULL},
        [WEND_EVENT_MOVE] = {"move", "path"},
        [WEND_EVENT_SECTION] = {"section", "name"},
        [WEND_EVENT_CUE] = {"cue", "name"},
        [WEND_EVENT_MIX] = {"mix", NULL},
        [WEND_EVENT_UPCOMING] = {"upcoming", "name"},
        [WEND_EVENT_CONTROL] = {"control", NULL},
        [WEND_EVENT_AUDIO] = {"audio", "clip"},
        [WEND_EVENT_AUDIO_OFF] = {"audio_off", "clip"},
        [WEND_EVENT_PARAM] = {"param", "name"},
        [WEND_EVENT_TRANSPORT] = {"transport", NULL},
        [WEND_EVENT_LOAD] = {"load", "title"},
        [WEND_EVENT_CLOCK] = {"clock", NULL},
        [WEND_EVENT_CHORD] = {"chord", NULL},
        [WEND_EVENT_RECORDED] = {"recorded", "steps"},
        [WEND_EVENT_TRIM] = {"trim", "name"},
    };
    const size_t type = (size_t)event->type < COUNT_OF(types) ? event->type : 0;
    TextBuffer out = output_to(buffer, size);
    put_string(&out, "type", types[type].name);
    put_number(&out, "beat", event->beat);
    put_number(&out, "seconds", event->seconds);
    if (event->track_name) {
        put_string(&out, "track", event->track_name);
    }
    if (types[type].text_key) {
        put_string(&out, types[type].text_key, event->text);
    }
    put_details(&out, event);
    if (event->deck > 0) {
        put_number(&out, "deck", event->deck);
    }
    put(&out, "}");
    return out.length;
}

// The shortest number of beats that reads back as this tick. Five decimals always do.
static Decimal exact_beat(int64_t tick)
{
    const double beat = (double)tick / WEND_TICKS_PER_BEAT;
    int places = 0;
    for (double scale = 1;
         llround(round(beat * scale) / scale * WEND_TICKS_PER_BEAT) != tick && places < 5;
         places++) {
        scale *= 10;
    }
    return wend_decimal(beat, places);
}

static void put_setting(TextBuffer *out, const WendParamInfo *param, double value)
{
    put(out, " ");
    put(out, param->name);
    put(out, " ");
    if (param->kind == WEND_PARAM_FLAG) {
        put(out, value != 0 ? "true" : "false");
    } else if (param->kind == WEND_PARAM_CHOICE) {
        put(out, param->choices[(size_t)value]);
    } else {
        put(out, wend_decimal(value, PARAM_DECIMALS).text);
    }
}

size_t wend_event_to_script(const WendEvent *event, char *buffer, size_t size)
{
    TextBuffer out = output_to(buffer, size);
    if (event->type == WEND_EVENT_COMMAND || (event->type == WEND_EVENT_END && event->text)) {
        put(&out, exact_beat(event->tick).text);
        put(&out, " ");
        put(&out, event->text);
    }
    if (event->type == WEND_EVENT_COMMAND && event->command.param) {
        put_setting(&out, event->command.param, event->command.value);
    }
    if (event->type == WEND_EVENT_COMMAND && event->command.ago != 0) {
        put(&out, " ago ");
        put(&out, wend_decimal(event->command.ago * 1000, 3).text);
        put(&out, "ms");
    }
    return out.length;
}

static void put_part(TextBuffer *out, const char *before, const char *text, const char *after)
{
    put(out, out->length ? "; " : "");
    put(out, before);
    put(out, text);
    put(out, after);
}

static const char *occasion_for_clip(WendReason reason)
{
    switch (reason) {
    case WEND_REASON_CONDITION:
        return "the last clip stopped holding";
    case WEND_REASON_ENDED:
        return "the last clip ended";
    case WEND_REASON_MIX:
        return "a new mix";
    default:
        return "the track starts";
    }
}

static void explain_clip(TextBuffer *out, const WendEvent *event)
{
    const WendChoice *choice = &event->choice;
    if (choice->reason == WEND_REASON_LEFT) {
        put_part(out, "", choice->when ? choice->when : "no clip's condition",
                 choice->when ? " no longer holds" : " holds");
        return;
    }
    const bool of_cue = event->song && event->song->tracks[event->track]->cue;
    put(out, of_cue ? "the cue starts" : occasion_for_clip(choice->reason));
    if (choice->when) {
        put_part(out, "", choice->when, " holds");
    }
    if (choice->chance < 1 || !event->text) {
        put_part(out, event->text ? "drawn with a chance of " : "silence drawn with a chance of ",
                 wend_decimal(100 * choice->chance, choice->chance < 0.01 ? 2 : 0).text, "%");
    }
}

static void explain_section(TextBuffer *out, const WendChoice *choice)
{
    if (choice->reason == WEND_REASON_ENDED) {
        put(out, "the last section's bars are over");
    }
    if (choice->when) {
        put_part(out, "", choice->when, " holds");
    } else if (choice->reason == WEND_REASON_FORM) {
        put(out, "its turn in the form");
    } else if (choice->reason == WEND_REASON_FALLBACK) {
        put(out, "no section holds, and this is the last");
    } else {
        put_part(out, "", "no section before it holds", "");
    }
}

static void explain_cue(TextBuffer *out, const WendChoice *choice)
{
    if (choice->when) {
        put_part(out, "", choice->when, " turned true");
    } else if (choice->reason == WEND_REASON_LEAD_IN) {
        put(out, "a lead-in: it ends as the next section or mix begins");
    } else {
        put(out, choice->reason == WEND_REASON_ENDING ? "the song is ending" : "a cue command");
    }
}

size_t wend_event_explain(const WendEvent *event, char *buffer, size_t size)
{
    TextBuffer out = output_to(buffer, size);
    if (event->type == WEND_EVENT_CLIP) {
        explain_clip(&out, event);
    } else if (event->type == WEND_EVENT_SECTION) {
        explain_section(&out, &event->choice);
    } else if (event->type == WEND_EVENT_CUE) {
        explain_cue(&out, &event->choice);
    }
    return out.length;
}

bool wend_event_is_listed(const WendEvent *event)
{
    switch (event->type) {
    case WEND_EVENT_NOTE:
    case WEND_EVENT_AUDIO:
    case WEND_EVENT_SECTION:
    case WEND_EVENT_CHORD:
    case WEND_EVENT_CUE:
    case WEND_EVENT_CLIP:
    case WEND_EVENT_MIX:
    case WEND_EVENT_LOAD:
    case WEND_EVENT_ARRIVE:
    case WEND_EVENT_JUDGE:
    case WEND_EVENT_CHART:
    case WEND_EVENT_RECORDED:
    case WEND_EVENT_END:
        return true;
    default:
        return false;
    }
}
