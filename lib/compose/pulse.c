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
// longer bar is two groups, each of which starts as a half of the pattern does.
static int32_t word_for(int32_t pulse, int32_t pulses, int32_t words)
{
    if (pulses <= words) {
        return pulse < wend_pulse_halfway(pulses) ? pulse : words - (pulses - pulse);
    }
    if (words == 3 && pulses == 4) {
        return MIN(pulse, 2);
    }
    const int32_t halfway = wend_pulse_halfway(pulses);
    if (words < 4) {
        return (pulse < halfway ? pulse : pulse - halfway) % words;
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

int32_t wend_pulse_fit(const char *pattern, const TunePulse *pulses, int32_t count,
                       StyleSlot *slots)
{
    PatternWord words[MAX_BAR_PULSES];
    const int32_t word_count = split_words(pattern, words);
    int32_t total = 0;
    for (int32_t i = 0; i < count && word_count; i++) {
        const TunePulse *pulse = &pulses[i];
        char marks[MAX_PULSE_SLOTS];
        int32_t parts = fit_word(words[word_for(i, count, word_count)], pulse->units, marks);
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
