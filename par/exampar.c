/* The exam on MPI. */
#include "exam/exam.h"
#include "par/world.h"

int main(int argc, char **argv)
{
    Team *world = world_open(&argc, &argv);
    return world_close(world, exam_main(argc, argv, world));
}
