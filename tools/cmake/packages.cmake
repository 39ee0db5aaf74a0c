# The manual and the licences that are installed beside the program, and CPack's .deb and tarball.

# All that `cmake --install` needs, without the tests.
add_custom_target(installable)
add_dependencies(installable uvasim uvasim_shared)
if(TARGET uvasim_manuals) # a cross build cannot run the program that writes them
  add_dependencies(installable uvasim_manuals)
endif()

# Where the tarball keeps the libraries that it brings. The path is linked in from the start, since
# CMake would otherwise leave room for it with empty entries, which mean the working directory.
set(CPACK_UVASIM_BUNDLE_FOLDER lib/uvasim/bundled)
set_target_properties(uvasim uvasim_shared PROPERTIES
  INSTALL_RPATH $ORIGIN/../${CPACK_UVASIM_BUNDLE_FOLDER} BUILD_WITH_INSTALL_RPATH ON)
# Unlike a RUNPATH, an RPATH also holds for what those libraries need.
set_property(TARGET uvasim uvasim_shared APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

# The pages keep their places in the tree, so that the links between them hold.
set(manual share/doc/uvasim)
install(FILES README.md LICENSE tools/cmake/copyright DESTINATION ${manual})
install(DIRECTORY configs docs workloads DESTINATION ${manual}
  REGEX "/studies/(plot|refresh)$" EXCLUDE)

install(FILES ${UVASIM_D3_LICENCE} DESTINATION ${manual}/licences RENAME d3)
foreach(package libarchive-dev libboost-graph-dev libcli11-dev libfmt-dev libicu-dev libsqlite3-dev
                libsystemc-dev libxml2 libyaml-cpp-dev nlohmann-json3-dev)
  string(REGEX REPLACE "^lib|3?-dev$" "" library ${package})
  file(REAL_PATH /usr/share/doc/${package}/copyright licence)
  install(FILES ${licence} DESTINATION ${manual}/licences RENAME ${library} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME uvasim-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The uvasim project" CACHE STRING "The .deb's maintainer: Name <address>")
set(CPACK_PACKAGE_DESCRIPTION [[
uvasim runs PTX kernels, traces and CUDA programs through cycle-approximate
SystemC/TLM-2.0 models of the MMUs, the IOMMU, PCIe, the GPUs and the driver,
so that an address-space design can be judged before the hardware exists.
It needs no GPU and no CUDA.

The package holds the command, the C++ library, the Python package, the
manual and the lessons.]])
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/finish_package.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS /usr/lib/uvasim) # the stand-ins need each other
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang, python3-numpy, python3-pandas") # for .cu modules, and Python
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, g++, libsystemc-dev, pkg-config, verilator")

include(CPack)
