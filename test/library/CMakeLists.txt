# libtrellis as a program sees it, with the core as an oracle.

foreach(topic batch calls system)
  add_cmocka_test(library_${topic} test_${topic}.c exchanges.c)
  target_link_libraries(library_${topic} PRIVATE trellis_core)
endforeach()
target_link_libraries(library_batch PRIVATE trellis_shared)
target_link_libraries(library_calls PRIVATE trellis_shared)

# The linker puts this test between the library and the system.
target_link_libraries(library_system PRIVATE trellis_static)
target_link_options(library_system PRIVATE
  LINKER:--wrap=malloc,--wrap=free,--wrap=pthread_create,--wrap=syscall)

add_executable(demo_batch ${PROJECT_SOURCE_DIR}/demo/batch.c)
target_link_libraries(demo_batch PRIVATE trellis_shared)
add_test(NAME demo_batch COMMAND demo_batch)
