uvasim_test(uvasim::uvasim nlohmann_json::nlohmann_json pthread)

# Compiled here too, for the warnings and the linter.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/examples/*/*.cpp)
add_library(uvasim_examples OBJECT ${examples})
target_compile_options(uvasim_examples PRIVATE -O0)
target_link_libraries(uvasim_examples PRIVATE uvasim_options uvasim::uvasim)

# The example device has threads, after which AddressSanitizer misreports.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  target_compile_definitions(test_api PRIVATE WITH_SYSTEMC_THREADS)
  add_test(NAME api/examples
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR} $<TARGET_FILE:uvasim_guest_13>)
  set_tests_properties(api/examples PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endif()
