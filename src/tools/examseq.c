/* The exam on one core. */
#include "exam/exam.h"

int main(int argc, char **argv)
{
    return exam_main(argc, argv, team_solo());
}
