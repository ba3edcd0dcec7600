#include "suggest.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_NAME = 32
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// The edits from one to the other, where a swap of neighbours is one edit.
static size_t edit_distance(const char *a, const char *b)
{
    const size_t a_length = strnlen(a, MAX_NAME);
    const size_t b_length = strnlen(b, MAX_NAME);
    size_t cost[MAX_NAME + 1][MAX_NAME + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *name)
{
    const size_t length = strlen(suggestion->typed);
    const size_t distance = edit_distance(suggestion->typed, name);
    const bool shortened = length >= 3 && strncmp(name, suggestion->typed, length) == 0;
    const bool near = shortened || distance <= (length + 1) / 3;
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

static const char *skip_separators(const char *text)
{
    return text + strspn(text, " -_");
}

static bool starts_with(const char *text, const char *filter)
{
    for (filter = skip_separators(filter); *filter; filter = skip_separators(filter + 1)) {
        text = skip_separators(text);
        if (!same_letter(*text++, *filter)) {
            return false;
        }
    }
    return true;
}

static bool holds(const char *text, const char *filter)
{
    for (; *text; text++) {
        if (starts_with(text, filter)) {
            return true;
        }
    }
    return false;
}

bool name_matches(const WendName *name, const char *filter)
{
    return holds(name->name, filter) || holds(name->aliases, filter);
}
