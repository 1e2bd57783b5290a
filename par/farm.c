/*
 * Rank 0 deals a task to the first rank of each group, and another for each result. An empty
 * message ends a group's work, and one more, sent early to halt it, ends the farm.
 */
#include "par/farm.h"

#include "base/clock.h"
#include "base/fail.h"
#include "par/group.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

/* The last byte of every message that is not empty. */
enum { MARK_PART, MARK_WHOLE };
enum { STACK_BYTES = 16 << 20 }; /* some systems give a thread far less than main has */

typedef struct Dealer {
    Group *group;
    const Farm *farm;
    Bytes task, result;
    MPI_Request halt; /* a group's first rank awaits it */
    /* The rest is rank 0's. */
    int busy_groups; /* other than its own */
    bool halted;
    atomic_bool working;
} Dealer;

static void mark(Bytes *message, char kind)
{
    bytes_append(message, &kind, 1);
}

static char unmark(Bytes *message)
{
    char kind = message->data[message->size - 1];
    bytes_resize(message, message->size - 1);
    return kind;
}

/* Leave a marked task, or nothing. */
static void draw(Dealer *dealer, Bytes *task)
{
    bytes_resize(task, 0);
    if (!dealer->halted && dealer->farm->next(dealer->farm->context, task))
        mark(task, MARK_WHOLE);
    else
        bytes_resize(task, 0);
}

static void deal(Dealer *dealer, int leader)
{
    Bytes task = {0};
    draw(dealer, &task);
    dealer->busy_groups += task.size > 0;
    wire_send(dealer->group->comm, leader, TAG_TASK, &task);
    bytes_free(&task);
}

static void halt(Dealer *dealer)
{
    int step = dealer->farm->ranks_per_task;
    for (int leader = step; !dealer->halted && leader < dealer->group->team.size; leader += step)
        wire_send(dealer->group->comm, leader, TAG_HALT, &(Bytes){0});
    dealer->halted = true;
}

static void halt_if_asked(Dealer *dealer)
{
    if (dealer->farm->halts && dealer->farm->halts(dealer->farm->context))
        halt(dealer);
}

static void serve(void *context)
{
    Dealer *dealer = context;
    MPI_Comm comm = dealer->group->comm;
    halt_if_asked(dealer);
    for (int from = MPI_ANY_SOURCE; wire_arrived(comm, &from, TAG_RESULT); from = MPI_ANY_SOURCE) {
        Bytes result = {0};
        wire_take(comm, from, TAG_RESULT, &result);
        bool whole = unmark(&result) == MARK_WHOLE;
        dealer->farm->collect(dealer->farm->context, &result);
        halt_if_asked(dealer);
        if (whole) {
            dealer->busy_groups--;
            deal(dealer, from);
        }
        bytes_free(&result);
    }
}

static void *work_apart(void *context)
{
    Dealer *dealer = context;
    dealer->farm->work(dealer->farm->context, team_solo(), &dealer->task, &dealer->result);
    dealer->working = false;
    return NULL;
}

/* This work never looks up, so it gets a thread, while the one that calls MPI mostly sleeps. */
static void serve_beside_work(Dealer *dealer)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    dealer->working = true;
    errno = pthread_create(&thread, &attributes, work_apart, dealer);
    if (errno != 0)
        fail_errno("cannot start a thread");
    for (double since = clock_seconds(); dealer->working; wire_doze(since))
        wire_attend();
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static void work(Dealer *dealer, Team *ranks)
{
    Bytes *task = &dealer->task, *result = &dealer->result;
    unmark(task);
    bytes_resize(result, 0);
    if (!dealer->farm->halts && dealer->busy_groups > 0)
        serve_beside_work(dealer);
    else
        dealer->farm->work(dealer->farm->context, ranks, task, result);
}

static void lead(Dealer *dealer, Team *ranks)
{
    Bytes *task = &dealer->task, *result = &dealer->result;
    const Farm *farm = dealer->farm;
    draw(dealer, task);
    for (int leader = farm->ranks_per_task; leader < dealer->group->team.size;
         leader += farm->ranks_per_task)
        deal(dealer, leader);
    wire_chore_set(serve, dealer);
    for (ranks->broadcast(ranks, task); task->size > 0; ranks->broadcast(ranks, task)) {
        work(dealer, ranks);
        farm->collect(farm->context, result);
        wire_attend();
        draw(dealer, task);
    }
    for (double since = clock_seconds(); dealer->busy_groups > 0;)
        wire_idle(since);
    wire_chore_set(NULL, NULL);
    halt(dealer);
}

static void follow(Dealer *dealer, Team *ranks)
{
    Bytes *task = &dealer->task, *result = &dealer->result;
    MPI_Comm comm = dealer->group->comm;
    if (ranks->rank == 0)
        MPI_Irecv(NULL, 0, MPI_BYTE, 0, TAG_HALT, comm, &dealer->halt);
    for (;;) {
        bytes_resize(task, 0);
        if (ranks->rank == 0)
            wire_receive(comm, 0, TAG_TASK, task);
        ranks->broadcast(ranks, task);
        if (task->size == 0)
            break;
        work(dealer, ranks);
        mark(result, MARK_WHOLE);
        if (ranks->rank == 0)
            wire_send(comm, 0, TAG_RESULT, result);
    }
    wire_wait(&dealer->halt, 1);
}

static void take_part(Dealer *dealer, Team *ranks)
{
    (dealer->group->team.rank == 0 ? lead : follow)(dealer, ranks);
    bytes_free(&dealer->task);
    bytes_free(&dealer->result);
}

static void take_part_in_group(Dealer *dealer)
{
    const Team *team = &dealer->group->team;
    MPI_Comm comm;
    MPI_Request all_here; /* inside the split, rank 0 would be deaf to a failure */
    MPI_Ibarrier(dealer->group->comm, &all_here);
    wire_wait(&all_here, 1);
    MPI_Comm_split(dealer->group->comm, team->rank / dealer->farm->ranks_per_task, team->rank,
                   &comm);
    Group *ranks = group_new(comm, team->housemates);
    ranks->team.housemates = MIN(team->housemates, ranks->team.size);
    take_part(dealer, &ranks->team);
    group_free(ranks);
    MPI_Comm_free(&comm);
}

void farm_run(Team *team, const Farm *farm)
{
    Group *group = (Group *)team;
    Dealer dealer = {.group = group, .farm = farm, .halt = MPI_REQUEST_NULL};
    group->dealer = &dealer;
    if (farm->ranks_per_task > 1)
        take_part_in_group(&dealer);
    else
        take_part(&dealer, team_solo());
    group->dealer = NULL;
}

void farm_post(Team *team, const Farm *farm, Bytes *part)
{
    if (team->rank == 0) {
        farm->collect(farm->context, part);
        return;
    }
    mark(part, MARK_PART);
    wire_send(((Group *)team)->comm, 0, TAG_RESULT, part);
    unmark(part);
}

bool farm_halted(Team *team, const Farm *farm)
{
    (void)farm;
    Dealer *dealer = ((Group *)team)->dealer;
    wire_attend();
    if (team->rank == 0)
        return dealer->halted;
    int arrived;
    MPI_Test(&dealer->halt, &arrived, MPI_STATUS_IGNORE);
    return arrived;
}
