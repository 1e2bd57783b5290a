/* The genetic and combined algorithms on MPI. */
#include "base/stop.h"
#include "ga/trainer.h"
#include "par/world.h"
#include "run/run.h"

int main(int argc, char **argv)
{
    stop_listen(); /* a scheduler's warning may come while MPI is starting */
    Team *world = world_open(&argc, &argv);
    return world_close(world, run_main(argc, argv, genetic_trainer(), world));
}
