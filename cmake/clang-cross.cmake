# Cross-compiles what needs no OpenSSL, with Clang and Debian's cross libraries and binutils:
#
#   cmake -B build-s390x -DCMAKE_TOOLCHAIN_FILE=cmake/clang-cross.cmake \
#         -DTRELLIS_TARGET=s390x-linux-gnu

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TRELLIS_TARGET)
if(NOT TRELLIS_TARGET)
  message(FATAL_ERROR "Set TRELLIS_TARGET to a GNU triplet, such as s390x-linux-gnu.")
endif()

set(CMAKE_SYSTEM_NAME Linux)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${TRELLIS_TARGET})
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET ${TRELLIS_TARGET})
set(CMAKE_ASM_COMPILER_TARGET ${TRELLIS_TARGET})
set(CMAKE_LINKER ${TRELLIS_TARGET}-ld CACHE FILEPATH "The linker")
set(CMAKE_OBJCOPY ${TRELLIS_TARGET}-objcopy CACHE FILEPATH "objcopy")

set(TRELLIS_PROVIDER OFF CACHE BOOL "Build the OpenSSL provider, which needs OpenSSL's headers")
set(TRELLIS_CUDA OFF CACHE BOOL "Build the CUDA module, where the CUDA Toolkit is installed")
