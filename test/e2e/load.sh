# Keeps a server busy with four clients from load.c. Source it after the harness.
# shellcheck shell=bash disable=SC2154 # the harness sets the variables

readonly CLIENTS=4
load_log=$work/load.log
load_pids=()
: >"$load_log"
trap 'kill "${load_pids[@]}" 2>/dev/null || true; kill_server; wait; rm -rf "$work"' EXIT

# start_load COUNT GROUP...: COUNT honest handshakes in all, and a tenth as many damaged shares.
start_load() {
  local i
  for ((i = 0; i < CLIENTS; i++)); do
    "$build_dir/test/e2e/load" "$port" "$work/cert.pem" $((($1 + i) / CLIENTS)) "${@:2}" \
      >>"$load_log" &
    load_pids+=($!)
  done
}

# Waits for the clients. Fails if one of them saw a failure.
finish_load() {
  local pid status=0
  for pid in "${load_pids[@]}"; do
    wait "$pid" || status=$?
  done
  load_pids=()
  return "$status"
}

stop_load() {
  kill "${load_pids[@]}" || true
  finish_load
}

# connections honest|damaged ok|failed: prints how many there have been.
connections() {
  grep -c "^$1 [^ ]* $2" "$load_log" || true
}

has_served() {
  (($(connections honest ok) >= $1))
}

# let_serve COUNT: waits until the server has completed COUNT more handshakes.
let_serve() {
  wait_until has_served $(($(connections honest ok) + $1))
}
