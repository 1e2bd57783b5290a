#!/bin/sh
# Many seeds as a job array, without MPI. Task i takes the seeds i * RUNS + 1 to (i + 1) * RUNS, so
# that no two tasks repeat a run. Arguments replace the command below:
#
#     RUNS=50 sbatch --array=0-19 slurm-array.sh cmpback -N10 -t 60
#
# Then join the reports:
#
#     awk '/^#/ { next } $1 != "problem" || !named++' brood-JOB-*.report
#
#SBATCH --job-name=brood
#SBATCH --array=0-9
#SBATCH --time=01:00:00
#SBATCH --requeue

[ $# -gt 0 ] || set -- cntseq -N10 -O1 -t 60
runs=${RUNS:-20}
name=$SLURM_JOB_NAME-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID

# If Slurm preempts and requeues a task, it goes on from its checkpoint.
exec "$@" -s $((SLURM_ARRAY_TASK_ID * runs + 1)) -r "$runs" -k "$name.checkpoint" -j "$name.report"
