#include "theory/name_lookup.h"

#include <string.h>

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
