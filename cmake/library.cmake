# libtrellis, the public C library: trellis_shared and trellis_static. It needs no OpenSSL.

find_package(Threads REQUIRED)

set(library_sources batch.c batch_gpu.c batch_operations.c batch_random.c
                    library_calls.c library_gpu.c library_key.c library_sets.c)
list(TRANSFORM library_sources PREPEND ${PROJECT_SOURCE_DIR}/provider/kem/)
add_library(trellis_library_objects OBJECT ${library_sources})
target_include_directories(trellis_library_objects PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(trellis_library_objects PRIVATE _GNU_SOURCE) # for secure_getenv

# The soname's number is not the project's: it would change only if old programs broke.
add_library(trellis_shared SHARED $<TARGET_OBJECTS:trellis_library_objects>)
set_target_properties(trellis_shared PROPERTIES SOVERSION 0 VERSION ${PROJECT_VERSION})
target_link_libraries(trellis_shared PRIVATE trellis_gpu)
target_link_options(trellis_shared PRIVATE LINKER:--exclude-libs,ALL
                                           LINKER:-Bsymbolic-functions)
if(NOT TRELLIS_SANITIZE) # Clang leaves the sanitizers' run time to the program
  target_link_options(trellis_shared PRIVATE LINKER:--no-undefined)
endif()

# An archive ignores visibility, and names such as kem_find would collide with the program's. So
# it holds one object, linked in advance, in which all but the public names are local.
set(library_object ${PROJECT_BINARY_DIR}/libtrellis.o)
add_custom_command(OUTPUT ${library_object}
  COMMAND ${CMAKE_LINKER} -r -o ${library_object} $<TARGET_OBJECTS:trellis_library_objects>
          $<TARGET_FILE:trellis_gpu> $<TARGET_FILE:trellis_core>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${library_object}
  DEPENDS trellis_library_objects $<TARGET_OBJECTS:trellis_library_objects> trellis_gpu trellis_core
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(trellis_static STATIC ${library_object})

foreach(target trellis_shared trellis_static)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME trellis LINKER_LANGUAGE C)
  target_include_directories(${target} INTERFACE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

# The file finds the library from its own place, since `cmake --install --prefix` can move both.
file(RELATIVE_PATH library_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/trellis.pc.in ${PROJECT_BINARY_DIR}/trellis.pc @ONLY)

install(TARGETS trellis_shared trellis_static)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/trellis TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/trellis.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
