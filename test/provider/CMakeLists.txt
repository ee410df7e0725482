# The provider as an application sees it: each program loads the module, and uses EVP or libssl.

find_package(Threads REQUIRED)

add_library(provider_test_support STATIC bad_points.c batching.c evp.c files.c fixture.c
                                         guarded.c routed.c)
target_include_directories(provider_test_support SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(provider_test_support PUBLIC
  _GNU_SOURCE OPENSSL_API_COMPAT=30000 OPENSSL_NO_DEPRECATED MODULE_DIR="${PROJECT_BINARY_DIR}"
  KEYS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/keys")
target_link_libraries(provider_test_support PUBLIC
  trellis_core OpenSSL::SSL OpenSSL::Crypto Threads::Threads ${CMOCKA_LIBRARY})
add_dependencies(provider_test_support trellis_provider)

foreach(topic concurrency dh file_errors files hybrids import kem kept_files keys loading memory
              pool pool_system queue queue_device queue_faults queue_settings randomness routing
              rsa settings stack tls)
  add_cmocka_test(provider_${topic} test_${topic}.c)
  target_link_libraries(provider_${topic} PRIVATE provider_test_support)
endforeach()

target_compile_definitions(provider_kept_files PRIVATE
  KEY_FILES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/key_files")
if(EXISTS ${TRELLIS_VECTORS}/bouncycastle)
  add_test(NAME provider_bouncy_castle COMMAND provider_kept_files ${TRELLIS_VECTORS}/bouncycastle)
endif()

# This one stands in for the module's madvise and munmap.
set_target_properties(provider_pool_system PROPERTIES ENABLE_EXPORTS ON)

if(TARGET trellis_cuda_sim)
  add_dependencies(provider_queue_device trellis_cuda_sim)
endif()
