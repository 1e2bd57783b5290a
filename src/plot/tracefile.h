/* The runs of a trace, thinned as they are read to what logarithmic axes can show. */
#ifndef BROOD_TRACEFILE_H
#define BROOD_TRACEFILE_H

#include "plot/svg.h"

enum { RUN_LIMIT = 100 };

/* The columns that are read, by their meaning. */
enum { TRACE_SEED, TRACE_STEP, TRACE_WRONG, TRACE_X, TRACE_Y, TRACE_FIELDS };

typedef struct {
    char *seed;
    Point *points; /* the first, the last, and the lowest and highest of each bin of x */
    int count, capacity;
    Point low, high, last; /* of the bin that is being read */
    double bin_end, step;
    bool solved; /* its last row has no wrong pattern */
} Curve;

typedef struct {
    const char *name;                  /* of the file */
    const char *columns[TRACE_FIELDS]; /* their names */
    int places[TRACE_FIELDS], width;   /* among the file's columns, once they are named */
    char **cells;
    long line;
    Curve curves[RUN_LIMIT];
    int count;
    bool more;    /* it has runs beyond RUN_LIMIT */
    long skipped; /* rows with a value that is not finite */
} TraceFile;

/* Start a trace of one column against another. If y is NULL: the fitness, or else the error. */
TraceFile *trace_file_new(const char *name, const char *x, const char *y);
/* Take the next line, with its line end if it has one. The line is overwritten. */
void trace_file_read(TraceFile *trace, char *line);
/* After the last line. */
void trace_file_finish(TraceFile *trace);
void trace_file_free(TraceFile *trace);

/* Draw the runs of finished traces. */
void curves_draw(Svg *svg, TraceFile *const *traces, int count);

#endif
