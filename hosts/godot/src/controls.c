#include "controls.h"

#include "errors.h"
#include "playback.h"
#include "stream.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A tap is graded against what was being heard when it was sent.
static Variant send_text(Playback *self, Variant commands)
{
    char *text = to_text(commands);
    WendDiagnostics *errors = wend_diagnostics_new();
    const WendStatus status =
        wend_engine_send_stamped(self->engine, text, moment_heard(self), errors);
    free(text);
    return report(status, errors);
}

static Variant send(const Call *call)
{
    return send_text(call->self, copy(call->arguments[0]));
}

// Numbers keep six decimals, as params do.
static Variant to_word(const Variant *argument)
{
    const GDExtensionVariantType type = godot.variant_get_type(argument);
    if (type == TYPE(BOOL)) {
        return from_text(to_bool(copy(argument)) ? "on" : "off");
    }
    if (type == TYPE(FLOAT)) {
        char *number = to_text(from_float(round(to_float(copy(argument)) * 1e6) / 1e6));
        const Variant word = CALL(from_text(number), "trim_suffix", from_text(".0"));
        free(number);
        return word;
    }
    return copy(argument);
}

static Variant send_verb(const Call *call)
{
    const WendVerb *verb = call->method->data;
    const Variant words = new_value(TYPE(ARRAY));
    drop(CALL(copy(&words), "append", from_text(verb->name)));
    for (size_t i = 0; i < call->count; i++) {
        drop(CALL(copy(&words), "append", to_word(call->arguments[i])));
    }
    // A line break in an argument must not start another command.
    Variant line = CALL(from_text(" "), "join", words);
    line = CALL(line, "replace", from_text("\r"), from_text(" "));
    return send_text(call->self, CALL(line, "replace", from_text("\n"), from_text(" ")));
}

static Variant schedule(const Call *call)
{
    WendEngine *engine = ((Playback *)call->self)->engine;
    char *script = to_text(copy(call->arguments[0]));
    WendDiagnostics *errors = wend_diagnostics_new();
    const WendStatus status = wend_engine_schedule(engine, script, strlen(script), NULL, errors);
    free(script);
    return report(status, errors);
}

static Variant schedule_file(const Call *call)
{
    WendEngine *engine = ((Playback *)call->self)->engine;
    char *path = to_text(copy(call->arguments[0]));
    WendDiagnostics *errors = wend_diagnostics_new();
    const WendStatus status = wend_engine_schedule_file(engine, path, errors);
    free(path);
    return report(status, errors);
}

static Variant change_to(const Call *call)
{
    Stream *stream = instance_in(call->arguments[0], &stream_class);
    if (!stream) {
        return refuse("change_to() needs a WendStream, such as WendStream.from_file(path).");
    }
    char *when = to_text(copy(call->arguments[1]));
    WendDiagnostics *errors = wend_diagnostics_new();
    WendSong *song;
    WendStatus status = load_song(stream, &song, errors);
    if (status == WEND_OK) {
        status = wend_engine_load(((Playback *)call->self)->engine, song, when, errors);
    }
    free(when);
    return report(status, errors);
}

static Variant save(const Call *call)
{
    char *text = NULL;
    WendDiagnostics *errors = wend_diagnostics_new();
    drop(report(wend_engine_save(((Playback *)call->self)->engine, &text, errors), errors));
    const Variant result = from_text(text);
    wend_free(text);
    return result;
}

// A save should outlast an update of the game that edits the song.
static Variant restore(const Call *call)
{
    WendEngine *engine = ((Playback *)call->self)->engine;
    char *text = to_text(copy(call->arguments[0]));
    WendDiagnostics *errors = wend_diagnostics_new();
    const WendStatus status = wend_engine_restore_adapted(engine, text, strlen(text), errors);
    free(text);
    return report(status, errors);
}

static Variant param_value(const WendSongInfo *song, const char *name, double value)
{
    for (uint32_t i = 0; i < song->param_count; i++) {
        const WendParamInfo *param = song->params[i];
        if (strcmp(param->name, name) != 0) {
            continue;
        }
        if (param->kind == WEND_PARAM_FLAG) {
            return from_bool(value != 0);
        }
        if (param->kind == WEND_PARAM_CHOICE && value >= 0 && value < param->choice_count) {
            return from_text(param->choices[(size_t)value]);
        }
    }
    return from_float(value);
}

static Variant get_param(const Call *call)
{
    WendEngine *engine = ((Playback *)call->self)->engine;
    char *name = to_text(copy(call->arguments[0]));
    WendDiagnostics *errors = wend_diagnostics_new();
    double value = 0;
    const bool failed = to_int(report(wend_engine_get(engine, name, &value, errors), errors));
    const Variant result = failed ? NIL : param_value(wend_engine_song(engine), name, value);
    free(name);
    return result;
}

