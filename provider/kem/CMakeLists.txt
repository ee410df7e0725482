# trellis_core: the KEMs on every back end, with no dependency but the C library.

add_library(trellis_core STATIC registry.c run.c ${PROJECT_SOURCE_DIR}/backends/backend.c
                                ${PROJECT_SOURCE_DIR}/backends/sponge.c)

foreach(backend IN LISTS TRELLIS_BACKENDS)
  add_library(keccak_${backend} OBJECT ${PROJECT_SOURCE_DIR}/backends/${backend}/keccak.c)
  trellis_use_backend(keccak_${backend} ${backend})
  target_sources(trellis_core PRIVATE $<TARGET_OBJECTS:keccak_${backend}>)

  foreach(set IN LISTS TRELLIS_SETS)
    set(table kem_${set}_${backend})
    add_library(${table} OBJECT ${TRELLIS_SCHEME_${set}}.c)
    trellis_use_backend(${table} ${backend})
    trellis_use_set(${table} ${set})
    target_compile_definitions(${table} PRIVATE KEM_TABLE=${table})
    target_sources(trellis_core PRIVATE $<TARGET_OBJECTS:${table}>)
  endforeach()
endforeach()
