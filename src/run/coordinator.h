/* Rank 0's side of a job: it takes the workers' updates, and writes every file. */
#ifndef BROOD_RUN_COORDINATOR_H
#define BROOD_RUN_COORDINATOR_H

#include "run/checkpoint.h"
#include "run/runreport.h"
#include "run/trace.h"

typedef struct {
    JobResults results;
    RunReport report;
    Trace *trace;
    Checkpoint *checkpoint;
    double born, checkpoint_due;
    bool unsaved;   /* the results are ahead of the checkpoint */
    bool signalled; /* some rank has been asked to stop */
} Coordinator;

/* Resume from the checkpoint, if there is one, and start the report and the trace. */
Coordinator *coordinator_open(const Job *job, Checkpoint *checkpoint);
/* Take a message of packed Updates. */
void coordinator_take(Coordinator *coordinator, const Bytes *message);
/* Finish the files, and return the exit status. */
int coordinator_close(Coordinator *coordinator);

#endif