static Variant holds(const Call *call)
{
    WendEngine *engine = ((Playback *)call->self)->engine;
    char *condition = to_text(copy(call->arguments[0]));
    WendDiagnostics *errors = wend_diagnostics_new();
    bool result = false;
    drop(report(wend_engine_test(engine, condition, &result, errors), errors));
    free(condition);
    return from_bool(result);
}

static Variant get_state(const Call *call)
{
    Playback *self = call->self;
    const WendSongInfo *song = wend_engine_song(self->engine);
    WendPosition at = {.size = sizeof at};
    wend_engine_position(self->engine, &at);
    const double ahead = at.heard_at > 0 ? at.heard_at - moment_heard(self) : 0;
    const bool in_section = (uint32_t)at.section < song->section_count;
    const bool at_place = (uint32_t)at.place < song->place_count;
    Variant state = new_value(TYPE(DICTIONARY));
    put(&state, "beat", from_float(at.beat - ahead * at.tempo / 60));
    put(&state, "seconds", from_float(at.seconds - ahead));
    put(&state, "bar", from_int(at.bar));
    put(&state, "tempo", from_float(at.tempo));
    put(&state, "paused", from_bool(at.paused));
    put(&state, "scale", from_text(at.scale));
    put(&state, "chord", from_text(at.chord.name));
    put(&state, "section", from_text(in_section ? song->sections[at.section]->name : ""));
    put(&state, "place", from_text(at_place ? song->places[at.place] : ""));
    put(&state, "streak", from_int(at.streak));
    put(&state, "level", from_int(at.level));
    put(&state, "score", from_int(at.score));
    return state;
}

#define ERROR_RESULT .result = {"error", TYPE(INT), NULL}
#define TEXT(name)               \
    {                            \
        name, TYPE(STRING), NULL \
    }

// The commands' methods follow these.
static Method methods[MAX_METHODS] = {
    {"send", send, ERROR_RESULT, {TEXT("commands")}},
    {"schedule", schedule, ERROR_RESULT, {TEXT("script")}},
    {"schedule_file", schedule_file, ERROR_RESULT, {TEXT("path")}},
    {"change_to", change_to, ERROR_RESULT, {{"stream", TYPE(OBJECT), "WendStream"}, TEXT("when")}},
    {"save", save, .result = TEXT("save")},
    {"restore", restore, ERROR_RESULT, {TEXT("save")}},
    {"get_param", get_param, .result = {"value", TYPE(NIL), NULL}, {TEXT("name")}},
    {"holds", holds, .result = {"holds", TYPE(BOOL), NULL}, {TEXT("condition")}},
    {"get_state", get_state, .result = {"state", TYPE(DICTIONARY), NULL}},
};

// Godot has taken some of the verbs.
static const char *method_name(const char *verb)
{
    static const char *const renamed[][2] = {
        {"set", "set_param"}, {"load", "load_song"}, {"seek", "seek_song"}, {"stop", "stop_song"}};
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        if (strcmp(verb, renamed[i][0]) == 0) {
            return renamed[i][1];
        }
    }
    return verb;
}

const Method *control_method(size_t index)
{
    return index < MAX_METHODS && methods[index].name ? &methods[index] : NULL;
}

Variant refuse_while_stopped(const Method *method)
{
    const Variant error = refuse("No WendStream is playing. Call play() first: what is sent in the "
                                 "same frame is applied before the first note.");
    return method->result.type == TYPE(INT) ? error : new_value(method->result.type);
}

// A script can make a WendPlayback that has no engine.
static Variant call_if_playing(const Call *call)
{
    const Method *method = call->method->data;
    if (!((Playback *)call->self)->engine) {
        return refuse_while_stopped(method);
    }
    return method->function(&(Call){method, call->self, call->arguments, call->count});
}

void register_controls(void)
{
    static Method guarded[MAX_METHODS];
    size_t count = 0;
    while (methods[count].name && !methods[count].data) {
        count++;
    }
    for (size_t i = 0; wend_verb(i) && count < MAX_METHODS; i++) {
        methods[count++] = (Method){method_name(wend_verb(i)->name), send_verb, ERROR_RESULT,
                                    .flags = GDEXTENSION_METHOD_FLAG_VARARG, .data = wend_verb(i)};
    }
    for (size_t i = 0; i < count; i++) {
        guarded[i] = methods[i];
        guarded[i].function = call_if_playing;
        guarded[i].data = &methods[i];
        register_method(&playback_class, &guarded[i]);
    }
}
