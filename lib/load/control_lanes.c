// A clip's `cc` lanes.
#include "load/clips.h"

#include "load/notation.h"

enum {
    LAST_NRPN = 16383,
};

static Controller parse_controller(Parser *parser, Text text)
{
    Text number = text;
    const Text word = wend_text_take_word(&number);
    if (wend_text_is(text, "pressure")) {
        return (Controller){WEND_CONTROL_PRESSURE, 0};
    }
    if (wend_text_is(text, "bend")) {
        return (Controller){WEND_CONTROL_BEND, 0};
    }
    if (wend_text_is(word, "nrpn")) {
        number = wend_text_trim(number);
        return (Controller){WEND_CONTROL_NRPN,
                            wend_parse_integer(parser, number, "an NRPN", 0, LAST_NRPN)};
    }
    if (!wend_is_digit(wend_text_peek(text))) {
        wend_fail(parser, text,
                  "a lane is a controller's number, pressure, bend or nrpn 1234, not '%.*s'",
                  SHOWN(text));
    }
    return (Controller){WEND_CONTROL_CC,
                        wend_parse_integer(parser, text, "a controller", 0, LAST_CC)};
}

// Its place among the track's controllers.
static int32_t add_controller(Parser *parser, Text name, Track *track)
{
    const Controller wanted = parse_controller(parser, name);
    for (int32_t i = 0; i < track->controller_count; i++) {
        if (track->controllers[i].kind == wanted.kind &&
            track->controllers[i].number == wanted.number) {
            return i;
        }
    }
    if (track->controller_count == MAX_CONTROLLERS) {
        wend_fail(parser, name, "past the limit of %d controllers on a track", MAX_CONTROLLERS);
        return 0;
    }
    track->controllers[track->controller_count] = wanted;
    return track->controller_count++;
}

static int32_t parse_value(Parser *parser, Text text, WendControlKind kind)
{
    if (kind == WEND_CONTROL_BEND) {
        return wend_controller_value(kind,
                                     (wend_parse_number(parser, text, "a bend", -1, 1) + 1) / 2);
    }
    return wend_parse_integer(parser, text, "a controller's value", 0,
                              wend_controller_value(kind, 1));
}

// A rest keeps the value before it, which for the first slot is the lane's last.
static void load_values(Parser *parser, Text text, WendControlKind kind, ControlLane *lane)
{
    int32_t *values = PARSER_NEW(parser, int32_t, wend_text_length(text) / 2 + 1);
    int32_t opening_rests = 0;
    int32_t value = 0;
    Text rest = text;
    for (Text item; item = wend_text_take_item(&rest),
                    values && !wend_text_empty(item) && wend_parser_spend(parser, item, 1);) {
        if (wend_text_is(item, ". _ ~")) {
            opening_rests += opening_rests == lane->count;
        } else {
            value = parse_value(parser, item, kind);
        }
        values[lane->count++] = value;
    }
    if (opening_rests == lane->count) {
        wend_fail(parser, text, "a lane takes a param, or values such as 0 40 80 127");
    }
    for (int32_t i = 0; i < opening_rests; i++) {
        values[i] = value;
    }
    lane->values = values;
}

void wend_load_control_lanes(Loader *loader, Field cc, Track *track, Clip *clip)
{
    Parser *parser = loader->parser;
    const size_t count = wend_field_entries(loader, cc);
    clip->controls = PARSER_NEW(parser, ControlLane, count);
    uint32_t used = 0;
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        const Field entry = wend_field_entry(cc, i);
        ControlLane *lane = &clip->controls[clip->control_count++];
        const int32_t known = track->controller_count;
        lane->controller = add_controller(parser, entry.key->text, track);
        // Once for a track, however many of its clips inherit the lane.
        if (clip->audio && track->controller_count > known && !parser->status &&
            !wend_controller_is_filter(track->controllers[lane->controller])) {
            wend_warn(parser, entry.key->text,
                      "this lane does nothing with audio; use 74 or 71 for the filter, or volume");
        }
        if (used >> lane->controller & 1) {
            wend_fail(parser, entry.key->text, "this controller already has a lane");
        }
        used |= 1U << lane->controller;
        const Text text = wend_field_items(loader, entry);
        if (wend_names_a_value(text)) {
            lane->param = wend_parse_follower(parser, text, loader->song);
        } else {
            load_values(parser, text, track->controllers[lane->controller].kind, lane);
        }
    }
}
