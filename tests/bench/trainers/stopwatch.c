/* stopwatch OUTPUT COMMAND...: time a whole process. Prints its milliseconds and its megabytes. */
#include "base/clock.h"
#include "base/fail.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

extern char **environ;

static double run_once(const char *output, char **words, struct rusage *usage)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, output, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    double start = clock_seconds();
    pid_t child;
    int status;
    if (posix_spawnp(&child, words[0], &actions, NULL, words, environ) != 0 ||
        wait4(child, &status, 0, usage) < 0)
        fail("cannot run %s", words[0]);
    double seconds = clock_seconds() - start;
    if (!WIFEXITED(status) || WEXITSTATUS(status) > STATUS_UNSOLVED)
        fail("%s failed", words[0]);
    posix_spawn_file_actions_destroy(&actions);
    return seconds;
}

/* The best of up to 20 runs, or as many as start within half a second. */
int main(int argc, char **argv)
{
    program_name_set(argv[0]);
    if (argc < 3)
        fail("expected OUTPUT COMMAND...");
    struct rusage usage;
    double best = INFINITY, start = clock_seconds();
    int runs = 0;
    do
        best = fmin(best, run_once(argv[1], argv + 2, &usage));
    while (++runs < 20 && clock_seconds() - start < 0.5);
    printf("%9.2f %7.1f", 1000 * best, (double)usage.ru_maxrss / 1024);
    return 0;
}
