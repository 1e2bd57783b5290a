/* A fit on MPI. */
#include "exam/fit_main.h"
#include "par/world.h"

int main(int argc, char **argv)
{
    Team *world = world_open(&argc, &argv);
    return world_close(world, fit_main(argc, argv, world));
}
