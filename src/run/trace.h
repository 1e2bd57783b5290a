/* The file of -l. With a checkpoint it grows in place, and a resumed job goes on with it. */
#ifndef BROOD_TRACE_H
#define BROOD_TRACE_H

#include "run/results.h"

typedef struct Trace Trace;

/* Go on with the file if the checkpoint's mark fits it, or else start it anew. */
Trace *trace_open(JobResults *results);
/* Write the update's rows, but for steps that the file has already. */
void trace_add(Trace *trace, const Update *update);
/* Put the rows so far on the disk, before a checkpoint counts on them. */
void trace_sync(Trace *trace);
void trace_close(Trace *trace);

#endif
