# What .ci/other-cpus runs under QEMU. It needs neither CMocka nor OpenSSL, nor GMP.

add_executable(calculator calculator.c)
target_link_libraries(calculator PRIVATE trellis_bignum)

add_custom_target(known_answer_programs)
add_dependencies(known_answer_programs calculator check-vectors)
