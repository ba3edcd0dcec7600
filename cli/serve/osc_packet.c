#include "osc_packet.h"

#include "service_limits.h"

#include <wend/player.h>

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
    StrBuf text;
    StrBuf last; // word
    int word_count;
    bool in_free_text; // such as a duration or steps, which runs on and takes no quotes
} OscCommand;

static void refuse(PacketReader *reader, const char *reason)
{
    if (!reader->packet->error.length) {
        strbuf_add(&reader->packet->error, "%s", reason);
    }
}

static bool leads_to_free_text(const OscCommand *line)
{
    const char *word = line->last.bytes;
    switch (line->word_count) {
    case 1:
        return strcmp(word, "scale") == 0 || strcmp(word, "end") == 0;
    case 2:
        return strncmp(line->text.bytes, "steps ", 6) == 0 || strcmp(word, "ago") == 0;
    default:
        return strcmp(word, "ago") == 0 ||
               (strcmp(word, "over") == 0 && strncmp(line->text.bytes, "go ", 3) != 0);
    }
}

static void add_word(OscCommand *line, const char *word, size_t length)
{
    line->last.length = 0;
    strbuf_add_bytes(&line->last, word, length);
    word = line->last.bytes;
    if (length == 0 || strpbrk(word, "\r\n\"")) {
        refuse(line->reader, "a word cannot be empty, or have a line break or a double quote");
    }
    // A verb that starts as a time does would make a script of the line.
    if (line->word_count == 0 && !isalpha((unsigned char)*word)) {
        refuse(line->reader, ADDRESS_FORM);
    }
    const bool quoted = (strpbrk(word, " \t") || *word == '#') && !line->in_free_text;
    strbuf_add(&line->text, quoted ? "%s\"%s\"" : "%s%s", line->word_count ? " " : "", word);
    line->word_count++;
    line->in_free_text |= leads_to_free_text(line);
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
static void add_value(OscCommand *line, double number, const char *digits)
{
    LiveSong *live_song = line->reader->live_song;
    pthread_mutex_lock(&live_song->lock);
    const WendParamInfo *param = find_param(wend_engine_song(live_song->engine), line->last.bytes);
    const char *word = digits;
    if (param && param->kind == WEND_PARAM_FLAG) {
        word = number >= 0.5 ? "true" : "false";
    } else if (param && number >= 0 && round(number) < param->choice_count) {
        word = param->choices[lround(number)];
    }
    add_word(line, word, strlen(word));
    pthread_mutex_unlock(&live_song->lock);
}

// `precision` is how many digits its type holds, so that the float 0.1 is not 0.100000001.
static void add_number(OscCommand *line, double number, int precision)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.*g", precision, number);
    if (fabs(number) < 1e-4 && number != 0) {
        snprintf(digits, sizeof digits, "%.9f", number); // commands take no exponents
    }
    if (line->word_count == 2 && strncmp(line->text.bytes, "set ", 4) == 0 && isfinite(number)) {
        add_value(line, number, digits);
    } else {
        add_word(line, digits, strlen(digits));
    }
}

static void add_argument(OscCommand *line, char type, const char *bytes)
{
    lo_arg value; // the message's own may not be aligned for one
    const size_t size = type == LO_INT64 || type == LO_DOUBLE ? 2 * FIELD : FIELD;
    if (lo_is_numerical_type((lo_type)type)) {
        memcpy(&value, bytes, size);
        add_number(line, (double)lo_hires_val((lo_type)type, &value), type == LO_FLOAT ? 7 : 15);
    } else if (lo_is_string_type((lo_type)type)) {
        add_word(line, bytes, strlen(bytes));
    } else if (type == LO_TRUE || type == LO_FALSE) {
        const char *word = type == LO_TRUE ? "true" : "false";
        add_word(line, word, strlen(word));
    } else if (type != LO_NIL && type != LO_INFINITUM) { // which some clients send for a bang
        refuse(line->reader, "an argument must be a number, a string, true or false");
    }
}

// What follows `verb` in the line, or null if it has another.
static const char *after(const OscCommand *line, const char *verb)
{
    const size_t length = strlen(verb);
    const char *text = line->text.bytes;
    return strncmp(text, verb, length) == 0 && strchr(" ", text[length]) ? text + length : NULL;
}

static void finish_line(const OscCommand *line, double delay)
{
    OscPacket *packet = line->reader->packet;
    const char *text = line->text.bytes;
    const char *types = after(line, "subscribe");
    if (types) {
        packet->subscription = SUBSCRIPTION_BEGIN;
        strbuf_add(&packet->types, *types ? "%s " : "%s", types);
    } else if (after(line, "unsubscribe")) {
        packet->subscription = SUBSCRIPTION_END;
    } else {
        strbuf_add(&packet->commands, "%s\n", text);
        strbuf_add(&packet->script, "%.6fs %s\n", line->reader->heard + delay, text);
        packet->delay = fmax(packet->delay, delay);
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
    OscCommand line = {.reader = reader};
    for (const char *slash = bytes + strlen(PREFIX) - 1; slash; slash = strchr(slash + 1, '/')) {
        add_word(&line, slash + 1, strcspn(slash + 1, "/"));
    }
    lo_arg **arguments = lo_message_get_argv(message);
    const char *types = lo_message_get_types(message);
    for (size_t i = 0; types[i]; i++) {
        add_argument(&line, types[i], (const char *)arguments[i]);
    }
    finish_line(&line, delay);
    strbuf_free(&line.text);
    strbuf_free(&line.last);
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

void osc_packet_read(OscPacket *packet, LiveSong *live_song, char *bytes, size_t length)
{
    *packet = (OscPacket){0};
    WendPosition position = {.size = sizeof position};
    wend_engine_position(live_song->engine, &position);
    PacketReader reader = {.packet = packet, .live_song = live_song};
    lo_timetag_now(&reader.clock);
    reader.heard =
        fmax(0, position.seconds + (position.heard_at != 0 ? wend_now() - position.heard_at : 0));
    read_element(&reader, bytes, length, 0, 0);
}

void osc_packet_free(OscPacket *packet)
{
    strbuf_free(&packet->commands);
    strbuf_free(&packet->script);
    strbuf_free(&packet->types);
    strbuf_free(&packet->error);
}
