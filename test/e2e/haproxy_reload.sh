#!/usr/bin/env bash
# Usage: haproxy_reload.sh absent|launch|hang
#
# HAProxy reloads under load while its device is missing, fails or never answers. No handshake
# fails, and each old worker ends long before the device's time is up.

source "$(dirname "$0")/batching.sh"
source "$(dirname "$0")/load.sh"

declare -A place=([absent]=cpu:fault [launch]=cpu:fault [hang]=cpu:starting)
fault=$1

# worker NUMBER: prints the process ID of that generation's worker, from 1.
worker() {
  sed -n 's/.*New worker (\([0-9]*\)) forked.*/\1/p' "$server_log" | sed -n "$1p"
}

has_met_the_device() {
  grep -q " $(worker "$1") lightsaber [0-9]* ${place[$fault]}\$" "$batch_log"
}

has_ended() {
  grep -q "Former worker ($(worker "$1")) exited with code 0" "$server_log"
}

require_command haproxy
require_simulator
if [[ $fault == absent ]]; then
  TRELLIS_CUDA_MODULE=$work/absent.so
else
  export TRELLIS_SIM_FAULT=$fault
fi
with_batching $'gpu = on\ngpu_min_size = 1\ngpu_timeout_ms = 600000\nbatch_wait_us = 50000' \
  start_haproxy lightsaber:x25519_lightsaber

start_load 100000 lightsaber x25519_lightsaber
for generation in 1 2; do
  wait_until has_met_the_device "$generation"
  kill -USR2 "$(<"$work/haproxy.pid")"
  wait_until has_ended "$generation"
  echo "ok: worker $generation ended at the reload"
done
wait_until has_met_the_device 3
stop_load || die "a connection failed: $(grep ' failed' "$load_log")" "$server_log"
stop_haproxy
