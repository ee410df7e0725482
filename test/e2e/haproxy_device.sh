#!/usr/bin/env bash
# Usage: haproxy_device.sh launch|hang
#
# HAProxy's handshakes run in batches on the simulated device. Then that fails, and none of them
# does. HAProxy says why, once, and stops cleanly with the fault still in place.

source "$(dirname "$0")/batching.sh"

declare -A reason=([launch]='launch' [hang]='does not answer')
declare -A timeout_ms=([launch]=600000 [hang]=12000)
fault=$1

# batch_runs_on PLACE: whether the next four handshakes run there.
batch_runs_on() {
  concurrent_handshakes lightsaber p256_lightsaber lightsaber p256_lightsaber
  [[ $(last_batch) == "lightsaber 4 $1" ]]
}

require_command haproxy
require_simulator
TRELLIS_SIM_FAULT=@$work/fault with_batching $'gpu = on\ngpu_timeout_ms = '"${timeout_ms[$fault]}" \
  start_haproxy lightsaber:p256_lightsaber

expect_handshake lightsaber
batch_runs_on cpu:starting || die "the first batch did not run while the device started" "$batch_log"
wait_until batch_runs_on gpu
echo "ok: a batch of four ran on the device"

echo "$fault" >"$work/fault"
for _ in 1 2; do
  batch_runs_on cpu:fault || die "a batch did not fall back to the CPU" "$batch_log"
done
expect_line "the reason shows" "^trellis: GPU given up.*${reason[$fault]}" "$server_log"
expect_equal "lines about it" 1 "$(grep -c '^trellis:' "$server_log")"
stop_haproxy
