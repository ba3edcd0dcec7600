#include "osc_packet.h"

#include "service_limits.h"

#include <lo/lo.h>

#include <arpa/inet.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define PREFIX "/wend/"
#define ADDRESS_FORM "an address is " PREFIX " and a command, as in " PREFIX "tap"
#define BUNDLE "#bundle"

enum {
    FIELD = 4, // bytes in a size, or in half a time tag
    BUNDLE_HEADER = sizeof BUNDLE + 2 * (size_t)FIELD,
};

typedef struct PacketReader {
    OscPacket *packet;
    LiveSong *live_song;
    lo_timetag clock; // now, as the sender's time tags count
    double heard;     // now, on the performance's clock, as a listener hears it
} PacketReader;

// One command, while its words are being added.
typedef struct OscCommand {
    PacketReader *reader;
    const WendVerb *verb; // null if the first word is none
    StringBuilder text;
    StringBuilder last; // word
    int word_count;
    bool in_free_text; // such as a duration or steps, which runs on and takes no quotes
} OscCommand;

static void refuse(PacketReader *reader, const char *reason)
{
    if (!reader->packet->error.length) {
        wend_string_add(&reader->packet->error, "%s", reason);
    }
}

static const WendVerb *find_verb(const char *name)
{
    const WendVerb *verb = wend_verb(0);
    for (size_t i = 1; verb && strcmp(verb->name, name) != 0; i++) {
        verb = wend_verb(i);
    }
    return verb;
}

// The argument that the next word would begin, or null if it would begin none.
static const WendArgument *next_argument(const OscCommand *command)
{
    const WendArgument *next = NULL;
    for (int i = 0; command->verb && command->verb->arguments[i]; i++) {
        const WendArgument *argument = command->verb->arguments[i];
        if (argument->keyword ? strcmp(argument->keyword, command->last.bytes) == 0
                              : i == command->word_count - 1) {
            next = next && next->required ? next : argument;
        }
    }
    return next;
}

static bool leads_to_free_text(const OscCommand *command)
{
    const WendArgument *next = next_argument(command);
    return next && (next->kind == WEND_ARGUMENT_DURATION || next->kind == WEND_ARGUMENT_SCALE ||
                    next->kind == WEND_ARGUMENT_STEPS);
}

static void add_word(OscCommand *command, const char *word, size_t length)
{
    wend_string_clear(&command->last);
    wend_string_add_bytes(&command->last, word, length);
    word = command->last.bytes;
    command->text.failed |= command->last.failed;
    if (length == 0 || strpbrk(word, "\r\n\"")) {
        refuse(command->reader, "a word cannot be empty, or have a line break or a double quote");
    }
    // A verb that starts as a time does would make a script of the line.
    if (command->word_count == 0 && !isalpha((unsigned char)*word)) {
        refuse(command->reader, ADDRESS_FORM);
    }
    const bool quoted = (strpbrk(word, " \t") || *word == '#') && !command->in_free_text;
    wend_string_add(&command->text, quoted ? "%s\"%s\"" : "%s%s", command->word_count ? " " : "",
                    word);
    if (command->word_count++ == 0) {
        command->verb = find_verb(word);
    }
    command->in_free_text |= leads_to_free_text(command);
}

static const WendParamInfo *find_param(const WendSongInfo *song, const char *name)
{
    for (uint32_t i = 0; i < song->param_count; i++) {
        if (strcmp(song->params[i]->name, name) == 0) {
            return song->params[i];
        }
    }
    return NULL;
}

// Faders and buttons can send nothing but numbers, whatever the kind of param.
static void add_value(OscCommand *command, double number, const char *digits)
{
    LiveSong *live_song = command->reader->live_song;
    pthread_mutex_lock(&live_song->lock);
    const WendParamInfo *param =
        find_param(wend_observer_song(live_song->observer), command->last.bytes);
    const char *word = digits;
    if (param && param->kind == WEND_PARAM_FLAG) {
        word = number >= 0.5 ? "true" : "false";
    } else if (param && number >= 0 && round(number) < param->choice_count) {
        word = param->choices[lround(number)];
    }
    add_word(command, word, strlen(word));
    pthread_mutex_unlock(&live_song->lock);
}

// `precision` is how many digits its type holds, so that the float 0.1 is not 0.100000001.
static void add_number(OscCommand *command, double number, int precision)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.*g", precision, number);
    if (fabs(number) < 1e-4 && number != 0) {
        snprintf(digits, sizeof digits, "%.9f", number); // commands take no exponents
    }
    const WendArgument *next = next_argument(command);
    if (next && next->kind == WEND_ARGUMENT_VALUE && isfinite(number)) {
        add_value(command, number, digits);
    } else {
        add_word(command, digits, strlen(digits));
    }
}

