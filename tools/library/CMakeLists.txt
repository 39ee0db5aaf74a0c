# libuvasim, and what find_package(uvasim) reads. Other projects link uvasim::uvasim.
set(headers ${PROJECT_SOURCE_DIR}/tools/library/include)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_library(uvasim_shared SHARED)
add_library(uvasim::uvasim ALIAS uvasim_shared)
set_target_properties(uvasim_shared PROPERTIES
  OUTPUT_NAME uvasim EXPORT_NAME uvasim LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_features(uvasim_shared INTERFACE cxx_std_17)
target_include_directories(uvasim_shared INTERFACE $<BUILD_INTERFACE:${headers}>)
target_link_options(uvasim_shared PRIVATE LINKER:--version-script=${exports})
target_link_libraries(uvasim_shared PRIVATE uvasim_commands
  INTERFACE $<BUILD_INTERFACE:PkgConfig::UvasimSystemC> $<INSTALL_INTERFACE:uvasim::systemc>)
add_dependencies(uvasim_shared uvasim_stand_ins)

include(CMakePackageConfigHelpers)
configure_file(uvasim-config.cmake.in uvasim-config.cmake @ONLY)
write_basic_package_version_file(uvasim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS uvasim_shared EXPORT uvasim-targets LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY ${headers}/uvasim DESTINATION include)
install(EXPORT uvasim-targets NAMESPACE uvasim:: DESTINATION lib/cmake/uvasim)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/uvasim-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/uvasim-config-version.cmake DESTINATION lib/cmake/uvasim)
