# The language, warnings and hardening of every target.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "Trellis needs GCC or Clang: its constant-time barriers use their asm syntax.")
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_DEFAULT_SOURCE TRELLIS_VERSION="${PROJECT_VERSION}")
# Options for the host's compilers. nvcc gets its own in cuda.cmake.
function(add_host_options languages)
  foreach(option ${ARGN})
    add_compile_options($<$<COMPILE_LANGUAGE:${languages}>:${option}>)
  endforeach()
endfunction()
add_host_options(C,CXX -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wformat=2 -Wundef
                 -fstack-protector-strong)
add_host_options(C -Wstrict-prototypes -Wmissing-prototypes)
# Lazy binding would also save the vector registers, secrets and all, deep in the stack.
add_link_options(LINKER:-z,relro,-z,now,-z,noexecstack)

if(TRELLIS_WERROR)
  add_host_options(C,CXX -Werror)
endif()
if(TRELLIS_FUZZ)
  if(NOT CMAKE_C_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "TRELLIS_FUZZ needs Clang: set CMAKE_C_COMPILER.")
  endif()
  set(TRELLIS_SANITIZE ON)
  add_host_options(C -fsanitize=fuzzer-no-link)
endif()
if(TRELLIS_SANITIZE)
  add_host_options(C,CXX -fsanitize=address,undefined -fno-sanitize-recover=all
                   -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(TRELLIS_SANITIZE)
endif()
if(TRELLIS_COVERAGE)
  add_host_options(C --coverage -O1) # with no optimisation, the schemes outgrow their stack
  add_link_options(--coverage)
endif()
if(TRELLIS_VALGRIND)
  add_compile_definitions(TRELLIS_VALGRIND)
endif()
