#include "events.h"

#include <stdlib.h>

// The first is for every event. The suffix also keeps `cue` and `tempo` apart from the methods.
static const char *const signals[] = {
    "event_heard",
    [WEND_EVENT_NOTE] = "note_heard",
    [WEND_EVENT_NOTE_OFF] = "note_off_heard",
    [WEND_EVENT_BAR] = "bar_heard",
    [WEND_EVENT_BEAT] = "beat_heard",
    [WEND_EVENT_ARRIVE] = "arrive_heard",
    [WEND_EVENT_JUDGE] = "judge_heard",
    [WEND_EVENT_LAYER] = "layer_heard",
    [WEND_EVENT_TEMPO] = "tempo_heard",
    [WEND_EVENT_METER] = "meter_heard",
    [WEND_EVENT_SCALE] = "scale_heard",
    [WEND_EVENT_END] = "end_heard",
    [WEND_EVENT_CLIP] = "clip_heard",
    [WEND_EVENT_CHART] = "chart_heard",
    [WEND_EVENT_MOVE] = "move_heard",
    [WEND_EVENT_SECTION] = "section_heard",
    [WEND_EVENT_CUE] = "cue_heard",
    [WEND_EVENT_UPCOMING] = "upcoming_heard",
    [WEND_EVENT_PARAM] = "param_heard",
    [WEND_EVENT_LOAD] = "load_heard",
    [WEND_EVENT_CHORD] = "chord_heard",
};

void register_event_signals(const Class *class)
{
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        if (signals[i]) {
            register_signal(class, signals[i], (Parameter){"event", TYPE(DICTIONARY), NULL});
        }
    }
}

// Godot reads each number of JSON as a float, which `match` and `%` would not take.
static void restore_integers(Variant *fields)
{
    static const char *const keys[] = {"bar",     "beat_in_bar", "key",   "step",  "velocity",
                                       "channel", "streak",      "level", "score", "lane",
                                       "count",   "unit",        "bars",  "deck"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const Variant value = CALL(copy(fields), "get", from_text(keys[i]));
        if (godot.variant_get_type(&value) == TYPE(FLOAT)) {
            put(fields, keys[i], from_int(to_int(copy(&value))));
        }
        drop(value);
    }
}

static Variant to_dictionary(const WendEvent *event)
{
    const size_t size = wend_event_to_json(event, NULL, 0) + 1;
    char *json = allocate(size);
    wend_event_to_json(event, json, size);
    Variant fields = CALL_STATIC("JSON", "parse_string", from_text(json));
    restore_integers(&fields);
    put(&fields, "json", from_text(json));
    free(json);
    if (event->type == WEND_EVENT_NOTE || event->type == WEND_EVENT_NOTE_OFF) {
        put(&fields, "id", from_int(event->note.id));
    } else if (event->type == WEND_EVENT_CHART) {
        put(&fields, "id", from_int(event->chart.id));
    } else if (event->type == WEND_EVENT_JUDGE) {
        put(&fields, "chart_id", from_int(event->judge.chart_id));
    } else if (event->type == WEND_EVENT_MOVE) {
        put(&fields, "offset", from_int(event->move.offset));
    }
    return fields;
}

static void emit_if_connected(const GDExtensionObjectPtr *object, const char *signal,
                              const WendEvent *event)
{
    if (*object && signal &&
        to_bool(CALL(from_object(*object), "has_connections", from_text(signal)))) {
        drop(CALL(from_object(*object), "emit_signal", from_text(signal), to_dictionary(event)));
    }
}

void emit_event(const GDExtensionObjectPtr *object, const WendEvent *event)
{
    emit_if_connected(object, signals[0], event);
    if ((size_t)event->type < COUNT_OF(signals)) {
        emit_if_connected(object, signals[event->type], event);
    }
}
