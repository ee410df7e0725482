# The cross build for AArch64, in build-aarch64/.
# shellcheck shell=bash

source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"
source "$root/scripts/build.sh"

# The arm64 libraries install beside the host's. The host's compiler builds the QEMU plugin.
need_cross_packages() {
  need_packages gcc libc6-dev make cmake gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user \
    libssl-dev:arm64 libcmocka-dev:arm64 libgmp-dev:arm64
}

configure_aarch64() {
  need_cross_packages
  configure build-aarch64 -DCMAKE_TOOLCHAIN_FILE="$root/cmake/aarch64.cmake" -DTRELLIS_WERROR=ON
}

# Leaves Debian's arm64 openssl in build-aarch64/openssl/. Installing it would remove the host's.
unpack_arm64_openssl() {
  local folder=$root/build-aarch64/openssl
  [[ ! -x $folder/usr/bin/openssl ]] || return 0

  heading "Unpacking Debian's openssl:arm64 in build-aarch64/openssl/"
  rm -rf "$folder"
  mkdir -p "$folder"
  (cd "$folder" && quietly apt-get download openssl:arm64)
  dpkg -x "$folder"/openssl_*.deb "$folder"
}
