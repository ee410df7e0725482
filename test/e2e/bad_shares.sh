#!/usr/bin/env bash
# Usage: bad_shares.sh s_server|nginx
#
# A server answers a malformed share with illegal_parameter (47), and goes on serving.

source "$(dirname "$0")/raw_hello.sh"

# expect_refusal WHAT SHARE
expect_refusal() {
  expect_equal "$group: $1" "alert 47" "$(send_share "$group" "$2")"
}

# expect_bad_points_refused POINT PUBLIC_KEY: the two halves of a good hybrid share.
expect_bad_points_refused() {
  local point=$1 key=$2
  local length=$((${#point} / 2))
  expect_refusal "no point" "$key"
  expect_refusal "no KEM key" "$point"
  expect_refusal "an all-zero point" "$(zeros $length)$key"

  if [[ ${curve_of[$group]} == x* ]]; then
    expect_refusal "a point of order 4" "01$(zeros $((length - 1)))$key"
    return
  fi
  local x_and_y=${point:2} last_digit=$((16#${point: -1}))
  local x=${x_and_y:0:length-1} parity=$((last_digit & 1))
  expect_refusal "a point off the curve" "${point%?}$(printf %X $((last_digit ^ 1)))$key"
  expect_refusal "a compressed point" "0$((2 + parity))$x$key"
  expect_refusal "a point in hybrid form" "0$((6 + parity))$x_and_y$key"
}

start_server "$1" "${sample_groups[@]}"
for group in "${sample_groups[@]}"; do
  expect_handshake "$group"
  share=$(last_client_share)

  # The control: were the ClientHello itself at fault, the refusals would prove nothing.
  answer=$(send_share "$group" "$share")
  expect_equal "$group: the intact share" ServerHello "${answer%% *}"

  expect_refusal "one byte short" "${share%??}"
  expect_refusal "one byte long" "${share}00"
  expect_refusal "a single byte" "${share:0:2}"
  digits=$((2 * ${point_bytes[${curve_of[$group]}]}))
  if ((digits > 0)); then expect_bad_points_refused "${share:0:digits}" "${share:digits}"; fi

  expect_handshake "$group"
done
stop_server
