#!/usr/bin/env bash
# The module exports its entry point and nothing else, so it cannot collide with its host.

source "$(dirname "$0")/harness.sh"

require_command nm
expect_equal "exported symbols" OSSL_provider_init \
  "$(nm --dynamic --defined-only "$module" | awk '{ print $NF }')"
