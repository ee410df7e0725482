# Runs parts of a check side by side, and shows their output one after the other.
# shellcheck shell=bash

source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

job_pids=() job_logs=() job_names=()

# start_job COMMAND...
start_job() {
  job_logs+=("$(mktemp -t trellis.XXXXXX)")
  job_names+=("$*")
  "$@" </dev/null >"${job_logs[-1]}" 2>&1 &
  job_pids+=($!)
}

# Waits for every job, and ends the script if any of them failed.
finish_jobs() {
  local i failed=
  for i in "${!job_pids[@]}"; do
    wait "${job_pids[i]}" || failed+="${failed:+; }${job_names[i]}"
    cat "${job_logs[i]}"
    rm "${job_logs[i]}"
  done
  job_pids=() job_logs=() job_names=()
  [[ -z $failed ]] || die "failed: $failed"
}
