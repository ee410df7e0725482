#!/usr/bin/env bash
# Usage: retry.sh s_server|nginx
#
# A HelloRetryRequest moves a client to one of the provider's groups, and away from one.

source "$(dirname "$0")/harness.sh"

x25519_shares=$'ClientHello 0x001d 32\nServerHello 0x001d 32'

# expect_retry FIRST SECOND FIRST_SHARES SECOND_SHARES: the client sends a share for FIRST, which
# the server lacks, and is asked for SECOND.
expect_retry() {
  local code_point
  read -r _ code_point _ <<<"$4"
  handshake "$1:$2"
  expect_equal "retry from $1 to $2" \
    "$(printf '%s\n' "${3%%$'\n'*}" "HelloRetryRequest $code_point" "$4")" "$(key_shares)"
}

start_server "$1" "${sample_groups[@]}"
for group in "${sample_groups[@]}"; do
  expect_retry X25519 "$group" "$x25519_shares" "$(shares_of "$group")"
done
expect_retry firesaber saber "$(shares_of firesaber)" "$(shares_of saber)"
stop_server

start_server "$1" X25519
expect_retry x25519_saber X25519 "$(shares_of x25519_saber)" "$x25519_shares"
stop_server
