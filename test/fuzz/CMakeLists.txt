# The fuzz targets: see docs/fuzzing.md. Without TRELLIS_FUZZ they are only compiled, so that the
# compilers' warnings and clang-tidy reach them.

if(TRELLIS_FUZZ)
  # The arithmetic compares no data, so tracing its comparisons would only slow it down. And Clang
  # takes minutes over one instrumented table if it unrolls the loops, which _Pragma asks for.
  set(arithmetic trellis_bignum trellis_core)
  foreach(backend IN LISTS TRELLIS_BACKENDS)
    list(TRANSFORM TRELLIS_SETS REPLACE ".+" "kem_\\0_${backend}" OUTPUT_VARIABLE tables)
    list(APPEND arithmetic keccak_${backend} ${tables})
  endforeach()
  if(avx2 IN_LIST TRELLIS_BACKENDS)
    list(APPEND arithmetic ring_avx2_single ring_avx2_pair)
  endif()
  foreach(target IN LISTS arithmetic)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:-fno-sanitize-coverage=trace-cmp;-D_Pragma(x)=;-Wno-builtin-macro-redefined>")
  endforeach()
endif()
