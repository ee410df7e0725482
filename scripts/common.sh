# What every script starts with: strict mode, the repository's root, and messages.
# shellcheck shell=bash

set -euo pipefail
shopt -s inherit_errexit

# shellcheck disable=SC2034 # for the scripts that source this file
root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATH=$PATH:/usr/sbin:/sbin # where Debian keeps nginx, outside an ordinary user's path

heading() {
  printf '\n== %s\n' "$*"
}

# die MESSAGE [LOG]: ends the script with MESSAGE, after the end of LOG if there is one.
die() {
  if [[ -s ${2-} ]]; then tail -n 40 "$2" | cut -c -200 >&2; fi
  printf '%s: error: %s\n' "$0" "$1" >&2
  exit 1
}

# quietly COMMAND...: shows the output of COMMAND only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  printf '%s\n' "$output" >&2
  die "this command failed: $*"
}
