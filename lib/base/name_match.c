#include "base/name_match.h"

#include "base/macros.h"
#include "base/name_index.h"

#include <wend/diagnostics.h>

#include <string.h>

Folded wend_name_fold(const char *name, size_t length)
{
    Folded folded = {{0}};
    size_t count = 0;
    for (size_t i = 0; i < length && count < MAX_FOLDED; i++) {
        char letter = name[i];
        const bool sharp = length - i >= 3 && memcmp(name + i, "♯", 3) == 0;
        const bool flat = length - i >= 3 && memcmp(name + i, "♭", 3) == 0;
        if (sharp || flat) {
            letter = sharp ? '#' : 'b';
            i += 2;
        } else if (letter >= 'A' && letter <= 'Z') {
            letter += 'a' - 'A';
        }
        if (!strchr(" \t\r\n-_'()+.", letter)) {
            folded.text[count++] = letter;
        }
    }
    return folded;
}

// Edits to turn one into the other. Swapping two neighbours, the commonest slip, counts as one.
static size_t edit_distance(const char *a, const char *b)
{
    const size_t a_length = strlen(a);
    const size_t b_length = strlen(b);
    unsigned char cost[MAX_FOLDED + 1][MAX_FOLDED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i && j) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = MIN(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a_length][b_length];
}

// Distances are doubled, which leaves room to rank a name that contains the wanted one, or is
// contained in it, between one slip and two.
enum {
    PART_DISTANCE = 3,
};

Nearest wend_nearest(const char *wanted, size_t length)
{
    Nearest nearest = {.wanted = wend_name_fold(wanted, length)};
    nearest.distance = 2 * (strlen(nearest.wanted.text) / 2) + 1;
    return nearest;
}

static bool is_part(const char *part, const char *whole)
{
    return strlen(part) >= 3 && 2 * strlen(part) >= strlen(whole) && strstr(whole, part);
}

void wend_nearest_offer(Nearest *nearest, const char *name, size_t length)
{
    const Folded folded = wend_name_fold(name, length);
    size_t distance = 2 * edit_distance(nearest->wanted.text, folded.text);
    if (is_part(nearest->wanted.text, folded.text) || is_part(folded.text, nearest->wanted.text)) {
        distance = MIN(distance, PART_DISTANCE);
    }
    if (distance < nearest->distance || (distance == PART_DISTANCE && !nearest->name)) {
        nearest->distance = distance;
        nearest->name = name;
        nearest->length = (int)length;
    }
}

// Commands and flags are often cut short, so a name that starts with what was typed comes first.
const char *wend_suggest_name(const char *typed, const char *const *names, size_t count)
{
    const size_t length = strlen(typed);
    Nearest nearest = wend_nearest(typed, length);
    const char *completed = NULL;
    for (size_t i = 0; i < count; i++) {
        wend_nearest_offer(&nearest, names[i], strlen(names[i]));
        if (length >= 3 && strncmp(names[i], typed, length) == 0 &&
            (!completed || strlen(names[i]) < strlen(completed))) {
            completed = names[i];
        }
    }
    return completed ? completed : nearest.name;
}

// Goes through the names in a list that commas separate.
static bool list_has(const char *list, Nearest *name, bool suggest)
{
    while (*list) {
        const size_t length = strcspn(list, ",");
        if (suggest) {
            wend_nearest_offer(name, list, length);
        } else if (strcmp(wend_name_fold(list, length).text, name->wanted.text) == 0) {
            return true;
        }
        list += length;
        list += strspn(list, ", ");
    }
    return false;
}

int32_t wend_name_lookup(const WendName *entries, size_t count, Nearest *name)
{
    // Distances are slow to measure, so they wait until the name is known to be wrong.
    for (int suggest = 0; suggest < 2; suggest++) {
        for (size_t i = 0; i < count; i++) {
            if (list_has(entries[i].name, name, suggest) ||
                list_has(entries[i].aliases, name, suggest)) {
                return (int32_t)i;
            }
        }
    }
    return NOT_FOUND;
}
