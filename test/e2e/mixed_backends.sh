#!/usr/bin/env bash
# A client on the portable back end agrees with a server on the fastest one, and the reverse.

source "$(dirname "$0")/harness.sh"

fastest=$(cpu_backends | tail -n 1)
[[ $fastest != portable ]] || skip "this CPU runs only the portable back end"

# expect_agreement CLIENT_BACKEND SERVER_BACKEND
expect_agreement() {
  local group
  TRELLIS_BACKEND=$2 start_server s_server "${all_groups[@]}"
  for group in "${all_groups[@]}"; do
    TRELLIS_BACKEND=$1 expect_handshake "$group"
  done
  stop_server
}

expect_agreement portable "$fastest"
expect_agreement "$fastest" portable
