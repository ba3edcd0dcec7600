#include "load/values.h"

#include "base/decimal.h"

#include <string.h>

#define LONGEST_DURATION (16384 * BEAT)
#define LONGEST_SECONDS 86400
#define LATEST_TIME 1e7 // in beats or seconds

static bool is_number(Text text, double *number)
{
    return wend_text_take_number(&text, number) && wend_text_empty(text);
}

double wend_parse_number(Parser *parser, Text text, const char *what, double low, double high)
{
    double number = 0;
    if (is_number(text, &number) && number >= low && number <= high) {
        return number;
    }
    const char *comma = memchr(text.at, ',', wend_text_length(text));
    const char *advice = comma ? "; decimals take a point, not a comma" : "";
    if (high == ANY_NUMBER && low == -ANY_NUMBER) {
        wend_fail(parser, text, "%s is a number, not '%.*s'%s", what, SHOWN(text), advice);
    } else {
        wend_fail(parser, text, "%s is a number from %s to %s, not '%.*s'%s", what,
                  wend_decimal(low, 3).text, wend_decimal(high, 3).text, SHOWN(text), advice);
    }
    return high;
}

double wend_parse_volume(Parser *parser, Text text, const char *what)
{
    Text unit = text;
    double decibels = 0;
    if (!wend_text_take_number(&unit, &decibels) || !wend_text_is(wend_text_trim(unit), "db")) {
        return wend_parse_number(parser, text, what, 0, 1);
    }
    if (decibels > 0) {
        wend_fail(parser, text, "%s is at most 0dB, which is full volume; -6dB is half", what);
    }
    return pow(10, fmin(decibels, 0) / 20);
}

int32_t wend_parse_integer(Parser *parser, Text text, const char *what, int32_t low, int32_t high)
{
    double number = 0;
    if (is_number(text, &number) && number >= low && number <= high && number == floor(number)) {
        return (int32_t)number;
    }
    wend_fail(parser, text, "%s is a whole number from %d to %d, not '%.*s'", what, low, high,
              SHOWN(text));
    return low;
}

double wend_parse_in_range(Parser *parser, Text text, const char *what, SongKey key)
{
    const KeySpec *spec = &wend_keys[key];
    return spec->forms & AS_NUMBER
               ? wend_parse_number(parser, text, what, spec->low, spec->high)
               : wend_parse_integer(parser, text, what, (int32_t)spec->low, (int32_t)spec->high);
}

bool wend_text_is_flag(Text text)
{
    return wend_text_is(text, "true false on off yes no");
}

bool wend_parse_flag(Parser *parser, Text text, const char *what)
{
    if (!wend_text_is_flag(text) && !wend_text_is(text, "0 1")) {
        wend_fail(parser, text, "%s is true or false (on or off), not '%.*s'", what, SHOWN(text));
    }
    return wend_text_is(text, "true on yes 1");
}

int32_t wend_parse_keyword(Parser *parser, Text text, const char *what, const char *const *words,
                           size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (wend_text_is(text, words[i])) {
            return (int32_t)i;
        }
    }
    wend_fail_not_among(parser, text, what, words, count);
    return 0;
}

int32_t wend_parse_word_of(Parser *parser, Text text, const char *what, SongKey key)
{
    size_t count = 0;
    while (wend_keys[key].words[count]) {
        count++;
    }
    return wend_parse_keyword(parser, text, what, wend_keys[key].words, count);
}

int32_t wend_parse_reference(Parser *parser, Text text, const char *what, const NameIndex *index)
{
    const int32_t number = wend_name_index_find(index, text.at, wend_text_length(text));
    if (number == NOT_FOUND) {
        wend_fail_not_among(parser, text, what, index->names, (size_t)index->count);
    }
    return number;
}

int32_t wend_parse_cue(Parser *parser, Text text, const WendSong *song)
{
    const NameIndex *names = &song->track_names;
    const int32_t number = wend_name_index_find(names, text.at, wend_text_length(text));
    if (number >= song->first_cue) {
        return number;
    }
    if (number != NOT_FOUND) {
        wend_fail(parser, text, "%.*s is a track, not a cue", SHOWN(text));
    }
    wend_fail_not_among(parser, text, "cue", names->names + song->first_cue,
                        (size_t)(names->count - song->first_cue));
    return NOT_FOUND;
}

