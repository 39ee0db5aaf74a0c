# Gives the target uvasim::uvasim.

if(NOT TARGET uvasim::systemc)
  find_path(UVASIM_SYSTEMC_HEADERS tlm)
  find_library(UVASIM_SYSTEMC_LIBRARY systemc)
  if(NOT UVASIM_SYSTEMC_HEADERS OR NOT UVASIM_SYSTEMC_LIBRARY)
    set(uvasim_FOUND FALSE)
    set(uvasim_NOT_FOUND_MESSAGE "uvasim needs SystemC's headers (Debian: libsystemc-dev)")
    return()
  endif()
  add_library(uvasim::systemc UNKNOWN IMPORTED)
  # Debian builds SystemC as C++17, and the library refuses to link with any other value.
  set_target_properties(uvasim::systemc PROPERTIES
    IMPORTED_LOCATION "${UVASIM_SYSTEMC_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${UVASIM_SYSTEMC_HEADERS}"
    INTERFACE_COMPILE_DEFINITIONS SC_CPLUSPLUS=201703L)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/uvasim-targets.cmake")
