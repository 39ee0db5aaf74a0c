# For tests that run the built command.
add_library(uvasim_test_program STATIC program.cpp)
target_compile_options(uvasim_test_program PRIVATE -O0)
target_compile_definitions(uvasim_test_program PRIVATE UVASIM_PROGRAM="$<TARGET_FILE:uvasim>"
  UVASIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(uvasim_test_program PUBLIC uvasim_host Catch2::Catch2 nlohmann_json::nlohmann_json)

# For tests that follow a page of the manual or of the lessons.
pkg_check_modules(Cmark REQUIRED IMPORTED_TARGET libcmark)
add_library(uvasim_test_markdown STATIC markdown.cpp transcript.cpp)
set_target_properties(uvasim_test_markdown PROPERTIES UNITY_BUILD ON)
target_compile_options(uvasim_test_markdown PRIVATE -O0)
target_link_libraries(uvasim_test_markdown PRIVATE uvasim_options PkgConfig::Cmark)
