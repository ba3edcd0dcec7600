#include "base/decimal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

Decimal wend_decimal(double value, int places)
{
    long long scale = 1;
    for (int i = 0; i < places; i++) {
        scale *= 10;
    }
    const double size = fmin(fabs(value), 1e18);
    long long fraction = llround((size - floor(size)) * (double)scale);
    const long long whole = (long long)size + fraction / scale;
    fraction %= scale;

    Decimal decimal;
    const char *sign = value < 0 && (whole || fraction) ? "-" : "";
    const int length = snprintf(decimal.text, sizeof decimal.text, "%s%lld", sign, whole);
    char *end = decimal.text + length;
    if (fraction) {
        *end++ = '.';
    }
    while (fraction) {
        scale /= 10;
        *end++ = (char)('0' + fraction / scale);
        fraction %= scale;
    }
    *end = '\0';
    return decimal;
}

static size_t sign_length(const char *text, size_t length)
{
    // A true minus, or the en dash that editors make of one.
    if (length >= 3 && (memcmp(text, "\u2212", 3) == 0 || memcmp(text, "\u2013", 3) == 0)) {
        return 3;
    }
    return length >= 1 && (text[0] == '-' || text[0] == '+');
}

static bool digit_at(const char *text, size_t length, size_t at)
{
    return at < length && text[at] >= '0' && text[at] <= '9';
}

// Programs print small numbers as 1e-05. Returns the length of that ending, if it is there.
static size_t read_exponent(const char *text, size_t length, double *digits, double *divisor)
{
    const size_t start = length > 1 && (text[1] == '-' || text[1] == '+') ? 2 : 1;
    if (!digit_at(text, length, start) || (text[0] != 'e' && text[0] != 'E')) {
        return 0;
    }
    size_t at = start;
    int power = 0;
    for (; digit_at(text, length, at); at++) {
        power = power < 30 ? power * 10 + (text[at] - '0') : power;
    }
    double *scaled = text[1] == '-' ? divisor : digits;
    for (int i = 0; i < power; i++) {
        *scaled = fmin(*scaled * 10, 1e100);
    }
    return at;
}

size_t wend_decimal_read(const char *text, size_t length, double *value)
{
    const size_t start = sign_length(text, length);
    size_t at = start;
    double digits = 0;
    double divisor = 1;
    for (; digit_at(text, length, at); at++) {
        digits = fmin(digits * 10 + (text[at] - '0'), 1e30);
    }
    // A point needs a digit after it, so that 2..4 reads as 2.
    if (digit_at(text, length, at + 1) && text[at] == '.') {
        for (at++; digit_at(text, length, at); at++) {
            if (divisor < 1e15) {
                digits = digits * 10 + (text[at] - '0');
                divisor *= 10;
            }
        }
    }
    if (at == start) {
        return 0;
    }
    at += read_exponent(text + at, length - at, &digits, &divisor);
    *value = (start && text[0] != '+' ? -digits : digits) / divisor;
    return at;
}
