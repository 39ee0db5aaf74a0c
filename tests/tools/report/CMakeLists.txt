uvasim_test(uvasim_report)
