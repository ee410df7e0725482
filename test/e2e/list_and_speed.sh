#!/usr/bin/env bash
# From OpenSSL 3.5 on: `openssl list -tls-groups` has every group, and `openssl speed` times a KEM.

source "$(dirname "$0")/harness.sh"

# groups_of OPTION: the provider's groups among those that `list -tls-groups` prints.
groups_of() {
  run_openssl list -tls-groups "$1" >"$work/list"
  tr : '\n' <"$work/list" | { grep -xF -f <(printf '%s\n' "${all_groups[@]}") || true; } | sort
}

everything=$(printf '%s\n' "${all_groups[@]}" | sort)
expect_equal "TLS 1.3 has every group" "$everything" "$(groups_of -tls1_3)"
expect_line "beside OpenSSL's own" '(^|:)X25519MLKEM768(:|$)' "$work/list"
expect_equal "TLS 1.2 has none" "" "$(groups_of -tls1_2)"

write_config "$work/off.cnf" 'code_point.saber = off'
expect_equal "a group that is off is not listed" "$(grep -vx saber <<<"$everything")" \
  "$(OPENSSL_CONF=$work/off.cnf groups_of -tls1_3)"

# Each of the three operations takes a second, so one KEM stands for all. To find it, speed puts
# every KEM of every provider in a table of fixed size.
run_openssl speed -seconds 1 -elapsed x25519_saber >"$work/speed" 2>&1 ||
  die "openssl speed failed" "$work/speed"
expect_line "speed has three rates" '^ *x25519_saber( +[0-9.]+s){3}( +[1-9][0-9.]*){3}$' "$work/speed"
