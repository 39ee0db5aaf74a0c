# The libraries that a program gets in place of CUDA's, under the sonames and symbol versions that
# it asks for. They lie in a folder of their own, where nothing finds them by accident.
add_custom_target(uvasim_stand_ins)
function(uvasim_stand_in target name suffix)
  add_library(${target} SHARED)
  uvasim_add_sources(${target})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} SUFFIX ${suffix} CXX_VISIBILITY_PRESET hidden SKIP_BUILD_RPATH ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/uvasim)
  # It is loaded into programs that have no sanitizer, and defines functions that fortifying would.
  target_compile_options(${target} PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE -fno-exceptions)
  target_link_options(${target} PRIVATE -fno-sanitize=all LINKER:-z,now,-z,nodelete,--as-needed)
  target_link_libraries(${target} PRIVATE ${ARGN} ${CMAKE_DL_LIBS} pthread)
  install(TARGETS ${target} LIBRARY DESTINATION lib/uvasim)
  add_dependencies(uvasim_stand_ins ${target})
endfunction()

add_subdirectory(core)
add_subdirectory(driver)
add_subdirectory(runtime)
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL add_dependencies uvasim uvasim_stand_ins)
