// How people's tunes go on from any point: a small neural network, in whole numbers. Its inputs are
// facts about a note and the line that leads to it (context.h), and its outputs are costs.
#ifndef WEND_COMPOSE_IDIOM_H
#define WEND_COMPOSE_IDIOM_H

#include <stdint.h>

enum {
    IDIOM_WIDTH = 64,     // of each of its three layers
    IDIOM_COST = 102,     // in the last layer, what stands for a cost of 1
    MAX_IDIOM_FACTS = 40, // of a note, or of a line
};

// A fact has one of a few values, and each value of each fact has a row of weights.
typedef struct IdiomFacts {
    int32_t count;
    int32_t next_row; // the first of the next fact's
    int16_t rows[MAX_IDIOM_FACTS];
} IdiomFacts;

// The first layer: the sum of the facts' rows. Lines to one note share that note's part of it.
typedef struct IdiomSums {
    int16_t units[IDIOM_WIDTH];
} IdiomSums;

// How many rows the weights have, which must be as many as the facts need.
int32_t wend_idiom_rows(void);

void wend_idiom_add(IdiomSums *sums, const IdiomFacts *facts);

// Turns the first layer into the last, whose units are costs.
void wend_idiom_costs(IdiomSums *sums);

#endif
