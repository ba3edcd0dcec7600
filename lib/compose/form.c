#include "compose/form.h"

#include "base/macros.h"

#include <string.h>

// The bytes of a prime at the start of `text`: an apostrophe, or what an editor makes of one.
static size_t prime_length(const char *text, size_t length)
{
    static const char *const primes[] = {"'", "\xE2\x80\x99", "\xE2\x80\xB2", NULL};
    for (const char *const *prime = primes; *prime; prime++) {
        if (strlen(*prime) <= length && memcmp(text, *prime, strlen(*prime)) == 0) {
            return strlen(*prime);
        }
    }
    return 0;
}

size_t wend_form_read(TuneForm *form, const char *text, size_t length)
{
    uint8_t numbers['z' - 'a' + 1] = {0}; // from 1
    uint8_t letters = 0;
    size_t at = 0;
    form->count = 0;
    while (at < length) {
        const int lower = text[at] | 0x20;
        const size_t prime = prime_length(text + at, length - at);
        if (prime && form->count) {
            form->phrases[form->count - 1].primes++;
            at += prime;
        } else if (lower >= 'a' && lower <= 'z' && form->count < MAX_FORM_PHRASES) {
            uint8_t *number = &numbers[lower - 'a'];
            *number = *number ? *number : ++letters;
            form->phrases[form->count++] = (FormPhrase){.letter = (uint8_t)(*number - 1)};
            at++;
        } else if (text[at] == ' ' || text[at] == ',') {
            at++;
        } else {
            break;
        }
    }
    return at;
}

void wend_form_resize(TuneForm *form, int32_t count)
{
    for (int32_t i = 0; i < count && count < form->count; i++) {
        form->phrases[i] = form->phrases[i * form->count / count];
    }
    for (int32_t i = form->count; i < count; i++) {
        form->phrases[i] = form->phrases[i - form->count];
        form->phrases[i].primes += i % 2 == 0;
    }
    form->count = count;
}

int32_t wend_form_first(const TuneForm *form, int32_t phrase)
{
    int32_t first = 0;
    while (form->phrases[first].letter != form->phrases[phrase].letter) {
        first++;
    }
    return first;
}

bool wend_form_in_second_part(const TuneForm *form, int32_t phrase)
{
    uint8_t early = 0;
    uint8_t last = 0;
    for (int32_t i = 0; i < form->count; i++) {
        last = MAX(last, form->phrases[i].letter);
        early = i < form->count / 2 ? last : early;
    }
    const uint8_t letter = form->phrases[phrase].letter;
    return last > early ? letter > early : letter % 2 == 1;
}
