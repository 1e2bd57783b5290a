#include "par/world.h"

#include "base/clock.h"
#include "base/fail.h"
#include "par/group.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 30, FINALIZE_MICROSECONDS = 300000 };

static int own_rank;
static atomic_bool failed;

/*
 * Most failures strike every rank alike, so only rank 0 prints. The others pass it their cause and
 * wait to be ended; one speaks for itself only if rank 0 is beyond reach.
 */
static void pass_failure_on(const char *cause)
{
    if (atomic_exchange(&failed, true))
        for (;;)
            pause(); /* rank 0's other thread is ending the job */
    if (own_rank == 0)
        return;
    MPI_Request request;
    MPI_Isend(cause, (int)strlen(cause), MPI_BYTE, 0, TAG_FAILURE, MPI_COMM_WORLD, &request);
    double since = clock_seconds();
    for (int sent; clock_seconds() < since + PATIENCE_SECONDS + own_rank; usleep(1000))
        MPI_Test(&request, &sent, MPI_STATUS_IGNORE);
}

/* Registered first, so that it runs after the drafts of output files have been removed. */
static void end_failed_job(void)
{
    int size;
    if (atomic_load(&failed) && MPI_Comm_size(MPI_COMM_WORLD, &size) == MPI_SUCCESS && size > 1)
        MPI_Abort(MPI_COMM_WORLD, STATUS_ERROR);
}

static int count_housemates(void)
{
    MPI_Comm house;
    int count;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &house);
    MPI_Comm_size(house, &count);
    MPI_Comm_free(&house);
    return count;
}

/* On one machine there is no fabric to look for, and looking is most of Open MPI's start-up. */
static void skip_fabrics_if_local(void)
{
    const char *all = getenv("OMPI_COMM_WORLD_SIZE"), *local = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (all && local && strcmp(all, local) == 0)
        setenv("OMPI_MCA_pml", "ob1", false);
}

Team *world_open(int *argc, char ***argv)
{
    int threading;
    program_name_set((*argv)[0]);
    skip_fabrics_if_local();
    MPI_Init_thread(argc, argv, MPI_THREAD_SERIALIZED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    atexit(end_failed_job);
    fail_handler_set(pass_failure_on);
    notices_mute(own_rank > 0);
    if (threading < MPI_THREAD_SERIALIZED)
        fail("this MPI library lacks MPI_THREAD_SERIALIZED");
    if (own_rank > 0 && !freopen("/dev/null", "w", stdout))
        fail_errno("/dev/null");
    return &group_new(MPI_COMM_WORLD, count_housemates())->team;
}

static void leave_stopped(int number)
{
    (void)number;
    _exit(STATUS_STOPPED);
}

/* Once mpirun has had SIGTERM or SIGINT, MPI_Finalize never returns. */
static void limit_finalize(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = leave_stopped}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = FINALIZE_MICROSECONDS}, NULL);
}

/* One rank's exit may end them all, so none leaves before all are done, and rank 0 hears them. */
int world_close(Team *world, int status)
{
    int agreed = own_rank == 0 ? status : 0;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &agreed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &request);
    wire_wait(&request, 1);
    group_free((Group *)world);
    fail_handler_set(NULL);
    if (agreed == STATUS_STOPPED)
        limit_finalize();
    MPI_Finalize();
    return agreed;
}
