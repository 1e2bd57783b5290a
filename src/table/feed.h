/* The rows of a new file, matched to an encoding's columns and coded by it. */
#ifndef BROOD_FEED_H
#define BROOD_FEED_H

#include "table/encoding.h"

/*
 * Code every row of a file; only the team's rank 0 reads it. If the file lacks the target, labels
 * and values are NULL. A gap there, or a class that the encoding lacks, gives -1 or NaN.
 */
Dataset feed_load(const Encoding *encoding, const char *path, Team *team);

#endif
