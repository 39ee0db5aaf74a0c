uvasim_test(uvasim_litmus)
