uvasim_test(uvasim::uvasim nlohmann_json::nlohmann_json pthread)

# Compiled here too, for the warnings and the linter.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/examples/*/*.cpp)
find_package(verilator QUIET)
if(NOT verilator_FOUND)
  list(FILTER examples EXCLUDE REGEX /rtl-device/)
endif()
add_library(uvasim_examples OBJECT ${examples})
target_compile_options(uvasim_examples PRIVATE -O0)
target_link_libraries(uvasim_examples PRIVATE uvasim_options uvasim::uvasim)
if(verilator_FOUND)
  set(copier ${PROJECT_SOURCE_DIR}/docs/examples/rtl-device/copier.v)
  execute_process(COMMAND ${VERILATOR_BIN} --cc --Mdir copier ${copier}
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${copier})
  target_include_directories(uvasim_examples SYSTEM PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/copier ${VERILATOR_ROOT}/include)
endif()

# The example device has threads, after which AddressSanitizer misreports.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  target_compile_definitions(test_api PRIVATE WITH_SYSTEMC_THREADS)
  add_test(NAME api/examples
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR} $<TARGET_FILE:uvasim_guest_13>)
  set_tests_properties(api/examples PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
  add_subdirectory(parts)
endif()