const char *wend_parse_new_name(Parser *parser, Text text, const char *what)
{
    if (wend_text_empty(text) || wend_text_length(text) > MAX_NAME_LENGTH) {
        wend_fail(parser, text, "the name of a %s has 1 to %d bytes", what, MAX_NAME_LENGTH);
    }
    for (const char *at = text.at; at < text.end; at++) {
        if ((unsigned char)*at < ' ' || *at == 0x7F || *at == '"') {
            wend_fail(parser, text,
                      "the name of a %s cannot have a double quote or a control "
                      "character, because commands could not name it",
                      what);
        }
    }
    return wend_parser_string(parser, text);
}

const char *wend_parse_new_word(Parser *parser, Text text, const char *what)
{
    Text rest = text;
    wend_text_take_until(&rest, SPACES "()=!<>&|,#");
    double number = 0;
    Text digits = text;
    if (!wend_text_empty(rest) || wend_text_take_number(&digits, &number) ||
        wend_text_is(text, "and or not in true false")) {
        wend_fail(parser, text,
                  "'%.*s' cannot name a %s, because conditions could not "
                  "read it; use one word that starts with a letter",
                  SHOWN(text), what);
    }
    wend_parser_count_bytes(parser, text, wend_text_length(text));
    return wend_parse_new_name(parser, text, what);
}

// Reads a count or a fraction, and its unit. A fraction alone is a note value, which may be
// dotted (1/8.) or a triplet (1/8t).
static bool read_duration(Text text, Duration *duration)
{
    double count = 1;
    double divisor = 1;
    const char ending = (char)(memchr(text.at, '/', wend_text_length(text)) ? text.end[-1] : 0);
    const bool is_altered = wend_is_one_of(ending, ".tT") && wend_is_digit(text.end[-2]);
    text.end -= is_altered;
    const bool counted = wend_text_take_number(&text, &count);
    const bool fraction = counted && wend_text_take(&text, "/");
    if (count < 0 || (fraction && (!wend_text_take_number(&text, &divisor) || divisor <= 0))) {
        return false;
    }
    if (is_altered) {
        count *= ending == '.' ? 3 : 2;
        divisor *= ending == '.' ? 2 : 3;
    }
    const Text unit = wend_text_trim(text);
    if (wend_text_is(unit, "bar bars")) {
        *duration = (Duration){IN_BARS, count / divisor};
    } else if (wend_text_is(unit, "beat beats")) {
        *duration = (Duration){IN_TICKS, count * BEAT / divisor};
    } else if (counted && wend_text_is(unit, "s sec second seconds")) {
        *duration = (Duration){IN_MICROS, count * SECOND / divisor};
    } else if (counted && wend_text_is(unit, "ms")) {
        *duration = (Duration){IN_MICROS, count * 1000 / divisor};
    } else {
        *duration = (Duration){IN_TICKS, count * WHOLE_NOTE / divisor};
        return wend_text_empty(unit) && (fraction || count == 0);
    }
    return true;
}

Duration wend_parse_duration(Parser *parser, Text text, const char *what)
{
    static const double longest[] = {
        [IN_TICKS] = LONGEST_DURATION,
        [IN_BARS] = (double)LONGEST_DURATION / WHOLE_NOTE,
        [IN_MICROS] = LONGEST_SECONDS * SECOND,
    };
    Duration duration = {0};
    if (!wend_text_is(text, "none") && !read_duration(text, &duration)) {
        wend_fail(parser, text,
                  "%s is a duration such as 1/8, 3 beats, 2 bars, 5s or 250ms, "
                  "not '%.*s'",
                  what, SHOWN(text));
    } else if (duration.amount > longest[duration.unit]) {
        wend_fail(parser, text, "%s is past the limit of 4096 bars, or a day", what);
    }
    return parser->status ? (Duration){0} : duration;
}

Duration wend_parse_offset(Parser *parser, Text text, const char *what)
{
    const bool negative = wend_text_take(&text, "-") || wend_text_take(&text, "\u2212") ||
                          wend_text_take(&text, "\u2013");
    const Duration duration = wend_parse_duration(parser, text, what);
    return (Duration){duration.unit, negative ? -duration.amount : duration.amount};
}

