# The harness, with a client that sends a key share of the test's choosing, as s_client cannot.
# Bytes are written as upper-case hexadecimal throughout.
# shellcheck shell=bash

source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

# Prints the share that s_client sent in the last handshake.
last_client_share() {
  awk '/key_exchange:/ { print $NF; exit }' "$client_trace"
}

# vector WIDTH BYTES: prints BYTES after their length, which takes WIDTH bytes (RFC 8446, 3.4).
vector() {
  printf '%0*X%s' $((2 * $1)) $((${#2} / 2)) "$2"
}

# zeros COUNT
zeros() {
  printf '%0*d' $((2 * $1)) 0
}

# client_hello GROUP SHARE: prints a record with the least that TLS 1.3 asks of a ClientHello.
client_hello() {
  local group shares extensions hello
  printf -v group %04X "${code_point_of[$1]}"
  shares=$(vector 2 "$group$(vector 2 "$2")")

  extensions=002B0003020304             # supported_versions: TLS 1.3
  extensions+=000D000400020403          # signature_algorithms: ECDSA on P-256
  extensions+=000A00040002$group        # supported_groups
  extensions+=0033$(vector 2 "$shares") # key_share

  hello=0303$(zeros 32)00 # legacy version, random, no session
  hello+=000213010100     # TLS_AES_128_GCM_SHA256, no compression
  hello+=$(vector 2 "$extensions")

  echo "160303$(vector 2 "01$(vector 3 "$hello")")"
}

# receive COUNT: prints the next COUNT bytes of the standard input, or as many as arrive.
receive() {
  timeout --foreground "$PATIENCE" head -c "$1" | basenc --base16 --wrap 0
}

# send_share GROUP SHARE: prints the server's first record, as "alert DESCRIPTION" for a fatal
# alert and as "ServerHello BYTES" for a ServerHello.
send_share() {
  local connection header record
  exec {connection}<>"/dev/tcp/127.0.0.1/$port"
  client_hello "$1" "$2" | basenc --base16 --decode >&"$connection"
  header=$(receive 5 <&"$connection")
  ((${#header} == 10)) || die "the server hung up without an answer" "$server_log"
  record=$(receive $((16#${header:6})) <&"$connection")
  exec {connection}>&-

  case ${header:0:2}:$record in
  15:02??) echo "alert $((16#${record:2}))" ;;
  16:02*) echo "ServerHello $record" ;;
  *) echo "record $header$record" ;;
  esac
}
