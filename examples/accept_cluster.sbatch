#!/usr/bin/env bash
# Accepts a cluster: every node beside its neighbours and against a reference, and then a soak.
#
#   peakline run --json reference.json      # once, on a node that is known to be good
#   sbatch --nodes 100 --gpus-per-node 4 accept_cluster.sbatch reference.json 30m
#
# Further arguments, such as benchmark names or `-d cuda`, go to both runs.
#
#SBATCH --job-name=peakline
#SBATCH --exclusive
#SBATCH --no-kill
#SBATCH --time=02:00:00
set -uo pipefail

reference=${1:?name the result file of a good node}
soak=${2:?give the length of the soak, such as 30m}
shift 2

results=peakline-$SLURM_JOB_ID # on a file system that every node sees
mkdir -p "$results" || exit 2
export PEAKLINE_STORE=$results/store.db

# One rank a node, with all of its CPUs and GPUs. A rank that dies must not end the others.
measure() {
  srun --ntasks-per-node=1 --cpu-bind=none --kill-on-bad-exit=0 --no-kill \
    peakline run --spool "$results/spool" "$@"
}

status=0
measure --label acceptance --expect "$reference" "$@" || status=1
measure --label soak --duration "$soak" "$@" || status=1

# If the first node failed, the spools still hold what the others measured.
if ((status != 0)); then
  peakline import "$results/spool"
fi
peakline report -o "$results/report.html"
exit $status
