#!/bin/bash
# Cleans a tree that no job is growing: sbatch slurm/cleanup.sbatch JOB.toml [OPTION...]
#SBATCH --job-name=banyan-cleanup
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=04:00:00
set -u

scripts=${BANYAN_SLURM_DIR:-$(scontrol show job "$SLURM_JOB_ID" | sed -n 's|^ *Command=\(.*\)/cleanup\.sbatch.*|\1|p')}
export BANYAN_SLURM_DIR=$scripts

# A growth job that holds itself for this cleanup goes on afterwards, whatever happens here.
release() {
  while squeue --noheader --job "$BANYAN_RELEASE" --format %T | grep -qx RUNNING; do sleep 1; done
  scontrol release "$BANYAN_RELEASE"
}
[ -z "${BANYAN_RELEASE:-}" ] || trap release EXIT

# shellcheck source=slurm/common.sh
source "$scripts/common.sh" "$@" || exit 2

on_ranks "$banyan" cleanup "$tree" "${@:2}"
