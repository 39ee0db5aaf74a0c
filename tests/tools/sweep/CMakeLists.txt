uvasim_test(uvasim_sweep)
