uvasim_test(RUNS_PROGRAM uvasim_test_program uvasim_test_markdown)

target_compile_definitions(test_docs PRIVATE PYTHON="${UVASIM_TEST_PYTHON}")
