#include "backprop/pause.h"

/* About a tenth of a millisecond; longer where asking takes a message. */
enum { WORK_BETWEEN_ASKING = 1 << 21, WORK_BETWEEN_MESSAGES = 1 << 25 };

void pause_reset(Pause *pause, Watch *watch)
{
    pause->watch = watch;
    pause->wanted = pause->leaving = pause->out_of_time = false;
}

void pause_ask(Pause *pause)
{
    Watch *watch = pause->watch;
    pause->work = 0;
    if (!watch)
        return;
    pause->ranks->poll(pause->ranks);
    bool wanted = watch->wants_pause(watch);
    bool answers[] = {wanted, wanted && watch->leaving, wanted && watch->out_of_time};
    pause_pool(pause, answers, sizeof answers);
    pause->wanted |= answers[0];
    pause->leaving |= answers[1];
    pause->out_of_time |= answers[2];
}

bool pause_abandons(Pause *pause, int64_t work)
{
    pause->work += work;
    if (pause->work >= (pause->replicated ? WORK_BETWEEN_MESSAGES : WORK_BETWEEN_ASKING))
        pause_ask(pause);
    return pause->leaving;
}

static bool abandons_pass(void *pause, int64_t work)
{
    return pause_abandons(pause, work);
}

void pause_within(Pause *pause, Pass *pass)
{
    pass->abandons = abandons_pass;
    pass->context = pause;
}

static void merge_bits(void *lower, const void *higher, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)lower)[i] |= ((const unsigned char *)higher)[i];
}

void pause_pool(Pause *pause, void *record, size_t size)
{
    if (!pause->replicated)
        return;
    pause->ranks->merge_start(pause->ranks, record, size, merge_bits);
    pause->ranks->finish(pause->ranks);
}
