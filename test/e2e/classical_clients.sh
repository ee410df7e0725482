#!/usr/bin/env bash
# Usage: classical_clients.sh s_server|nginx
#
# A server that lists every group first still serves TLS 1.2, and clients with no provider.

source "$(dirname "$0")/harness.sh"

expect_tls12() {
  expect_line "$1 speaks TLS 1.2" '^New, TLSv1\.2, Cipher is ECDHE-' "$client_log"
  expect_line "$1 agrees on X25519" '^(Server|Peer) Temp Key: X25519' "$client_log"
}

start_server "$1" "${all_groups[@]}" X25519 prime256v1

OPENSSL_CONF=/dev/null handshake X25519:prime256v1 -tls1_2
expect_tls12 "a client with no provider"

handshake "$(group_list "${all_groups[@]}" X25519 prime256v1)" -tls1_2
expect_tls12 "a client that lists every group"

OPENSSL_CONF=/dev/null handshake X25519 -tls1_3
expect_equal "TLS 1.3 with no provider" $'ClientHello 0x001d 32\nServerHello 0x001d 32' \
  "$(key_shares)"

stop_server
