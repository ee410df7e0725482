# The trellis command. No test here depends on how long anything takes.

foreach(unit statistics text trial)
  add_cmocka_test(test_command_${unit} test_${unit}.c)
  target_link_libraries(test_command_${unit} PRIVATE command_base)
endforeach()

add_library(test_peer MODULE peer.c)
target_link_libraries(test_peer PRIVATE trellis_core)

foreach(script modes formats errors bignum)
  add_test(NAME bench_${script} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bench_${script}.sh
                                        ${PROJECT_BINARY_DIR} $<TARGET_FILE:test_peer>)
  set_tests_properties(bench_${script} PROPERTIES TIMEOUT 300)
endforeach()
