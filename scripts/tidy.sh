# Runs clang-tidy on a compilation database.
# shellcheck shell=bash

source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# run_tidy FOLDER [OPTION...]: checks each entry of FOLDER/compile_commands.json.
run_tidy() {
  local database=$1
  # The analyser's default budget for a function is several times this, and so is its time.
  local budget=(--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=30000})
  heading "clang-tidy, on $(jq length "$database/compile_commands.json") translation units"
  # A large macro expansion can hold clang-tidy for longer than CI has, so each file has a time limit.
  # The count of warnings is of those that it suppressed in system headers.
  jq --raw-output 'map(.file) | unique[]' "$database/compile_commands.json" |
    xargs -d '\n' -n 1 -P "$(nproc)" timeout --foreground --verbose 300 \
      clang-tidy -p "$database" --quiet --warnings-as-errors='*' "${budget[@]}" "${@:2}" 2>&1 |
    sed -E '/^[0-9]+ warnings? generated\.$/d'
}
