#!/usr/bin/env bash
# Usage: resumption.sh s_server|nginx
#
# A session resumes from its ticket, and the resumed handshake still runs the KEM.

source "$(dirname "$0")/harness.sh"

start_server "$1" "${sample_groups[@]}"
for group in "${sample_groups[@]}"; do
  expect_handshake "$group" -sess_out "$work/$group.session"
  expect_line "the first session is new" '^New, TLSv1\.3' "$client_log"
  expect_handshake "$group" -sess_in "$work/$group.session"
  expect_line "the second is resumed" '^Reused, TLSv1\.3' "$client_log"
done
stop_server
