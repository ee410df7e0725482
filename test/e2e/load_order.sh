#!/usr/bin/env bash
# The provider serves before and after `default`, from a configuration file and from flags.

source "$(dirname "$0")/harness.sh"

# Both ends of each handshake load the providers in the same way.
expect_handshakes() {
  start_s_server x25519_saber:p256_lightsaber:X25519 "$@"
  expect_handshake x25519_saber "$@"
  expect_handshake p256_lightsaber "$@"
  handshake X25519 "$@"
  stop_server
}

# The other tests have `default` first in a file.
sed -e '/^default = /{h;d}' -e '/^trellis = /G' "$OPENSSL_CONF" >"$work/first.cnf"
expect_equal "the file's order" $'trellis\ndefault' \
  "$(sed -n 's/^\(default\|trellis\) = .*/\1/p' "$work/first.cnf")"
OPENSSL_CONF=$work/first.cnf expect_handshakes

OPENSSL_CONF=/dev/null
expect_handshakes -provider-path "$build_dir" -provider default -provider trellis
expect_handshakes -provider-path "$build_dir" -provider trellis -provider default
