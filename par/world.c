#include "par/world.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/file.h"
#include "par/group.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 30, FINALIZE_MICROSECONDS = 300000 };

static int own_rank;
static pthread_t main_thread; /* the only one that calls MPI */
static bool failed;

/* The main thread may be inside MPI, so it is the one to end the job. */
static void pass_failure_to_main(const char *cause)
{
    wire_hand_over(cause);
    for (double since = clock_seconds(); clock_seconds() < since + 2 * PATIENCE_SECONDS;)
        clock_sleep(0.1);
    fprintf(stderr, "%s: %s\n", program_name(), cause);
    _exit(STATUS_ERROR);
}

/*
 * Most failures strike every rank alike, so only rank 0 prints. The others pass it their cause and
 * wait to be ended; one speaks for itself only if rank 0 is beyond reach.
 */
static void pass_failure_on(const char *cause)
{
    if (!pthread_equal(pthread_self(), main_thread))
        pass_failure_to_main(cause);
    failed = true;
    if (own_rank == 0)
        return;
    MPI_Request request;
    MPI_Isend(cause, (int)strlen(cause), MPI_BYTE, 0, TAG_FAILURE, MPI_COMM_WORLD, &request);
    double since = clock_seconds();
    for (int sent; clock_seconds() < since + PATIENCE_SECONDS + own_rank; clock_sleep(1e-3))
        MPI_Test(&request, &sent, MPI_STATUS_IGNORE);
}

/* Registered first, so that it runs after the drafts of output files have been removed. */
static void end_failed_job(void)
{
    int size;
    if (failed && MPI_Comm_size(MPI_COMM_WORLD, &size) == MPI_SUCCESS && size > 1)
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

/* A batch script has SLURM_NTASKS too, but is no step. An mpirun within a step knows its mind. */
static long tasks_of_srun(void)
{
    const char *tasks = getenv("SLURM_STEP_NUM_TASKS");
    if (!tasks && getenv("SLURM_STEP_ID"))
        tasks = getenv("SLURM_NTASKS");
    bool by_mpirun = getenv("OMPI_COMM_WORLD_SIZE") || getenv("MPI_LOCALNRANKS");
    return tasks && !by_mpirun ? strtol(tasks, NULL, 10) : 0;
}

/*
 * Whether Open MPI 4 would abort in MPI_Init, as it does in a step that gives it no way to find its
 * peers. Unless it was built on Slurm's or Cray's PMI library, it needs PMIx, or the PMI of Flux.
 */
static bool step_would_abort(void)
{
#if defined OPEN_MPI && OMPI_MAJOR_VERSION < 5
    static const char *const marks[] = {"pmix_s1_major_version", "pmix_s2_major_version",
                                        "pmix_cray_major_version"};
    int threading, index;
    if (getenv("PMIX_NAMESPACE") || getenv("FLUX_JOB_ID") ||
        MPI_T_init_thread(MPI_THREAD_FUNNELED, &threading) != MPI_SUCCESS)
        return false;
    for (int i = 0; i < LENGTH(marks); i++)
        if (MPI_T_cvar_get_index(marks[i], &index) == MPI_SUCCESS)
            return false;
    return true;
#else
    return false;
#endif
}

static void refuse_lone_copies(long tasks)
{
    if (tasks > 1)
        fail("srun started %ld copies that do not know of each other: use srun --mpi=pmix", tasks);
}

Team *world_open(int *argc, char ***argv)
{
    int threading, size;
    long tasks = tasks_of_srun();
    program_name_set((*argv)[0]);
    standard_streams_guard();
    if (tasks > 0 && step_would_abort()) {
        refuse_lone_copies(tasks);
        unsetenv("SLURM_STEP_ID"); /* a single task then starts as it would in a batch script */
    }
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    main_thread = pthread_self();
    atexit(end_failed_job);
    fail_handler_set(pass_failure_on);
    notices_mute(own_rank > 0);
    if (size == 1)
        refuse_lone_copies(tasks);
    if (threading < MPI_THREAD_FUNNELED)
        fail("this MPI library lacks MPI_THREAD_FUNNELED");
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
