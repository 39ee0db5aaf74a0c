# Debian's jsonschema is for Debian's Python, which need not be the first on the PATH.
find_program(UVASIM_TEST_PYTHON python3 HINTS /usr/bin)
if(NOT UVASIM_TEST_PYTHON)
  message(STATUS "The schemas, shells and interruptions will not be tested: there is no python3")
  return()
endif()
foreach(subject endings schema shells)
  add_test(NAME command/${subject}
    COMMAND ${UVASIM_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${subject}.py)
  set_tests_properties(command/${subject} PROPERTIES
    SKIP_RETURN_CODE 77 ENVIRONMENT UVASIM=$<TARGET_FILE:uvasim>)
endforeach()
