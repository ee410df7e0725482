#!/usr/bin/env bash
# Settings move a group's code point on the wire, or switch the group off, and touch no other.

source "$(dirname "$0")/harness.sh"

changed=$work/changed.cnf
write_config "$changed" 'code_point.saber = 0xfe42' 'code_point.x25519_ntru_hrss701 = 65091' \
  'code_point.ntru_hps40961229 = off'

# expect_moved GROUP CODE_POINT
expect_moved() {
  OPENSSL_CONF=$changed handshake "$1"
  expect_equal "$1 is at $2" "$(shares_of "$1" "$2")" "$(key_shares)"
  expect_no_common_group "$1" # for a client that still has the old code point
}

OPENSSL_CONF=$changed start_server s_server saber x25519_ntru_hrss701 p521_ntru_hps40961229
expect_moved saber 0xfe42
expect_moved x25519_ntru_hrss701 0xfe43
OPENSSL_CONF=$changed expect_handshake p521_ntru_hps40961229
stop_server

start_server s_server ntru_hps40961229
expect_handshake ntru_hps40961229
if OPENSSL_CONF=$changed try_handshake ntru_hps40961229; then
  die "a client used a group that is switched off"
fi
expect_line "a group that is off cannot be listed" '\(-groups, ntru_hps40961229\) failed' \
  "$client_log"
stop_server
