#include "ga/trainer.h"
#include "run/run.h"

int main(int argc, char **argv)
{
    return run_main(argc, argv, genetic_trainer(), team_solo());
}
