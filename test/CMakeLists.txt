# Each folder holds one kind of test. CTest runs them all; test/run is the front door.

find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
include(CheckLanguage)
check_language(CXX) # for the CUDA simulator
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY OR NOT CMAKE_CXX_COMPILER OR NOT TRELLIS_PROVIDER)
  message(STATUS "Building no tests: they need CMocka, a C++ compiler and the provider")
  return()
endif()

# add_cmocka_test(NAME SOURCE...): the program and CTest test NAME. Exit status 77 means skipped.
function(add_cmocka_test name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(${name} PRIVATE ${CMOCKA_LIBRARY})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_subdirectory(core)
add_subdirectory(cuda)
add_subdirectory(library)
add_subdirectory(provider)
add_subdirectory(e2e)
add_subdirectory(tools)
