uvasim_test(RUNS_PROGRAM uvasim_test_program uvasim_test_markdown)

# Debian's pandas is for Debian's Python, which need not be the first on the PATH.
find_program(UVASIM_TEST_PYTHON python3 HINTS /usr/bin)
target_compile_definitions(test_docs PRIVATE PYTHON="${UVASIM_TEST_PYTHON}")
