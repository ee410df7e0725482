# CPack: the target `package` builds a .deb, and `package_source` a source archive.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/package/generator.cmake)
set(CPACK_TRELLIS_SOURCE_DIR ${PROJECT_SOURCE_DIR})
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_PACKAGE_CONTACT "The Trellis project" CACHE STRING
    "The Maintainer field of the .deb, as NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION "\
An OpenSSL provider with three lattice key encapsulation mechanisms, pure and
hybrid; the same as C libraries, with headers; the trellis command; and a
Wireshark dissector. These mechanisms are not standards.

The package leaves the system's openssl.cnf alone. Programs load the provider
when OPENSSL_CONF names a file such as /usr/share/trellis/openssl.cnf.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openssl, tshark | wireshark")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# CPack can write shlibs itself, but then warns about the modules, which have no soname.
set(control ${PROJECT_BINARY_DIR}/debian)
set(dependency "${PROJECT_NAME} (>= ${PROJECT_VERSION})")
file(WRITE ${control}/shlibs "libtrellis 0 ${dependency}\nlibtrellis-bn 0 ${dependency}\n")
file(WRITE ${control}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/shlibs ${control}/triggers)

include(CPack)
