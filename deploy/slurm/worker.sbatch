#!/usr/bin/env bash
# Workers as a job array: sbatch --array=1-50 deploy/slurm/worker.sbatch JOIN_FILE
#SBATCH --job-name=pawl
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=100M
#SBATCH --time=12:00:00
#SBATCH --requeue
# A minute before its time is up, the worker finishes the jobs in hand.
#SBATCH --signal=B:TERM@60
set -euo pipefail

# Two tasks may share a node, and each needs a name of its own for its threads to be counted.
exec pawl-worker --join-file "${1:?name the file that holds the join string}" \
    --threads "$SLURM_CPUS_PER_TASK" --name "$SLURMD_NODENAME-${SLURM_ARRAY_TASK_ID:-$SLURM_JOB_ID}" --normal-priority
