#!/usr/bin/env bash
# nginx loads the provider in its master and then forks. Each worker must serve every group, and
# the two must not draw the same randomness.

source "$(dirname "$0")/raw_hello.sh"

both_workers_started() {
  mapfile -t workers < <(sed -n 's/.*start worker process \([0-9]\+\)$/\1/p' "$server_log")
  ((${#workers[@]} == 2))
}

is_suspended() {
  grep -q '^State:.*stopped' "/proc/$1/status"
}

# A share that both workers will get, from a server of its own so that theirs have served nothing.
start_server s_server saber
expect_handshake saber
share=$(last_client_share)
stop_server

start_server nginx "${all_groups[@]}"
wait_until both_workers_started

ciphertexts=()
for i in 0 1; do
  # The kernel picks the worker for a connection. Suspending the other one leaves it no choice.
  worker=${workers[i]} other=${workers[1 - i]}
  kill -STOP "$other"
  wait_until is_suspended "$other"

  answer=$(send_share saber "$share")
  expect_equal "worker $i answers the share" ServerHello "${answer%% *}"
  ciphertexts+=("${answer: -2 * ${ciphertext_bytes[saber]}}") # key_share is the last extension

  for group in "${all_groups[@]}"; do
    expect_handshake "$group"
    expect_line "worker $i served it" "^nginx worker $worker:" "$client_log"
  done
  kill -CONT "$other"
done
stop_server

[[ ${ciphertexts[0]} != "${ciphertexts[1]}" ]] || die "both workers made the same ciphertext"
