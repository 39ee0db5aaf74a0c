uvasim_test(RUNS_PROGRAM uvasim_cuda)
add_test(NAME studies/real-size COMMAND test_studies [real-size])
