add_executable(check-vectors check_vectors.c vector_file.c)
target_link_libraries(check-vectors PRIVATE trellis_core)
set_target_properties(check-vectors PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
