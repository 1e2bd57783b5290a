/* Target statistics: what a category says of the target, in a few numbers for any count. */
#ifndef BROOD_ENCODE_STATISTICS_H
#define BROOD_ENCODE_STATISTICS_H

#include "encode/encoding.h"

/* How many statistics a category gets. */
int statistics_width(const Encoding *encoding);

/*
 * Learn the statistics of every column that has a width, and the scales of their inputs. In train,
 * whose rows these are, each row gets statistics to which neither it nor its group has added.
 * Flags of missing values that say nothing of the target are scaled down.
 */
void statistics_fit(Encoding *encoding, const Table *table, const int32_t *rows, Dataset *train);

#endif
