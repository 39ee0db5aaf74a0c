uvasim_library(base)
