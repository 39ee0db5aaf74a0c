add_library(uvasim_test_main STATIC main.cpp)
target_link_libraries(uvasim_test_main PUBLIC uvasim_options Catch2::Catch2)

# uvasim_test([RUNS_PROGRAM] dependency...) makes one test program of the current folder: that of
# tests/sim/ptx is build/tests/test_sim_ptx. With RUNS_PROGRAM, UVASIM_PROGRAM names build/uvasim.
function(uvasim_test)
  cmake_parse_arguments(test RUNS_PROGRAM "" "" ${ARGN})
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/tests
    OUTPUT_VARIABLE folder)
  string(MAKE_C_IDENTIFIER test_${folder} target)
  add_executable(${target})
  uvasim_add_sources(${target})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(${target} PRIVATE -O0) # tests take longer to optimise than to run
  target_compile_definitions(${target} PRIVATE UVASIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE uvasim_test_main ${test_UNPARSED_ARGUMENTS})
  if(test_RUNS_PROGRAM)
    target_compile_definitions(${target} PRIVATE UVASIM_PROGRAM="$<TARGET_FILE:uvasim>")
    add_dependencies(${target} uvasim)
  endif()
  add_test(NAME ${folder} COMMAND ${target})
  set_tests_properties(${folder} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# Debian's Python modules are for Debian's Python, which need not be the first on the PATH.
find_program(UVASIM_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

uvasim_add_folders(sim tools .)
