#include "run/run.h"

#include "base/fail.h"
#include "run/dump.h"
#include "run/schedule.h"

static int run_job(int argc, char **argv, Trainer *trainer, Team *team)
{
    Job job = {.trainer = trainer, .team = team};
    problem_declare(&job.command);
    job_declare(&job);
    if (!command_parse(&job.command, argc, argv))
        return STATUS_DONE;
    job_open_files(&job);
    problem_define(&job.problem, &job.command, team);
    int status = STATUS_DONE;
    if (!job.dumps) {
        job_settle(&job);
        status = schedule_runs(&job);
    } else if (team->rank == 0) {
        dump_patterns(&job.problem, job.report_path);
    }
    job_free(&job);
    return status;
}

int run_main(int argc, char **argv, Trainer *trainer, Team *team)
{
    int status = run_job(argc, argv, trainer, team);
    trainer_free(trainer);
    return status;
}
