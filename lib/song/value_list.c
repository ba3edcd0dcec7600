#include "song/value_list.h"

#include "base/macros.h"

ValueInForce wend_value_list_at(const ValueList *list, Tick slot_length, Tick at)
{
    const double slot = (double)slot_length;
    const Tick length = MAX(llround(list->slots * slot), 1);
    const Tick in_pass = at % length;
    int32_t low = 0;
    int32_t high = list->count;
    while (high - low > 1) {
        const int32_t middle = low + (high - low) / 2;
        *(llround(list->items[middle].start * slot) <= in_pass ? &low : &high) = middle;
    }
    const Tick end = high < list->count ? llround(list->items[high].start * slot) : length;
    return (ValueInForce){list->items[low].value, at - in_pass + end};
}
