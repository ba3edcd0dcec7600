// The order of a tune's phrases, such as A A B A'.
#ifndef WEND_COMPOSE_FORM_H
#define WEND_COMPOSE_FORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_FORM_PHRASES = 32,
};

typedef struct FormPhrase {
    uint8_t letter; // numbered from 0, in the order in which they first appear
    uint8_t primes;
} FormPhrase;

typedef struct TuneForm {
    int32_t count;
    FormPhrase phrases[MAX_FORM_PHRASES];
} TuneForm;

// Reads letters of either case, each with any primes, with or without spaces or commas between.
// Returns how much it read. That is less than `length` at any other character, and at the letter
// after MAX_FORM_PHRASES.
size_t wend_form_read(TuneForm *form, const char *text, size_t length);

// Thins a form out, or lengthens it with variations, to `count` phrases.
void wend_form_resize(TuneForm *form, int32_t count);

// The first phrase that has the same letter as this one.
int32_t wend_form_first(const TuneForm *form, int32_t phrase);

// Whether a phrase belongs to the tune's second part, which lies higher and has a busier band. Its
// letters are those that are new in the form's second half, or else every other one.
bool wend_form_in_second_part(const TuneForm *form, int32_t phrase);

// Phrases pair off as question and answer, and the last is always an answer.
static inline bool wend_form_answers(const TuneForm *form, int32_t phrase)
{
    return phrase % 2 == 1 || phrase == form->count - 1;
}

#endif
