/* What the two formats of trees in a model file share. */
#ifndef BROOD_TREES_FILE_H
#define BROOD_TREES_FILE_H

#include "trees/trees.h"

/* Read the body of a model of format 1 into trees that are empty. */
void trees_read_format1(Archive *archive, Trees *trees);

void archive_pooling(Archive *archive, Trees *trees);
void archive_gains(Archive *archive, Trees *trees);

#endif
