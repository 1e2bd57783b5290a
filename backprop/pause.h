/* Asks the run's watch, however long a step is, whether to pause or to abandon that step. */
#ifndef BROOD_PAUSE_H
#define BROOD_PAUSE_H

#include "net/pass.h"
#include "run/trainer.h"

typedef struct {
    Watch *watch; /* or NULL, never to pause */
    Team *ranks;
    bool replicated; /* the ranks take the same steps, split the scoring, and must pause together */
    int64_t work;    /* since the watch was last asked */
    bool wanted;     /* pause once the step is over */
    bool leaving;    /* the run ends here, so abandon the step */
    bool out_of_time;
} Pause;

/* Start to train under this watch. */
void pause_reset(Pause *pause, Watch *watch);
/* Ask the watch now. Replicated ranks make this call, and the next, together. */
void pause_ask(Pause *pause);
/* Count work, in weights times patterns, ask if it is time to, and return Pause.leaving. */
bool pause_abandons(Pause *pause, int64_t work);
/* Have the pass make that call as it goes. */
void pause_within(Pause *pause, Pass *pass);

/* Each of the replicated ranks has filled in its part of a record of zeros: give all the whole. */
void pause_pool(Pause *pause, void *record, size_t size);

#endif
