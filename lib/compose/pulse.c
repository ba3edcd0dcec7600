#include "compose/pulse.h"

#include "base/macros.h"

#include <string.h>

typedef struct PatternWord {
    const char *marks;
    int32_t length;
} PatternWord;

PulseMeter wend_pulse_meter(int32_t count, int32_t unit, bool compound)
{
    const int32_t ticks = (int32_t)(WHOLE_NOTE / unit);
    if (ticks >= BEAT) {
        return (PulseMeter){count * ticks / (int32_t)BEAT, BEAT, BEAT, 0};
    }
    if (count == 1 || (count == 3 && !compound)) {
        return (PulseMeter){count, ticks, ticks, 0};
    }
    if (count % 3 == 0) {
        return (PulseMeter){count / 3, 3 * ticks, 3 * ticks, ticks};
    }
    return (PulseMeter){count / 2, 2 * ticks, (2 + count % 2) * ticks, ticks};
}

int32_t wend_pulse_bar_length(const PulseMeter *meter)
{
    return (meter->count - 1) * meter->length + meter->last_length;
}

static int32_t split_words(const char *pattern, PatternWord *words)
{
    int32_t count = 0;
    while (*pattern && count < MAX_BAR_PULSES) {
        const size_t length = strcspn(pattern, " ");
        words[count++] = (PatternWord){pattern, (int32_t)length};
        pattern += length + (pattern[length] == ' ');
    }
    return count;
}

// Which of a pattern's words a pulse takes. A shorter bar keeps the first and the last ones. A
// longer bar is two groups, each of which goes as a half of the pattern does.
static int32_t word_for(int32_t pulse, int32_t pulses, int32_t words)
{
    const int32_t halfway = wend_pulse_halfway(pulses);
    if (pulses <= words) {
        return pulse < halfway ? pulse : words - (pulses - pulse);
    }
    if (words <= 2) {
        return pulse > 0 && (pulses - pulse) % 2 == 1 ? words - 1 : 0;
    }
    if (words == 3) {
        return pulses == 4 ? MIN(pulse, 2) : MIN(pulse < halfway ? pulse : pulse - halfway, 2);
    }
    return pulse < halfway ? MIN(pulse, 1) : MAX(2, words - (pulses - pulse));
}

// Writes a word's marks for a pulse of `units`. Two become three by playing the second twice, and
// three become two by losing the middle one.
static int32_t fit_word(PatternWord word, int32_t units, char *marks)
{
    const size_t length = (size_t)word.length;
    memcpy(marks, word.marks, length);
    if (units == 3 && length % 2 == 0 && length % 3 != 0) {
        memcpy(marks + length, word.marks + length / 2, length / 2);
        return word.length * 3 / 2;
    }
    if (units == 2 && length % 3 == 0) {
        memcpy(marks + length / 3, word.marks + length * 2 / 3, length / 3);
        return word.length * 2 / 3;
    }
    return word.length;
}

// How many words go into each pulse. Where all are in threes, as in 6/8, a pulse holds a whole bar
// of 3/4, or half a bar of 4/4.
static int32_t words_per_pulse(int32_t words, const TunePulse *pulses)
{
    return pulses->units != 3 ? 1 : words == 3 ? 3 : words == 4 ? 2 : 1;
}

// Writes the marks of three words, each a third of the pulse, or of two, as long and short.
static int32_t join_words(const PatternWord *words, int32_t count, char *marks)
{
    for (int32_t i = 0; i < count; i++) {
        const PatternWord word = words[i];
        const char held = word.marks[0] == '.' ? '.' : '_';
        marks[2 * i] = word.marks[0];
        marks[2 * i + 1] = (char)(word.length > 1 ? word.marks[word.length / 2] : held);
    }
    return 3 * (count - 1);
}

int32_t wend_pulse_span(const char *pattern, const TunePulse *pulses, int32_t count)
{
    PatternWord words[MAX_BAR_PULSES];
    const int32_t word_count = split_words(pattern, words);
    return MIN(count, word_count / words_per_pulse(word_count, pulses));
}

int32_t wend_pulse_fit(const char *pattern, const TunePulse *pulses, int32_t count,
                       StyleSlot *slots)
{
    PatternWord words[MAX_BAR_PULSES];
    const int32_t word_count = split_words(pattern, words);
    const int32_t group = words_per_pulse(word_count, pulses);
    int32_t total = 0;
    for (int32_t i = 0; i < count && word_count; i++) {
        const TunePulse *pulse = &pulses[i];
        const PatternWord *word = &words[group * word_for(i, count, word_count / group)];
        char marks[MAX_PULSE_SLOTS];
        int32_t parts =
            group > 1 ? join_words(word, group, marks) : fit_word(*word, pulse->units, marks);
        if (pulse->units == 1 || pulse->length % parts != 0) {
            parts = 1;
        }
        const int32_t length = pulse->length / parts;
        for (int32_t part = 0; part < parts; part++) {
            slots[total++] = (StyleSlot){pulse->at + part * length, length, marks[part]};
        }
    }
    return total;
}
