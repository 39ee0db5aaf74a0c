option(UVASIM_LIBFUZZER "Link the fuzzers with libFuzzer; otherwise they only replay" OFF)
if(NOT UVASIM_BUILD_TESTS)
  return()
endif()

add_library(uvasim_fuzz_entry OBJECT entry.cpp $<$<NOT:$<BOOL:${UVASIM_LIBFUZZER}>>:replay.cpp>)
target_link_libraries(uvasim_fuzz_entry PUBLIC uvasim_options)
target_link_options(uvasim_fuzz_entry INTERFACE $<$<BOOL:${UVASIM_LIBFUZZER}>:-fsanitize=fuzzer>)

# uvasim_fuzzer(name LIBRARIES library... [SEEDS glob...]) makes fuzz/fuzz_<name> in the build folder
# of <name>/harness.cpp, and beside it the list fuzz_<name>.seeds: <name>/seeds, and the files of
# the project that the globs match in any folder below theirs.
function(uvasim_fuzzer name)
  cmake_parse_arguments(fuzzer "" "" "LIBRARIES;SEEDS" ${ARGN})
  add_executable(fuzz_${name} ${name}/harness.cpp)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  target_compile_definitions(fuzz_${name} PRIVATE UVASIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzz_${name} PRIVATE uvasim_fuzz_entry uvasim_host ${fuzzer_LIBRARIES})

  list(TRANSFORM fuzzer_SEEDS PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE seeds CONFIGURE_DEPENDS ${name}/seeds/* ${fuzzer_SEEDS})
  list(JOIN seeds , seeds)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/fuzz/fuzz_${name}.seeds CONTENT "${seeds}")
  set_property(GLOBAL APPEND PROPERTY UVASIM_FUZZERS ${name})
endfunction()

add_library(uvasim_fuzz_kernels OBJECT kernel_runner.cpp)
target_link_libraries(uvasim_fuzz_kernels PUBLIC uvasim_options)

uvasim_fuzzer(binary LIBRARIES uvasim_cuda)
uvasim_fuzzer(expression LIBRARIES uvasim_scenario)
uvasim_fuzzer(kernel LIBRARIES uvasim_fuzz_kernels uvasim_ptx SEEDS workloads/*.yaml) # any bytes do
uvasim_fuzzer(litmus LIBRARIES uvasim_litmus SEEDS workloads/*.litmus)
uvasim_fuzzer(ptx LIBRARIES uvasim_fuzz_kernels uvasim_ptx SEEDS tests/*.ptx workloads/*.ptx)
uvasim_fuzzer(scenario LIBRARIES uvasim_machine SEEDS workloads/*.yaml)
uvasim_fuzzer(trace LIBRARIES uvasim_trace)
