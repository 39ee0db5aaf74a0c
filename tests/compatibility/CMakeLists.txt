add_test(NAME compatibility
  COMMAND ${UVASIM_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_releases.py)
set_tests_properties(compatibility PROPERTIES ENVIRONMENT UVASIM=$<TARGET_FILE:uvasim>)
