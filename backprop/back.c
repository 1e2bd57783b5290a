#include "backprop/trainer.h"
#include "run/run.h"

int main(int argc, char **argv)
{
    return run_main(argc, argv, backprop_trainer(), team_solo());
}
