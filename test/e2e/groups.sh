#!/usr/bin/env bash
# Usage: groups.sh s_server|async|nginx
#
# Every group completes a handshake, at its code point and with shares of the right lengths.

source "$(dirname "$0")/harness.sh"

client_options=()
if [[ $1 == async ]]; then client_options=(-async); fi

start_server "$1" "${all_groups[@]}"
for group in "${all_groups[@]}"; do
  expect_handshake "$group" "${client_options[@]}"
done
stop_server
