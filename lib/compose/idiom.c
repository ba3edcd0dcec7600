#include "compose/idiom.h"

#include "base/macros.h"

// In fixed point. Units are coarse, so that a sum of units times weights fits in 16 bits.
enum {
    WEIGHT_BITS = 6,
    UNIT_BITS = 4,
    UNIT_ONE = 1 << UNIT_BITS,
};

#include "compose/idiom.def"

// A loop over a layer has a fixed length and narrow types, so that compilers vectorize it.
// Unrolled, it then keeps the whole layer in registers.
#define UNROLLED _Pragma("GCC unroll 8")

int32_t wend_idiom_rows(void)
{
    return COUNT_OF(fact_weights);
}

void wend_idiom_add(IdiomSums *sums, const IdiomFacts *facts)
{
    IdiomSums total = *sums;
    for (int32_t i = 0; i < facts->count; i++) {
        const int8_t *row = fact_weights[facts->rows[i]];
        UNROLLED
        for (int32_t unit = 0; unit < IDIOM_WIDTH; unit++) {
            total.units[unit] = (int16_t)(total.units[unit] + row[unit]);
        }
    }
    *sums = total;
}

// Adds the weights of each unit that is above 0, in proportion. Most are not, and cost nothing. A
// sum is `shift` bits finer than a unit.
static void next_layer(IdiomSums *sums, int32_t shift,
                       const int16_t weights[IDIOM_WIDTH + 1][IDIOM_WIDTH])
{
    const int16_t half = (int16_t)(1 << shift >> 1);
    uint8_t active[IDIOM_WIDTH];
    int32_t count = 0;
    IdiomSums next;
    UNROLLED
    for (int32_t unit = 0; unit < IDIOM_WIDTH; unit++) {
        active[count] = (uint8_t)unit;
        count += sums->units[unit] >= half;
    }
    UNROLLED
    for (int32_t unit = 0; unit < IDIOM_WIDTH; unit++) {
        next.units[unit] = (int16_t)(UNIT_ONE * weights[IDIOM_WIDTH][unit]); // its bias
    }
    for (int32_t i = 0; i < count; i++) {
        const int16_t *row = weights[active[i]];
        const int16_t level = (int16_t)((sums->units[active[i]] + half) >> shift);
        UNROLLED
        for (int32_t unit = 0; unit < IDIOM_WIDTH; unit++) {
            next.units[unit] = (int16_t)(next.units[unit] + level * row[unit]);
        }
    }
    *sums = next;
}

void wend_idiom_costs(IdiomSums *sums)
{
    next_layer(sums, WEIGHT_BITS - UNIT_BITS, hidden_weights);
    next_layer(sums, WEIGHT_BITS, output_weights);
}
