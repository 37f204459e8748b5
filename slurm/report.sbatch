#!/bin/bash
# Writes TREE.html, beside a growing job: sbatch slurm/report.sbatch JOB.toml
#SBATCH --job-name=banyan-report
#SBATCH --ntasks=1
#SBATCH --time=00:15:00
set -u

scripts=${BANYAN_SLURM_DIR:-$(scontrol show job "$SLURM_JOB_ID" | sed -n 's|^ *Command=\(.*\)/report\.sbatch.*|\1|p')}
export BANYAN_SLURM_DIR=$scripts
# shellcheck source=slurm/common.sh
source "$scripts/common.sh" "$@" || exit 2

"$banyan" report "$tree" -o "$tree.html"
