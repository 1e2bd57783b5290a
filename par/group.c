#include "par/group.h"

#include "base/fail.h"
#include "base/memory.h"
#include "par/farm.h"

#include <limits.h>
#include <string.h>

/* MPI gives an operation no context. A process has one merge under way at most. */
static struct {
    Merge *merge;
    size_t size;
    void *lower;
} merging;

static void broadcast(Team *team, Bytes *bytes)
{
    wire_broadcast(((Group *)team)->comm, bytes);
}

static void gather(Team *team, Bytes *bytes)
{
    MPI_Comm comm = ((Group *)team)->comm;
    if (team->rank > 0)
        wire_send(comm, 0, TAG_GATHER, bytes);
    else
        for (int from = 1; from < team->size; from++)
            wire_receive(comm, from, TAG_GATHER, bytes);
}

static int checked_count(size_t size)
{
    if (size > INT_MAX)
        fail("a message of %zu bytes is past MPI's limit of %d", size, INT_MAX);
    return (int)size;
}

static void shift_start(Team *team, const void *sent, void *received, size_t size)
{
    Group *group = (Group *)team;
    int next = (team->rank + 1) % team->size, previous = (team->rank + team->size - 1) % team->size;
    MPI_Irecv(received, checked_count(size), MPI_BYTE, previous, TAG_SHIFT, group->comm,
              &group->requests[REQUEST_RECEIVE]);
    MPI_Isend(sent, checked_count(size), MPI_BYTE, next, TAG_SHIFT, group->comm,
              &group->requests[REQUEST_SEND]);
}

/* MPI wants the result in the higher rank's record, and the lower one's left as it is. */
/* NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the types */
static void merge_pair(void *lower, void *higher, int *count, MPI_Datatype *type)
{
    (void)count, (void)type;
    memcpy(merging.lower, lower, merging.size);
    merging.merge(merging.lower, higher, merging.size);
    memcpy(higher, merging.lower, merging.size);
}

/* The record is one element of its own type, so that MPI cannot cut it up. */
static void merge_start(Team *team, void *record, size_t size, Merge *merge)
{
    Group *group = (Group *)team;
    merging.merge = merge;
    merging.size = size;
    merging.lower = allocate(size, 1);
    MPI_Type_contiguous(checked_count(size), MPI_BYTE, &group->record_type);
    MPI_Type_commit(&group->record_type);
    MPI_Iallreduce(MPI_IN_PLACE, record, 1, group->record_type, group->merge_op, group->comm,
                   &group->requests[REQUEST_MERGE]);
}

static void make_headway(Team *team)
{
    int done;
    MPI_Testall(REQUESTS, ((Group *)team)->requests, &done, MPI_STATUSES_IGNORE);
}

static void finish(Team *team)
{
    Group *group = (Group *)team;
    wire_wait(group->requests, REQUESTS);
    if (group->record_type != MPI_DATATYPE_NULL) {
        MPI_Type_free(&group->record_type);
        free(merging.lower);
    }
}

Group *group_new(MPI_Comm comm, int housemates)
{
    Group *group = NEW(Group, 1);
    group->team = (Team){.housemates = housemates,
                         .broadcast = broadcast,
                         .gather = gather,
                         .shift_start = shift_start,
                         .merge_start = merge_start,
                         .poll = make_headway,
                         .finish = finish,
                         .farm = farm_run,
                         .post = farm_post,
                         .halted = farm_halted};
    MPI_Comm_rank(comm, &group->team.rank);
    MPI_Comm_size(comm, &group->team.size);
    group->comm = comm;
    for (int i = 0; i < REQUESTS; i++)
        group->requests[i] = MPI_REQUEST_NULL;
    MPI_Op_create(merge_pair, false, &group->merge_op);
    group->record_type = MPI_DATATYPE_NULL;
    return group;
}

void group_free(Group *group)
{
    MPI_Op_free(&group->merge_op);
    free(group);
}
