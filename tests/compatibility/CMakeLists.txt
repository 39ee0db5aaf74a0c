find_program(UVASIM_TEST_PYTHON python3 HINTS /usr/bin)
if(NOT UVASIM_TEST_PYTHON)
  message(STATUS "The files of earlier releases will not be tested: there is no python3")
  return()
endif()
add_test(NAME compatibility
  COMMAND ${UVASIM_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_releases.py)
set_tests_properties(compatibility PROPERTIES ENVIRONMENT UVASIM=$<TARGET_FILE:uvasim>)
