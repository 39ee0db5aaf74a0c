uvasim_test(uvasim_host)
