# shellcheck shell=bash
# What the batch scripts share. Sourced with their arguments, the first of which is a job file.

say() { echo "$(date -u +%FT%TZ) banyan job $SLURM_JOB_ID: $*" >&2; }

job_file=${1:-}
[ -n "$job_file" ] || { say "name a job file after the script."; return 2; }

# After PATH come the checkout and the installation that these scripts may be part of.
places=$PATH:$BANYAN_SLURM_DIR/../build:$BANYAN_SLURM_DIR/../../../bin
banyan=${BANYAN:-$(PATH=$places command -v banyan || true)}
[ -x "$banyan" ] || { say "cannot find banyan. Put it on PATH, or name it in BANYAN."; return 2; }
tree=$("$banyan" status --job "$job_file" --field tree) || return 2
tree=${tree%/}

status() { "$banyan" status "$tree" --field "$1"; }

state_of() { squeue --noheader --job "$1" --format %T 2> /dev/null; }

# One rank for each core, unless the job asked for a number of tasks.
on_ranks() {
  local tasks=() threads
  if [ -z "${SLURM_NTASKS:-}${SLURM_NTASKS_PER_NODE:-}" ]; then
    threads=$(scontrol show node "$SLURMD_NODENAME" | sed -n 's/.*ThreadsPerCore=\([0-9]*\).*/\1/p')
    tasks=(--ntasks-per-node=$(((SLURM_CPUS_ON_NODE + ${threads:-1} - 1) / ${threads:-1})))
  fi
  srun --mpi="${BANYAN_MPI:-pmix}" --kill-on-bad-exit --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
    "${tasks[@]}" "$@"
}

# Submits another of these scripts to this job's account and partition, without its task counts.
submit() {
  local script=$1 site=(--partition="$SLURM_JOB_PARTITION")
  shift
  [ -z "${SLURM_JOB_ACCOUNT:-}" ] || site+=(--account="$SLURM_JOB_ACCOUNT")
  case $script in
    report.sbatch) ;;
    inspect.sbatch) site+=(--nodes="$(((SLURM_JOB_NUM_NODES + 7) / 8))") ;;
    *) site+=(--nodes="$SLURM_JOB_NUM_NODES") ;;
  esac
  (
    for name in $(compgen -e SLURM_); do [ "$name" = SLURM_CONF ] || unset "$name"; done
    sbatch --parsable "${site[@]}" "$BANYAN_SLURM_DIR/$script" "$@"
  ) || { say "could not submit $script."; return 1; }
}
