#include "base/stop.h"

#include "base/clock.h"

#include <signal.h>
#include <stdatomic.h>

/* One signal may come by two ways: timeout(1) sends it to the program, and then to its group. */
static const double echo_seconds = 0.05;

static const int numbers[] = {SIGTERM, SIGINT, SIGUSR1, SIGXCPU, SIGHUP};

static atomic_bool asked;
static bool listening;
static void (*cleanup)(void);

static void die(int number)
{
    if (cleanup)
        cleanup();
    signal(number, SIG_DFL);
    raise(number);
}

static void hear(int number)
{
    static double first_interrupt;
    asked = true;
    if (number == SIGINT && first_interrupt == 0)
        first_interrupt = clock_seconds();
    else if (number == SIGINT && clock_seconds() > first_interrupt + echo_seconds)
        die(number);
}

void stop_listen(void)
{
    struct sigaction action = {.sa_handler = hear, .sa_flags = SA_RESTART}, hangup;
    sigaction(SIGHUP, NULL, &hangup);
    for (int i = 0; i < LENGTH(numbers); i++)
        if (numbers[i] != SIGHUP || hangup.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    listening = true;
}

void stop_cleanup_set(void (*handler)(void))
{
    cleanup = handler;
    for (int i = 0; i < LENGTH(numbers); i++) {
        struct sigaction earlier;
        if (sigaction(numbers[i], NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = die}, NULL);
    }
}

bool stop_is_listening(void)
{
    return listening;
}

bool stop_asked(void)
{
    return asked;
}
