foreach(subject endings schema shells)
  add_test(NAME command/${subject}
    COMMAND ${UVASIM_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${subject}.py)
  set_tests_properties(command/${subject} PROPERTIES
    SKIP_RETURN_CODE 77 ENVIRONMENT UVASIM=$<TARGET_FILE:uvasim>)
endforeach()
