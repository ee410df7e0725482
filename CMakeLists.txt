cmake_minimum_required(VERSION 3.18)
project(trellis VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "LizarMong, SABER and NTRU as TLS 1.3 groups for OpenSSL 3")

option(TRELLIS_PROVIDER "Build the OpenSSL provider, which needs OpenSSL's headers" ON)
option(TRELLIS_CUDA "Build the CUDA module, where the CUDA Toolkit is installed" ON)
option(TRELLIS_AVR "Build the squaring library for the ATmega128, which needs avr-gcc" OFF)
option(TRELLIS_TESTS "Build the tests, where CMocka is installed" ON)
option(TRELLIS_WERROR "Treat warnings as errors" OFF)
option(TRELLIS_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TRELLIS_VALGRIND "Tell Valgrind where secrets become public, for the constant-time test" OFF)

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/backends.cmake)

include(cmake/cuda.cmake)
if(TRELLIS_AVR)
  include(cmake/avr.cmake)
endif()

add_subdirectory(provider/kem)
add_subdirectory(bignum)
include(cmake/library.cmake)
add_subdirectory(tools)

if(TRELLIS_PROVIDER)
  find_package(OpenSSL 3.0)
  if(OPENSSL_FOUND)
    add_subdirectory(provider)
  else()
    message(WARNING "OpenSSL 3's headers (Debian: libssl-dev) are missing: building no provider.")
    set(TRELLIS_PROVIDER OFF)
  endif()
endif()

if(TRELLIS_TESTS)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(test/gpu_check)
endif()

install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
