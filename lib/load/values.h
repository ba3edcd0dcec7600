// The small values of songs and commands. `what` names the value in a message.
// After a failure each returns something in its range.
#ifndef WEND_LOAD_VALUES_H
#define WEND_LOAD_VALUES_H

#include "load/keys.h"
#include "load/parser.h"

#define ANY_NUMBER 1e15

double wend_parse_number(Parser *parser, Text text, const char *what, double low, double high);
int32_t wend_parse_integer(Parser *parser, Text text, const char *what, int32_t low, int32_t high);

// A gain from 0 to 1, which may be written in decibels: -6dB.
double wend_parse_volume(Parser *parser, Text text, const char *what);

// A number in the range that the table gives a key. It is whole unless the key takes AS_NUMBER.
double wend_parse_in_range(Parser *parser, Text text, const char *what, SongKey key);

bool wend_text_is_flag(Text text);
bool wend_parse_flag(Parser *parser, Text text, const char *what);

// The place of `text`, in any letter case, among `count` words.
int32_t wend_parse_keyword(Parser *parser, Text text, const char *what, const char *const *words,
                           size_t count);

// The same, among the words that the table gives a key.
int32_t wend_parse_word_of(Parser *parser, Text text, const char *what, SongKey key);

// The number of a name in `index`, or NOT_FOUND.
int32_t wend_parse_reference(Parser *parser, Text text, const char *what, const NameIndex *index);

// The place of a cue among the song's tracks, or NOT_FOUND.
int32_t wend_parse_cue(Parser *parser, Text text, const WendSong *song);

// Checks and copies the name of a new track, clip, path or the like.
const char *wend_parse_new_name(Parser *parser, Text text, const char *what);

// The same, for a name that conditions must tell from a number, an operator or a keyword.
const char *wend_parse_new_word(Parser *parser, Text text, const char *what);

// A duration, which `none` or 0 makes empty.
Duration wend_parse_duration(Parser *parser, Text text, const char *what);

// The same, but a minus may come first.
Duration wend_parse_offset(Parser *parser, Text text, const char *what);

// A duration at which something repeats: not empty, and with seconds turned into beats.
Duration wend_parse_period(Parser *parser, Text text, const char *what, const WendSong *song);

// A period, or empty for `now`.
Duration wend_parse_sync(Parser *parser, Text text, const WendSong *song);

// 8 (beats), 3:1 (bar and beat) or 2.5s.
Moment wend_parse_time(Parser *parser, Text text, Tick bar);

Tempo wend_parse_tempo(Parser *parser, Text text);
Direction wend_parse_direction(Parser *parser, Text text);

// The value that `text` gives a param. A number is clamped to its range.
double wend_parse_param_value(Parser *parser, Text text, const char *name, const Param *param);

// An instrument or drum: a number from `low` to `high`, or a name that `find` knows.
int32_t wend_parse_sound(Parser *parser, Text text, const char *what, int32_t (*find)(Nearest *),
                         int32_t low, int32_t high);

// Takes up to two sharps or flats, and returns the semitones that they add.
int32_t wend_text_take_accidentals(Text *text);

#endif
