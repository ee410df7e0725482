# Cross-compiles for AArch64 with Debian's toolchain and its arm64 libraries:
#
#   cmake -B build-aarch64 -DCMAKE_TOOLCHAIN_FILE=cmake/aarch64.cmake
#
# CTest then runs the programs under QEMU, as the CPU that QEMU_CPU names. A build on an Arm machine
# does not use this file.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)

# Left alone, pkg-config would point at the host's libraries, and nvcc would compile for the host.
set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/aarch64-linux-gnu/pkgconfig)
set(TRELLIS_CUDA OFF CACHE BOOL "Build the CUDA module, where the CUDA Toolkit is installed")
