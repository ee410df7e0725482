# find_package(Trellis [VERSION] [COMPONENTS kem bn])
#
#   kem   Trellis::kem and Trellis::kem_static: libtrellis, with <trellis/kem.h>
#   bn    Trellis::bn and Trellis::bn_static: libtrellis-bn, with <trellis/bn.h>
#
# bn is there if it was installed and OpenSSL's headers are found. kem needs no OpenSSL.

include(CMakeFindDependencyMacro)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/Trellis-kem.cmake")
set(Trellis_kem_FOUND TRUE)

set(Trellis_bn_FOUND FALSE)
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/Trellis-bn.cmake")
  find_package(OpenSSL 3.0 QUIET COMPONENTS Crypto)
  if(OpenSSL_FOUND)
    include("${CMAKE_CURRENT_LIST_DIR}/Trellis-bn.cmake")
    set(Trellis_bn_FOUND TRUE)
  endif()
endif()

foreach(_trellis_component IN LISTS Trellis_FIND_COMPONENTS)
  if(Trellis_FIND_REQUIRED_${_trellis_component} AND NOT Trellis_${_trellis_component}_FOUND)
    set(Trellis_FOUND FALSE)
    set(Trellis_NOT_FOUND_MESSAGE "No component '${_trellis_component}'. Trellis has kem; and bn, \
if it was built with OpenSSL and OpenSSL 3's headers are installed.")
  endif()
endforeach()
unset(_trellis_component)