Duration wend_parse_period(Parser *parser, Text text, const char *what, const WendSong *song)
{
    const Duration period = wend_parse_duration(parser, text, what);
    const Tick ticks = wend_song_ticks(song, period);
    const double exact = period.amount * (double)(period.unit == IN_BARS ? song->bar : 1);
    if (ticks < SHORTEST_PERIOD || ticks > LONGEST_DURATION) {
        wend_fail(parser, text, "%s is from 1/256 to 16384 beats, not '%.*s'", what, SHOWN(text));
    } else if (period.unit != IN_MICROS && fabs(exact - (double)ticks) > 1e-6) {
        wend_fail(parser, text,
                  "'%.*s' would drift against the beat; use a fraction such as 1/12, "
                  "or share a longer slot with ( )",
                  SHOWN(text));
    }
    if (parser->status) {
        return (Duration){IN_TICKS, BEAT};
    }
    return period.unit == IN_BARS ? period : (Duration){IN_TICKS, (double)ticks};
}

Duration wend_parse_sync(Parser *parser, Text text, const WendSong *song)
{
    return wend_text_is(text, "now") ? (Duration){0}
                                     : wend_parse_period(parser, text, "sync", song);
}

static Moment bar_and_beat(Parser *parser, Text text, double bar, double beat, Tick bar_length)
{
    const double beats = (double)bar_length / BEAT;
    if (bar < 1 || bar != floor(bar) || beat < 1 || beat >= beats + 1) {
        wend_fail(parser, text,
                  "there is no %.*s: bars and beats count from 1, and a bar has %s "
                  "beats (quarter notes)",
                  SHOWN(text), wend_decimal(beats, 3).text);
        return (Moment){0};
    }
    return (Moment){false, ((Tick)bar - 1) * bar_length + llround((beat - 1) * BEAT)};
}

Moment wend_parse_time(Parser *parser, Text text, Tick bar)
{
    Text rest = text;
    double number = 0;
    double beat = 0;
    const bool counted = wend_text_take_number(&rest, &number) && number >= 0;
    const double per_second = wend_text_is(rest, "ms") ? 1000 : 1;
    if (counted && number / per_second > LATEST_TIME) {
        wend_fail(parser, text, "'%.*s' is past the limit of ten million", SHOWN(text));
    } else if (counted && wend_text_empty(rest)) {
        return (Moment){false, llround(number * BEAT)};
    } else if (counted && wend_text_is(rest, "s ms")) {
        return (Moment){true, llround(number * SECOND / per_second)};
    } else if (counted && wend_text_take(&rest, ":") && is_number(rest, &beat)) {
        return bar_and_beat(parser, text, number, beat, bar);
    }
    wend_fail(parser, text,
              "expected a time, not '%.*s': 8 (beats from 0), 3:1 (bar and beat) or "
              "2.5s",
              SHOWN(text));
    return (Moment){0};
}

Tempo wend_parse_tempo(Parser *parser, Text text)
{
    Text unit = text;
    double number = 0;
    if (wend_text_take_number(&unit, &number) && wend_text_is(wend_text_trim(unit), "bpm")) {
        text.end = unit.at;
    }
    return (Tempo)lround(wend_parse_number(parser, text, "tempo", MIN_BPM, MAX_BPM) * ONE_BPM);
}

Direction wend_parse_direction(Parser *parser, Text text)
{
    return (Direction)wend_parse_word_of(parser, text, "direction", KEY_DIRECTION);
}

double wend_parse_param_value(Parser *parser, Text text, const char *name, const Param *param)
{
    if (param->info.kind == WEND_PARAM_FLAG) {
        return wend_parse_flag(parser, text, name);
    }
    if (param->info.kind == WEND_PARAM_CHOICE) {
        return wend_parse_reference(parser, text, name, &param->choices);
    }
    const double number = wend_parse_number(parser, text, name, -ANY_NUMBER, ANY_NUMBER);
    return CLAMP(number, param->info.low, param->info.high);
}

int32_t wend_parse_sound(Parser *parser, Text text, const char *what, int32_t (*find)(Nearest *),
                         int32_t low, int32_t high)
{
    if (wend_is_one_of(wend_text_peek(text), "-0123456789")) {
        return wend_parse_integer(parser, text, what, low, high);
    }
    Nearest nearest = wend_nearest(text.at, wend_text_length(text));
    const int32_t number = find(&nearest);
    if (number == NOT_FOUND) {
        wend_fail_unknown(parser, text, what, &nearest, "`wend instruments` lists them");
    }
    return MAX(number, low);
}

int32_t wend_text_take_accidentals(Text *text)
{
    int32_t semitones = 0;
    for (int i = 0; i < 2; i++) {
        if (semitones >= 0 && (wend_text_take(text, "#") || wend_text_take(text, "♯"))) {
            semitones++;
        } else if (semitones <= 0 && (wend_text_take(text, "b") || wend_text_take(text, "♭"))) {
            semitones--;
        }
    }
    return semitones;
}
