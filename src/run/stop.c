#include "run/stop.h"

#include <signal.h>

static volatile sig_atomic_t asked;

static void note(int number)
{
    (void)number;
    asked = 1;
}

/* A second signal changes nothing: a scheduler and mpirun may each deliver the same one. */
void stop_listen(void)
{
    static const int numbers[] = {SIGTERM, SIGINT, SIGUSR1};
    struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART};
    for (int i = 0; i < LENGTH(numbers); i++)
        sigaction(numbers[i], &action, NULL);
}

bool stop_asked(void)
{
    return asked;
}
