#!/usr/bin/env bash
# From OpenSSL 3.5 on: the provider's groups share a list with X25519MLKEM768, either side can pick
# either, and they obey the marks of a list: * sends a share, / ranks, ? is optional, - removes.

source "$(dirname "$0")/harness.sh"

mlkem=X25519MLKEM768 ours=x25519_saber
declare -A offer=([$mlkem]='ClientHello 0x11ec 1216' [$ours]=$(shares_of $ours | head -n 1))
declare -A answer=([$mlkem]='ServerHello 0x11ec 1120' [$ours]=$(shares_of $ours | tail -n 1))

# expect_pick CLIENT_LIST PICKED SHARE...: the client sends each SHARE and gets PICKED, after a retry
# if that is not among them.
expect_pick() {
  local picked=$2 group code_point wanted=()
  for group in "${@:3}"; do
    wanted+=("${offer[$group]}")
  done
  if [[ " ${*:3} " != *" $picked "* ]]; then
    read -r _ code_point _ <<<"${offer[$picked]}"
    wanted+=("HelloRetryRequest $code_point" "${offer[$picked]}")
  fi
  handshake "$1"
  expect_equal "$1 gets $picked" "$(printf '%s\n' "${wanted[@]}" "${answer[$picked]}")" \
    "$(key_shares)"
  expect_line "and names it" "^Negotiated TLS1.3 group: $picked\$" "$client_log"
}

for pair in "$ours $mlkem" "$mlkem $ours"; do
  read -r first second <<<"$pair"

  heading "A server with $first:$second takes the client's choice"
  start_s_server "$first:$second"
  expect_pick "$first:$second" "$first" "$first"
  expect_pick "$second:$first" "$second" "$second"
  expect_pick "$first:*$second" "$second" "$second"
  expect_pick "*$second:*$first" "$second" "$second" "$first"
  stop_server

  heading "A server with $first/$second has its own way"
  start_s_server "$first/$second"
  expect_pick "$second:$first" "$first" "$second"
  expect_pick "*$second:*$first" "$first" "$second" "$first"
  expect_pick "$first:$second:-$first" "$second" "$second"
  stop_server
done

heading "One list for machines with and without the provider"
list="?$ours/$mlkem"
start_s_server "$list"
expect_pick "$list" $ours $ours
OPENSSL_CONF=/dev/null expect_pick "$list" $mlkem $mlkem
stop_server
