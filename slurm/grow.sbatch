#!/bin/bash
# Grows the tree of a job file until its target is met, over as many allocations as that takes:
#
#     sbatch --account=ACCOUNT --partition=PARTITION slurm/grow.sbatch JOB.toml
#
# sbatch's own options, such as --nodes=8-16, override those below. docs/slurm.md has the rest.
#SBATCH --job-name=banyan
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=12:00:00
#SBATCH --signal=USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

# SLURM runs a copy of this script, but remembers where it came from.
scripts=${BANYAN_SLURM_DIR:-$(scontrol show job "$SLURM_JOB_ID" | sed -n 's|^ *Command=\(.*\)/grow\.sbatch.*|\1|p')}
export BANYAN_SLURM_DIR=$scripts
# shellcheck source=slurm/common.sh
source "$scripts/common.sh" "$@" || exit 2

inspect_every=${BANYAN_INSPECT_EVERY:-5000000000}
most_failures=${BANYAN_MOST_FAILURES:-5}
[[ $inspect_every$most_failures =~ ^[0-9]+$ ]] ||
  { say "write BANYAN_INSPECT_EVERY and BANYAN_MOST_FAILURES in digits alone."; exit 2; }
notes=$tree.slurm  # What must outlive one run.
mkdir -p "$notes" || exit 2

# Counts the runs in a row that began from the same checkpoint.
give_up_without_progress() {
  local saved job before runs
  saved=$(status checkpoint 2> /dev/null) || saved=0
  read -r job before runs 2> /dev/null < "$notes/runs" || job=
  [ "$job" = "$SLURM_JOB_ID" ] && [ "$before" = "$saved" ] || runs=0
  if [ "$runs" -ge "$most_failures" ]; then
    say "giving up: $runs runs in a row saved no progress. Their errors are above. If there are" \
      "none, the time limit may be too short to load and save the tree."
    exit 3
  fi
  echo "$SLURM_JOB_ID $saved $((runs + 1))" > "$notes/runs"
}

# Submits inspection and the report if the tree has passed another multiple of inspect_every.
inspect_if_due() {
  local saved inspected
  [ "$inspect_every" -gt 0 ] && saved=$(status checkpoint_positions 2> /dev/null) || return 0
  read -r inspected 2> /dev/null < "$notes/inspected" || inspected=0
  [ $((saved / inspect_every)) -gt $((inspected / inspect_every)) ] || return 0
  submit inspect.sbatch "$job_file" > /dev/null && echo "$saved" > "$notes/inspected" &&
    submit report.sbatch "$job_file" > /dev/null
}

# A cleanup or an earlier job that was killed on another node keeps its lock for two minutes.
wait_for_lock() {
  local end=$((SECONDS + 130))
  while [ "$(status writing 2> /dev/null)" = true ] && [ "$SECONDS" -lt "$end" ]; do
    [ -z "$ending" ] || exit 3
    sleep 2
  done
}

grow() {
  local end deadline=() launcher watcher code
  end=$(SLURM_TIME_FORMAT=%s squeue --noheader --job "$SLURM_JOB_ID" --format %e)
  [[ $end =~ ^[0-9]+$ ]] && deadline=(--finish-within "$((end - $(date +%s) > 15 ? end - $(date +%s) - 15 : 0))s")
  on_ranks "$banyan" grow --job "$job_file" --json "${deadline[@]}" > "$notes/result.json" &
  launcher=$!
  (while sleep 60; do inspect_if_due; done) &
  watcher=$!
  # A signal to this shell ends `wait`, but the ranks are still saving.
  while wait "$launcher"; code=$?; kill -0 "$launcher" 2> /dev/null; do :; done
  kill "$watcher" 2> /dev/null
  # srun can exit with 0 when it failed to start the ranks.
  [ "$code" != 0 ] || grep -q stopped_by "$notes/result.json" || code=3
  return "$code"
}

# `scontrol requeue` would revive a cancelled job, so only a running one asks for it.
come_back() {
  [ -z "$ending" ] && [ "$(state_of "$SLURM_JOB_ID")" = RUNNING ] || exit "$1"
  say "requeueing. SLURM will log that as a cancellation."
  if [ "$1" = 0 ] && [ -n "${BANYAN_CLEANUP+set}" ]; then
    read -r -a options <<< "$BANYAN_CLEANUP"
    BANYAN_RELEASE=$SLURM_JOB_ID submit cleanup.sbatch "$job_file" "${options[@]}" > /dev/null &&
      scontrol requeuehold "$SLURM_JOB_ID" && exit 0
  fi
  scontrol requeue "$SLURM_JOB_ID" || { say "cannot requeue: submit the job again."; exit 3; }
  exit 0
}

report_full_memory() {
  local target saved nodes=$SLURM_JOB_NUM_NODES
  target=$(status target)
  saved=$(status checkpoint_positions)
  if [ "$target" = null ]; then
    say "memory is full at $saved positions. $((2 * nodes)) nodes would hold twice as many."
  else
    # The tree may not even have fitted these nodes, so ask a trial rather than scale up.
    nodes=$(on_ranks "$banyan" grow --job "$job_file" --dry-run --json |
      sed -n 's/.*"nodes": \([0-9]*\).*/\1/p')
    say "memory is full at $saved positions. About ${nodes:-more} nodes would hold all $target."
  fi
}

ending=
trap 'ending=1' TERM  # Cancelled, preempted or out of time: SLURM decides what comes next.
give_up_without_progress
wait_for_lock
grow
code=$?
inspect_if_due
case $code in
  0) reason=$(status stopped_by); say "stopped by $reason at $(status checkpoint_positions) positions." ;;
  2) say "not trying again: the error above is in the job file or its use."; exit 2 ;;
  # 1 is a damaged tree, but also what srun and MPI give for a passing fault of the network.
  *) [ -n "$ending" ] || say "the run failed with exit code $code."; come_back "$code" ;;
esac
case $reason in
  time | signal) come_back 0 ;;
  memory) report_full_memory; exit 3 ;;
  addresses) say "the addresses are used up. Run 'banyan widen', then submit again."; exit 3 ;;
  *) say "done." ;;
esac
