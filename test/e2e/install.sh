#!/usr/bin/env bash
# `cmake --install` gives a module that works from where it was put.

source "$(dirname "$0")/harness.sh"

require_command cmake
# DESTDIR confines even an absolute destination. Naming the default component leaves alone the
# install_manifest.txt of a real installation.
DESTDIR=$work/staged quietly cmake --install "$build_dir" --prefix /opt/trellis \
  --component Unspecified

module=$(find "$work/staged" -name trellis.so)
[[ -f $module ]] || die "expected one installed trellis.so, found: $module"
OPENSSL_CONF=$work/installed.cnf
write_config "$OPENSSL_CONF"

start_server s_server "${sample_groups[@]}"
for group in "${sample_groups[@]}"; do
  expect_handshake "$group"
done
stop_server
