/* Warnings about a table that would make a score misleading, each with the option that mends it. */
#ifndef BROOD_ADVICE_H
#define BROOD_ADVICE_H

#include "table/describe.h"

/* Add them to the sample's comments, given a reason for each column. */
void advise(Sample *sample, const Reason *reasons);

#endif
