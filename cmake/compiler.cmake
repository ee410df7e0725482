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
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 -Wundef -fstack-protector-strong)
# Lazy binding would also save the vector registers, secrets and all, deep in the stack.
add_link_options(LINKER:-z,relro,-z,now,-z,noexecstack)

if(TRELLIS_WERROR)
  add_compile_options(-Werror)
endif()
if(TRELLIS_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(TRELLIS_SANITIZE)
endif()
if(TRELLIS_VALGRIND)
  add_compile_definitions(TRELLIS_VALGRIND)
  add_compile_options(-gdwarf-4) # Valgrind 3.19 cannot read Clang's DWARF 5
endif()
