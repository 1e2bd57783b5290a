/* A team on an MPI communicator: the whole job, or the ranks of one task. */
#ifndef BROOD_GROUP_H
#define BROOD_GROUP_H

#include "base/team.h"
#include "par/wire.h"

enum { REQUEST_SEND, REQUEST_RECEIVE, REQUEST_MERGE, REQUESTS };

typedef struct {
    Team team; /* first, so that the team's calls lead back here */
    MPI_Comm comm;
    MPI_Request requests[REQUESTS];
    MPI_Op merge_op;
    MPI_Datatype record_type;
    struct Dealer *dealer; /* of the farm that is running */
} Group;

/* The communicator stays the caller's. */
Group *group_new(MPI_Comm comm, int housemates);
void group_free(Group *group);

#endif
