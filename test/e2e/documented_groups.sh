#!/usr/bin/env bash
# The table in docs/algorithms.md has the rows of algorithms.def, with the specified share lengths.

source "$(dirname "$0")/harness.sh"

table=$root/docs/algorithms.md
for group in "${all_groups[@]}"; do
  kem=${kem_of[$group]}
  point=${point_bytes[${curve_of[$group]}]}
  row="| \`$group\` | ${code_point_of[$group]} | $((point + public_key_bytes[$kem]))"
  row+=" | $((point + ciphertext_bytes[$kem])) |"
  grep -qF "$row" "$table" || die "docs/algorithms.md lacks the row: $row"
done
(($(grep -c '^| .* | 0x' "$table") == ${#all_groups[@]})) || die "docs/algorithms.md has extra rows"
