# A CUDA program that needs no nvcc, for tests/programs: once for each version of the runtime.
foreach(major 12 13)
  set(target uvasim_guest_${major})
  add_executable(${target})
  uvasim_add_sources(${target})
  target_compile_options(${target} PRIVATE -O0 -fno-sanitize=all)
  target_compile_definitions(${target} PRIVATE CUDA_MAJOR=${major}
    GUEST_PTX="${CMAKE_CURRENT_SOURCE_DIR}/kernels.ptx")
  target_link_options(${target} PRIVATE -fno-sanitize=all)
  target_link_libraries(${target} PRIVATE uvasim_cudart_${major} uvasim_libcuda PkgConfig::UvasimCompression pthread)
  set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON)
endforeach()
