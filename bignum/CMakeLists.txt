# trellis_bignum: squaring, Montgomery arithmetic, powers and RSA. It needs only the C library.

add_library(trellis_bignum STATIC context.c limbs.c modulus.c path.c power.c ring.c ring_words.c
                                  rsa.c words_portable.c)
target_link_libraries(trellis_bignum PUBLIC trellis_core) # for backend.c

if(avx2 IN_LIST TRELLIS_BACKENDS)
  set(ways 0)
  foreach(name ring_avx2_single ring_avx2_pair)
    math(EXPR ways "${ways} + 1")
    add_library(${name} OBJECT avx2/ring.c)
    target_compile_options(${name} PRIVATE ${TRELLIS_FLAGS_avx2})
    target_compile_definitions(${name} PRIVATE WAYS=${ways} RING_NEW=${name}_new)
    target_sources(trellis_bignum PRIVATE $<TARGET_OBJECTS:${name}>)
  endforeach()
endif()
# To the author of the word kernels: add your sources here, and in path.c change HAVE_WORDS_ADX to
# TRELLIS_HAVE_AVX2 and HAVE_WORDS_AARCH64 to TRELLIS_HAVE_NEON. Then delete this comment.
