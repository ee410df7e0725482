# Wireshark reads Lua plugins from lib/wireshark/plugins below its own prefix and below ~/.local.
set(TRELLIS_WIRESHARK_DIR "${CMAKE_INSTALL_LIBDIR}/wireshark/plugins" CACHE STRING
    "Where to install the Wireshark dissector: absolute, or relative to the prefix")
install(FILES trellis.lua DESTINATION "${TRELLIS_WIRESHARK_DIR}")
