#!/usr/bin/env bash
# nginx goes on serving through reloads, and takes up a new list of groups at each.

source "$(dirname "$0")/harness.sh"

# workers_exited COUNT
workers_exited() {
  (($(grep -c 'worker process [0-9]* exited' "$server_log") >= $1))
}

previous=lightsaber
start_server nginx x25519_saber "$previous"
expect_handshake "$previous"

retired=0
for next in ntru_hps2048677 x25519_lizarmong_strong p256_lightsaber; do
  configure_nginx "x25519_saber:$next"
  ASAN_OPTIONS=detect_leaks=0 quietly "${with_runtime[@]}" "${nginx_command[@]}" -s reload
  expect_handshake x25519_saber # while the workers change over

  retired=$((retired + 2))
  wait_until workers_exited "$retired"
  expect_handshake "$next"
  expect_no_common_group "$previous"
  previous=$next
done
stop_server