// True is 1 and false is 0. It is NaN for an argument of any other type that is no number.
static double number_of(char type, const char *bytes)
{
    if (!lo_is_numerical_type((lo_type)type)) {
        return type == LO_TRUE ? 1 : type == LO_FALSE ? 0 : NAN;
    }
    lo_arg value; // the message's own may not be aligned for one
    memcpy(&value, bytes, type == LO_INT64 || type == LO_DOUBLE ? 2 * FIELD : FIELD);
    return (double)lo_hires_val((lo_type)type, &value);
}

static void add_argument(OscCommand *command, char type, const char *bytes)
{
    if (lo_is_numerical_type((lo_type)type)) {
        add_number(command, number_of(type, bytes), type == LO_FLOAT ? 7 : 15);
    } else if (lo_is_string_type((lo_type)type)) {
        add_word(command, bytes, strlen(bytes));
    } else if (type == LO_TRUE || type == LO_FALSE) {
        const char *word = type == LO_TRUE ? "true" : "false";
        add_word(command, word, strlen(word));
    } else if (type != LO_NIL && type != LO_INFINITUM) { // which some clients send for a bang
        refuse(command->reader, "an argument must be a number, a string, true or false");
    }
}

// What follows `verb` in the command, or null if it has another.
static const char *after(const OscCommand *command, const char *verb)
{
    const size_t length = strlen(verb);
    const char *text = command->text.bytes;
    return strncmp(text, verb, length) == 0 && strchr(" ", text[length]) ? text + length : NULL;
}

static bool is_scale(const char *words, int last_number)
{
    StringBuilder text = {0};
    wend_string_add(&text, "%s %d", words, last_number);
    WendScale *scale = NULL;
    const bool valid = wend_scale_new(text.bytes, &scale, NULL) == WEND_OK;
    wend_scale_free(scale);
    wend_string_free(&text);
    return valid;
}

static bool is_on_map(const WendSongInfo *song, int number)
{
    char name[16];
    snprintf(name, sizeof name, "%d", number);
    bool found = false;
    for (uint32_t i = 0; i < song->place_count; i++) {
        found |= strcmp(song->places[i], name) == 0;
    }
    for (uint32_t i = 0; i < song->path_count; i++) {
        found |= strcmp(song->paths[i]->name, name) == 0;
    }
    return found;
}

// Whether a command that has all that it needs could still go on with `number`.
static bool may_continue(const OscCommand *command, const WendSongInfo *song, int number)
{
    const char *words = command->text.bytes + strlen(command->verb->name);
    bool may = false;
    for (const WendArgument *const *each = command->verb->arguments; *each; each++) {
        const WendArgumentKind kind = (*each)->kind;
        may |= kind == WEND_ARGUMENT_STEPS ||
               (kind == WEND_ARGUMENT_LANE && !*words && song->lane_count > 0) ||
               (kind == WEND_ARGUMENT_SCALE && (is_scale(words, number) || is_scale(words, 0))) ||
               (kind == WEND_ARGUMENT_PLACE && is_on_map(song, number)) ||
               (kind == WEND_ARGUMENT_FILE && !strchr(words, '.'));
    }
    return may;
}

// A button sends 1, 127 or true when it is pressed, and 0 or false when it is released. Such a
// value is a button's only if the address is a whole command, and the value could be no part of it.
static bool is_button(const OscCommand *command, char type, double value)
{
    const WendArgument *next = next_argument(command);
    if ((value != 0 && value != 1 && value != 127) || (next && (next->required || next->keyword))) {
        return false;
    }
    if (!command->verb) {
        return after(command, "subscribe") || after(command, "unsubscribe");
    }
    LiveSong *live_song = command->reader->live_song;
    pthread_mutex_lock(&live_song->lock);
    const bool is_word = lo_is_numerical_type((lo_type)type) &&
                         may_continue(command, wend_observer_song(live_song->observer), (int)value);
    pthread_mutex_unlock(&live_song->lock);
    return !is_word;
}

// Replaces the command's text. `words` may be a part of that text.
static void rewrite(OscCommand *command, const char *verb, const char *words)
{
    StringBuilder text = {0};
    wend_string_add(&text, "%s%s", verb, words);
    text.failed |= command->text.failed;
    wend_string_free(&command->text);
    command->text = text;
}

// A toggle cannot be told from a button, so it has addresses of its own. False for any other.
static bool apply_toggle(OscCommand *command, bool on)
{
    const char *words = NULL;
    if ((words = after(command, "paused"))) {
        rewrite(command, on ? "pause" : "resume", words);
    } else if ((words = after(command, "muted"))) {
        rewrite(command, on ? "mute" : "unmute", words);
    } else if ((words = after(command, "soloed"))) {
        rewrite(command, on ? "solo +" : "solo -", words);
    }
    return words;
}

