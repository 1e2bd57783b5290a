/* Rank 0's side of a job: it takes the crews' news, and writes every file. */
#ifndef BROOD_BOOKS_H
#define BROOD_BOOKS_H

#include "run/checkpoint.h"
#include "run/runreport.h"
#include "run/trace.h"

typedef struct {
    Ledger ledger;
    RunReport results;
    Trace *trace;
    Fingerprint fingerprint;
    double born, checkpoint_due;
    bool unsaved;   /* the ledger is ahead of the checkpoint */
    bool signalled; /* some rank has been asked to stop */
} Books;

/* Resume from the checkpoint, if there is one, and start the report and the trace. */
Books *books_open(const Job *job);
/* Enter a message of packed News. */
void books_enter(Books *books, const Bytes *message);
/* Finish the files, and return the exit status. */
int books_close(Books *books);

#endif
