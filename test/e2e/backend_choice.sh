#!/usr/bin/env bash
# `openssl list -providers -verbose` shows the back end: the fastest that the CPU has, unless the
# configuration names one, unless TRELLIS_BACKEND does.

source "$(dirname "$0")/harness.sh"

unset TRELLIS_BACKEND
fastest=$(cpu_backends | tail -n 1)
expect_equal "the default" "$fastest" "$(backend_in_use)"

OPENSSL_CONF=$work/openssl.cnf
for configured in $(cpu_backends); do
  write_config "$OPENSSL_CONF" "backend = $configured"
  expect_equal "backend = $configured" "$configured" "$(backend_in_use)"
  for forced in $(cpu_backends); do
    expect_equal "TRELLIS_BACKEND=$forced over it" "$forced" \
      "$(TRELLIS_BACKEND=$forced backend_in_use)"
  done
done
