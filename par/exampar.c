/* The exam on MPI. */
#include "base/stop.h"
#include "exam/exam.h"
#include "par/world.h"

int main(int argc, char **argv)
{
    stop_listen(); /* a scheduler's warning may come while MPI is starting */
    Team *world = world_open(&argc, &argv);
    return world_close(world, exam_main(argc, argv, world));
}
