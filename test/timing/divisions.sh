#!/usr/bin/env bash
# Usage: divisions.sh OBJDUMP PLANTS FILE...
#
# Fails if an object or an archive holds a division: an instruction, or a call of the compiler's
# helper. Their time can depend on their operands, and Valgrind does not report them. The scan must
# first find one in each function of PLANTS, the object of planted_divisions.c.

source "$(dirname "$0")/../../scripts/common.sh"

(($# >= 3)) || die "usage: $0 OBJDUMP PLANTS FILE..."
objdump=$1

# Prints the object, the function and the instruction or helper of each division.
scan() {
  "$objdump" --disassemble --reloc --no-show-raw-insn "$@" | awk '
    /file format/ { object = $1; next }
    /^[0-9a-f]+ <.*>:$/ { name = $2; functions++; next }
    $2 ~ /^(v|i|u|s|f|fi)?div/ { print object, name, $2 }
    $2 ~ /^R_/ && $3 ~ /^__u?(div|mod)/ { print object, name, $3 }
    END { exit !functions }
  ' || die "could not disassemble $*"
}

planted=$(scan "$2")
for name in quotient remainder signed wide float; do
  [[ $planted == *"<planted_$name>:"* ]] || die "the scan missed planted_$name in $2"
done

found=$(scan "${@:3}")
[[ -z $found ]] || die "there are divisions in"$'\n'"$(uniq <<<"$found")"
