/* The MPI team's calls, on any number of ranks. With an argument, something fails on its own. */
#include "base/clock.h"
#include "base/fail.h"
#include "base/memory.h"
#include "par/world.h"

#include <stdatomic.h>
#include <string.h>

enum { TASKS = 40, LONG_MESSAGE = 300000 };

typedef struct {
    int first, last;
    bool in_order;
} Span;

typedef struct {
    Team *world;
    Farm farm;
    int dealt, done[TASKS];
    atomic_int collected;
} Tally;

static bool fails_in_task; /* on rank 0's second thread, while its first is busy with MPI */

static void expect(bool held, const char *what)
{
    if (!held)
        fail("not true: %s", what);
}

static void join_spans(void *lower, const void *higher, size_t size)
{
    (void)size;
    Span *left = lower;
    const Span *right = higher;
    left->in_order &= right->in_order && left->last + 1 == right->first;
    left->last = right->last;
}

static void exercise_ring(Team *team)
{
    char *sent = NEW(char, LONG_MESSAGE), *received = NEW(char, LONG_MESSAGE);
    Span span = {team->rank, team->rank, true};
    memset(sent, team->rank, LONG_MESSAGE);
    team->shift_start(team, sent, received, LONG_MESSAGE);
    team->merge_start(team, &span, sizeof span, join_spans);
    team->poll(team);
    team->finish(team);
    expect((received[LONG_MESSAGE - 1] + 1) % team->size == team->rank, "a shift goes one rank on");
    expect(span.in_order && span.first == 0 && span.last == team->size - 1, "merges keep order");
    free(sent);
    free(received);
}

static void exercise_gather(Team *team)
{
    Bytes bytes = {0};
    for (int i = 0; i < team->rank; i++)
        bytes_append(&bytes, &(char){(char)team->rank}, 1);
    team->gather(team, &bytes);
    team->broadcast(team, &bytes);
    expect(bytes.size == (size_t)(team->size * (team->size - 1) / 2), "all bytes come");
    for (int rank = 1; rank < team->size; rank++)
        expect(bytes.data[rank * (rank - 1) / 2] == rank, "bytes come in order of rank");
    bytes_free(&bytes);
}

static bool next(void *context, Bytes *task)
{
    Tally *tally = context;
    bytes_append(task, &(char){(char)tally->dealt}, 1);
    return tally->dealt++ < TASKS;
}

static void collect(void *context, Bytes *result)
{
    Tally *tally = context;
    tally->done[(unsigned char)result->data[0]]++;
    tally->collected++;
}

/* Rank 0 is stuck in the first task until the others have done all the rest. */
static void work_alone(void *context, Team *ranks, Bytes *task, Bytes *result)
{
    Tally *tally = context;
    if (task->data[0] == 0 && fails_in_task)
        fail("in a task");
    double since = clock_seconds();
    while (task->data[0] == 0 && tally->world->size > 1 && tally->collected < TASKS - 1) {
        expect(clock_seconds() < since + 60, "tasks are dealt while rank 0 works");
        clock_sleep(1e-3);
    }
    expect(ranks->size == 1, "a group is one rank");
    bytes_append(result, task->data, 1);
}

/* Each group posts its task, and works until every group has done so and the farm halts. */
static void work_until_halted(void *context, Team *ranks, Bytes *task, Bytes *result)
{
    Tally *tally = context;
    Team *world = tally->world;
    exercise_ring(ranks);
    exercise_gather(ranks);
    if (ranks->rank > 0)
        return;
    world->post(world, &tally->farm, task);
    while (!world->halted(world, &tally->farm))
        clock_sleep(1e-3);
    bytes_append(result, task->data, 1);
}

static int group_count(const Tally *tally)
{
    return DIVIDE_UP(tally->world->size, tally->farm.ranks_per_task);
}

static bool all_have_posted(void *context)
{
    Tally *tally = context;
    return tally->collected >= group_count(tally);
}

static void exercise_farms(Team *world)
{
    Tally plain = {.world = world, .farm = {&plain, 1, next, work_alone, collect, NULL}};
    Tally halting = {.world = world,
                     .farm = {&halting, 2, next, work_until_halted, collect, all_have_posted}};
    world->farm(world, &plain.farm);
    world->farm(world, &halting.farm);
    for (int task = 0; task < TASKS && world->rank == 0; task++) {
        expect(plain.done[task] == 1, "each task is done once");
        expect(halting.done[task] == (task < group_count(&halting) ? 2 : 0), "a farm halts");
    }
}

int main(int argc, char **argv)
{
    Team *world = world_open(&argc, &argv);
    fails_in_task = argc > 1 && strcmp(argv[1], "task") == 0;
    if (argc > 1 && !fails_in_task && world->rank == world->size - 1)
        fail("%s", argv[1]);
    exercise_ring(world);
    exercise_gather(world);
    exercise_farms(world);
    return world_close(world, STATUS_DONE);
}
