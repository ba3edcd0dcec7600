// Numbers to text and back, with a point whatever the host's locale: printf and strtod follow it.
#ifndef WEND_BASE_DECIMAL_H
#define WEND_BASE_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>

enum {
    PARAM_DECIMALS = 6, // of a value that is set without text, and so must be written exactly
};

typedef struct Decimal {
    char text[32];
} Decimal;

// `value` rounded to at most `places` decimals (up to 9), with no trailing zeros.
// It can be used in place: printf("%s", wend_decimal(x, 2).text).
Decimal wend_decimal(double value, int places);

// Reads a number such as 3, -0.25 or .5 from the start of `length` bytes. The minus may be U+2212.
// Returns the number of bytes that it took. If no number is there, that is 0 and `*value` stays.
size_t wend_decimal_read(const char *text, size_t length, double *value);

#endif