// False if the message stands for no command, as when a button is released.
static bool add_arguments(OscCommand *command, lo_message message)
{
    lo_arg **arguments = lo_message_get_argv(message);
    const char *types = lo_message_get_types(message);
    const double value = strlen(types) == 1 ? number_of(*types, (const char *)*arguments) : NAN;
    if (!isnan(value) && apply_toggle(command, value >= 0.5)) {
        return true;
    }
    if (is_button(command, *types, value)) {
        const char *lane = command->word_count == 2 ? after(command, "tap") : NULL;
        if (value == 0 && lane) {
            rewrite(command, "release", lane);
        }
        return value != 0 || lane;
    }
    for (size_t i = 0; types[i]; i++) {
        add_argument(command, types[i], (const char *)arguments[i]);
    }
    return true;
}

static void finish_command(const OscCommand *command, double delay)
{
    OscPacket *packet = command->reader->packet;
    const char *text = command->text.bytes;
    const char *types = after(command, "subscribe");
    if (types) {
        packet->subscription = SUBSCRIPTION_BEGIN;
        wend_string_add(&packet->types, *types ? "%s " : "%s", types);
    } else if (after(command, "unsubscribe")) {
        packet->subscription = SUBSCRIPTION_END;
    } else {
        wend_string_add(&packet->commands, "%s\n", text);
        wend_string_add(&packet->script, "%.6fs %s\n", command->reader->heard + delay, text);
        packet->delay = fmax(packet->delay, delay);
        const char *later = after(command, "next");
        packet->loads |= after(command, "load") || after(command, "reload") ||
                         (later && (strstr(later, " load ") || strstr(later, " reload")));
        packet->stops |= after(command, "stop") != NULL;
    }
}

// Each part of the address after /wend is a word, and so is each argument.
static void read_message(PacketReader *reader, char *bytes, size_t length, double delay)
{
    lo_message message = lo_message_deserialise(bytes, length, NULL);
    if (!message) {
        refuse(reader, "that is not an OSC message");
        return;
    }
    if (strncmp(bytes, PREFIX, strlen(PREFIX)) != 0) {
        refuse(reader, ADDRESS_FORM);
        lo_message_free(message);
        return;
    }
    OscCommand command = {.reader = reader};
    for (const char *slash = bytes + strlen(PREFIX) - 1; slash; slash = strchr(slash + 1, '/')) {
        add_word(&command, slash + 1, strcspn(slash + 1, "/"));
    }
    if (add_arguments(&command, message)) {
        finish_command(&command, delay);
    }
    reader->packet->commands.failed |= command.text.failed;
    wend_string_free(&command.text);
    wend_string_free(&command.last);
    lo_message_free(message);
}

static uint32_t field_at(const char *bytes)
{
    uint32_t field = 0;
    memcpy(&field, bytes, sizeof field);
    return ntohl(field);
}

// The seconds until a bundle is due. They wrap in 2036, which a difference of 32 bits survives.
static double delay_of(const PacketReader *reader, const char *tag)
{
    const uint32_t seconds = field_at(tag);
    const double fraction = ldexp((double)field_at(tag + FIELD) - reader->clock.frac, -32);
    return seconds == 0 ? 0 : (int32_t)(seconds - reader->clock.sec) + fraction; // 0 is "at once"
}

static void read_element(PacketReader *reader, char *bytes, size_t length, double delay, int depth)
{
    if (length < BUNDLE_HEADER || memcmp(bytes, BUNDLE, sizeof BUNDLE) != 0) {
        read_message(reader, bytes, length, delay);
        return;
    }
    delay = fmax(delay, delay_of(reader, bytes + sizeof BUNDLE));
    if (delay > MAX_BUNDLE_SECONDS) {
        refuse(reader, "a bundle's time tag is at most an hour ahead; do the two clocks agree?");
    }
    if (depth == MAX_BUNDLE_DEPTH) {
        refuse(reader, "the bundles lie too deep in one another");
    }
    for (size_t at = BUNDLE_HEADER; at < length && !reader->packet->error.length;) {
        const size_t size = length - at >= FIELD ? field_at(bytes + at) : 0;
        at += FIELD;
        if (size == 0 || size > length - at) {
            refuse(reader, "that is not an OSC bundle");
            return;
        }
        read_element(reader, bytes + at, size, delay, depth + 1);
        at += size;
    }
}

void wend_osc_packet_read(OscPacket *packet, LiveSong *live_song, char *bytes, size_t length)
{
    *packet = (OscPacket){0};
    PacketReader reader = {.packet = packet, .live_song = live_song};
    lo_timetag_now(&reader.clock);
    reader.heard = wend_live_song_heard_seconds(live_song);
    read_element(&reader, bytes, length, 0, 0);
    packet->error.failed |=
        packet->commands.failed || packet->script.failed || packet->types.failed;
}

void wend_osc_packet_free(OscPacket *packet)
{
    wend_string_free(&packet->commands);
    wend_string_free(&packet->script);
    wend_string_free(&packet->types);
    wend_string_free(&packet->error);
}
