#!/bin/bash
# Checks the newest checkpoint, beside a growing job: sbatch slurm/inspect.sbatch JOB.toml [OPTION...]
#SBATCH --job-name=banyan-inspect
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --time=04:00:00
set -u

scripts=${BANYAN_SLURM_DIR:-$(scontrol show job "$SLURM_JOB_ID" | sed -n 's|^ *Command=\(.*\)/inspect\.sbatch.*|\1|p')}
export BANYAN_SLURM_DIR=$scripts
# shellcheck source=slurm/common.sh
source "$scripts/common.sh" "$@" || exit 2

on_ranks "$banyan" inspect "$tree" "${@:2}"
