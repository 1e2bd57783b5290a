/* The rows of a new file, matched to an encoding's columns and coded by it. */
#ifndef BROOD_ENCODE_STREAM_H
#define BROOD_ENCODE_STREAM_H

#include "csv/reader.h"
#include "encode/code.h"

/* A needed column, and how its cells have compared with those of training. */
typedef struct {
    int column, place;
    bool plain;               /* a field that scans as a number is its value */
    double low, high;         /* numbers outside these are far from any in training */
    int64_t missing, strange; /* cells that were missing, and that were far or unseen */
} Monitor;

typedef struct {
    Reader *reader;
    Coder coder;
    int64_t rows;      /* so far */
    Monitor *monitors; /* for each needed column */
    bool noticed;      /* an unseen category */
    int label_place;   /* where an answered row had a word such as "Mean", or -1 */
    Bytes text;
} RowStream;

/* Take over a reader that was started with the encoding's names. */
RowStream stream_open(const Encoding *encoding, Reader *reader);
/* Code the file's next row as this row of data from code_blank. Returns false after the last. */
bool stream_next(RowStream *stream, Dataset *data, int row);
/* Say which columns were unlike those of training, and release the stream. */
void stream_close(RowStream *stream);

/*
 * Code every row of a file; only the team's rank 0 reads it. If the file lacks the target, labels
 * and values are NULL. A missing target, or a class that the encoding lacks, gives -1 or NaN.
 */
Dataset stream_load(const Encoding *encoding, const char *path, Team *team);
/* The same for a file that must have the target. Rows where it is missing are left out. */
Dataset stream_load_test(const Encoding *encoding, const char *path, Team *team);

#endif
