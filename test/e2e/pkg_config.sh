#!/usr/bin/env bash
# Programs build against the installed library through pkg-config, and see only trellis_ names.

source "$(dirname "$0")/harness.sh"

for command in cmake pkg-config cc nm readelf; do
  require_command "$command"
done

DESTDIR=$work/staged quietly cmake --install "$build_dir" --prefix /opt/trellis \
  --component Unspecified
PKG_CONFIG_PATH=$(dirname "$(find "$work/staged" -name trellis.pc)")
export PKG_CONFIG_PATH
libdir=$(dirname "$PKG_CONFIG_PATH")

for library in libtrellis libtrellis-bn; do
  expect_equal "foreign names in $library.so" "" \
    "$(nm --dynamic --defined-only "$libdir/$library.so" | awk '$3 !~ /^trellis_/')"
  expect_equal "foreign names in $library.a" "" \
    "$(nm --extern-only --defined-only "$libdir/$library.a" | awk 'NF == 3 && $3 !~ /^trellis_/')"
done
readelf --dynamic "$libdir/libtrellis.so" >"$work/dynamic"
expect_line "the soname" 'SONAME.*\[libtrellis\.so\.0\]' "$work/dynamic"
if grep -q 'libcrypto\|libssl' "$work/dynamic"; then die "the library needs OpenSSL"; fi

# expect_program WHAT OUTPUT COMPILER ARGUMENT...
expect_program() {
  quietly "${@:3}" -Wall -Wextra -Wpedantic -Werror -o "$work/program"
  LD_LIBRARY_PATH=$libdir "$work/program" >"$work/output"
  expect_line "$1" "$2" "$work/output"
}

read -ra shared < <(pkg-config --cflags --libs trellis)
read -ra static < <(pkg-config --cflags --libs --static trellis)
expect_program "the demo, shared" 'exchanges agree$' cc -std=c99 "$root/demo/batch.c" "${shared[@]}"
expect_program "the demo, static" 'exchanges agree$' cc "$root/demo/batch.c" \
  "${static[@]/#-ltrellis/-l:libtrellis.a}"

# take_example PAGE
take_example() {
  awk '/^```c$/ { on = 1; next } on && /^```$/ { exit } on' "$root/docs/$1" >"$work/example.c"
}

take_example library.md
expect_program "the example in the docs" '^success$' cc "$work/example.c" "${shared[@]}"
if command -v c++ >/dev/null; then
  expect_program "the same as C++" '^success$' c++ -x c++ "$work/example.c" "${shared[@]}"
fi

read -ra shared < <(pkg-config --cflags --libs trellis-bn)
read -ra static < <(pkg-config --cflags --libs --static trellis-bn)
take_example bn.md
expect_program "the BN example, shared" '^F*E0*1$' cc -std=c99 "$work/example.c" "${shared[@]}"
expect_program "the BN example, static" '^F*E0*1$' cc "$work/example.c" \
  "${static[@]/#-ltrellis-bn/-l:libtrellis-bn.a}"
