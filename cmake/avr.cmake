# libtrellis-avr.a: squaring for the ATmega128. A CMake build has one C compiler, the host's, which
# the tests need to drive the simulator, so avr-gcc runs through custom commands.

find_program(AVR_GCC avr-gcc)
find_program(AVR_AR avr-ar)
if(NOT AVR_GCC OR NOT AVR_AR)
  message(FATAL_ERROR "TRELLIS_AVR needs avr-gcc and avr-ar (Debian: gcc-avr and avr-libc).")
endif()

set(AVR_COMPILE ${AVR_GCC} -mmcu=atmega128 -Wall -Wextra)
if(TRELLIS_WERROR)
  list(APPEND AVR_COMPILE -Werror -Wa,--fatal-warnings)
endif()
set(AVR_SOURCE_DIR ${PROJECT_SOURCE_DIR}/bignum/avr)
set(AVR_LIBRARY ${PROJECT_BINARY_DIR}/libtrellis-avr.a)

add_custom_command(OUTPUT ${AVR_LIBRARY} BYPRODUCTS avr-square.o
                   COMMAND ${AVR_COMPILE} -c ${AVR_SOURCE_DIR}/square.S -o avr-square.o
                   COMMAND ${AVR_AR} rcs ${AVR_LIBRARY} avr-square.o
                   DEPENDS ${AVR_SOURCE_DIR}/square.S ${AVR_SOURCE_DIR}/square.inc VERBATIM)
add_custom_target(trellis_avr ALL DEPENDS ${AVR_LIBRARY})
