/* What islands, runs and the exam need from a set of processes. Every member makes each call. */
#ifndef BROOD_TEAM_H
#define BROOD_TEAM_H

#include "base/bytes.h"

typedef struct Team Team;

/* Fold a higher rank's record into a lower one's. It must be associative; it need not commute. */
typedef void Merge(void *lower, const void *higher, size_t size);

/*
 * Tasks of uneven length, handed to groups of ranks as they fall idle. Rank 0 hands them out, and
 * works too. A group is ranks_per_task neighbouring ranks; the last one has what is left.
 */
typedef struct {
    void *context;
    int ranks_per_task;
    /* On rank 0: fill in the next task, or return false. */
    bool (*next)(void *context, Bytes *task);
    /* On each rank of a group: do the task, and leave a result on its first rank. */
    void (*work)(void *context, Team *ranks, Bytes *task, Bytes *result);
    /* On rank 0: take a result, or what was posted before it. */
    void (*collect)(void *context, Bytes *result);
    /*
     * On rank 0: whether to hand out no more, and ask the groups to cut their tasks short. With
     * this call, work must ask Team.halted often, and that is when rank 0 serves the others.
     * Without it, groups are single ranks, and work may run on a second thread, beside next and
     * collect.
     */
    bool (*halts)(void *context);
} Farm;

struct Team {
    int rank, size;
    int housemates; /* members that share this machine's memory, this one among them */
    /* Give everyone rank 0's bytes. */
    void (*broadcast)(Team *team, Bytes *bytes);
    /* Append everyone else's bytes to rank 0's, in order of rank. */
    void (*gather)(Team *team, Bytes *bytes);
    /* Start sending to the next rank round the ring, and receiving from the one before. */
    void (*shift_start)(Team *team, const void *sent, void *received, size_t size);
    /* Start replacing everyone's record by the merge of them all. */
    void (*merge_start)(Team *team, void *record, size_t size, Merge *merge);
    /* Let what was started make headway. This call is each member's own. */
    void (*poll)(Team *team);
    /* Wait for the shift and the merge, at most one of each, that were started. */
    void (*finish)(Team *team);
    void (*farm)(Team *team, const Farm *farm);
    /* For a group's first rank, at work for a farm that halts: send part of the result ahead. */
    void (*post)(Team *team, const Farm *farm, Bytes *part);
    /* For the same: whether the farm has halted. */
    bool (*halted)(Team *team, const Farm *farm);
};

/* Give everyone rank 0's value. */
void team_share(Team *team, void *value, size_t size);
/* The team of one process. */
Team *team_solo(void);

#endif
