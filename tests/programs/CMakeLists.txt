uvasim_test(RUNS_PROGRAM uvasim_test_program)
add_dependencies(test_programs uvasim_guest_12 uvasim_guest_13)
find_program(UVASIM_NVCC nvcc)
target_compile_definitions(test_programs PRIVATE
  CXX="${CMAKE_CXX_COMPILER}"
  GUEST_12="$<TARGET_FILE:uvasim_guest_12>" GUEST_13="$<TARGET_FILE:uvasim_guest_13>"
  $<$<BOOL:${UVASIM_NVCC}>:NVCC="${UVASIM_NVCC}">)

foreach(library cupy numba)
  add_test(NAME ${library}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python/run $<TARGET_FILE:uvasim> ${library})
  set_tests_properties(${library} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
