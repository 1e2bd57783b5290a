/* A fit on one core. */
#include "exam/fit_main.h"

int main(int argc, char **argv)
{
    return fit_main(argc, argv, team_solo());
}
