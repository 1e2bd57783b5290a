/* The rows of a new file, matched to an encoding's columns and coded by it. */
#ifndef BROOD_FEED_H
#define BROOD_FEED_H

#include "table/code.h"
#include "table/reader.h"

typedef struct {
    Reader *reader;
    Coder coder;
    bool *numeric; /* for each of the file's columns: whether it gives an input as a number */
    bool noticed;  /* an unseen category */
    Bytes text;
} Feed;

/* Take over a reader that was started with the encoding's names. */
Feed feed_open(const Encoding *encoding, Reader *reader);
/* Code the inputs of the next row. Returns false after the last. */
bool feed_next(Feed *feed, float *x);
void feed_close(Feed *feed);

/*
 * Code every row of a file; only the team's rank 0 reads it. If the file lacks the target, labels
 * and values are NULL. A gap there, or a class that the encoding lacks, gives -1 or NaN.
 */
Dataset feed_load(const Encoding *encoding, const char *path, Team *team);
/* The same for a file that must have the target. Rows with a gap there are left out. */
Dataset feed_load_test(const Encoding *encoding, const char *path, Team *team);

#endif
