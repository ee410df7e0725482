# Captures the handshakes of scripts/tls.sh, which the caller sources first, and reads them back.
# shellcheck shell=bash disable=SC2154 # root, work, port and PATIENCE are that file's

capture=$work/capture.pcap
key_log=$work/keys.log # for s_client's -keylogfile
recorder_log=$work/recorder.log
recorder_pid=
captured_port=

trap 'kill_recorder; kill_server; rm -rf "$work"' EXIT

recorder_is_running() {
  kill -0 "$recorder_pid" 2>/dev/null
}

recorder_logged_or_ended() {
  grep -q "$1" "$recorder_log" || ! recorder_is_running
}

# launch_recorder READY COMMAND...: succeeds once COMMAND logs READY, and fails if it ends first.
launch_recorder() {
  captured_port=$port
  : >"$recorder_log"
  timeout --foreground --kill-after 10 600 "${@:2}" </dev/null >"$capture" 2>>"$recorder_log" &
  recorder_pid=$!
  wait_until recorder_logged_or_ended "$1"
  recorder_is_running || { recorder_pid= && false; }
}

kill_recorder() {
  [[ -n $recorder_pid ]] || return 0
  kill "$recorder_pid" 2>/dev/null || true
  wait "$recorder_pid" || true
  recorder_pid=
}

# Captures the server's port and nothing else. Fails if this user may not capture.
start_live_capture() {
  launch_recorder '^File: ' dumpcap -q -P -i lo -f "host 127.0.0.1 and tcp port $port" -w -
}

# start_relay [OPTION...]: records through relay.py, and points $port at it.
# shellcheck disable=SC2120 # the options are optional
start_relay() {
  launch_recorder '^Relaying ' python3 "$root/tools/wireshark/relay.py" "$port" "$capture" "$@" ||
    die "the relay did not start" "$recorder_log"
  port=$(sed -n 's/^Relaying from port //p' "$recorder_log")
}

# read_capture OPTION...: tshark with the dissector and the key log, and none of the user's
# preferences. It carries on after a fault in a script, so here any complaint is a failure.
read_capture() {
  HOME=$work XDG_CONFIG_HOME=$work WIRESHARK_CONFIG_DIR=$work timeout --foreground "$PATIENCE" \
    tshark -n -X "lua_script:$root/tools/wireshark/trellis.lua" -r "$capture" \
    -d "tcp.port==$captured_port,tls" -o "tls.keylog_file:$key_log" "$@" 2>"$work/tshark.log" ||
    die "tshark failed; it needs Lua, which some builds deny to root" "$work/tshark.log"
  if grep -qiE 'lua|trellis: ' "$work/tshark.log"; then
    die "tshark complained" "$work/tshark.log"
  fi
}
