#!/usr/bin/env bash
# A client with `key_pool` set shows it, and completes handshakes with a server that has none.

source "$(dirname "$0")/harness.sh"

pooled=$work/pooled.cnf
write_config "$pooled" 'key_pool = 32'
OPENSSL_CONF=$pooled run_openssl list -providers -verbose >"$work/providers"
if grep -q 'key pool unavailable' "$work/providers"; then
  skip "this system cannot wipe memory on fork"
fi
expect_line "the pool is in force" 'build info: .*, key pool 32,' "$work/providers"

start_server s_server "${sample_groups[@]}"
for group in "${sample_groups[@]}"; do
  OPENSSL_CONF=$pooled expect_handshake "$group"
done
stop_server
