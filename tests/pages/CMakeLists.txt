add_executable(write_sample_page)
uvasim_add_sources(write_sample_page)
target_link_libraries(write_sample_page PRIVATE uvasim_report)
set_target_properties(write_sample_page PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_test(NAME pages COMMAND ${UVASIM_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_pages.py)
set_tests_properties(pages PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
  "UVASIM=$<TARGET_FILE:uvasim>;WRITE_SAMPLE_PAGE=$<TARGET_FILE:write_sample_page>")
