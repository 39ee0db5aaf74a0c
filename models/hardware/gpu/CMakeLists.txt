uvasim_library(gpu uvasim_device uvasim_ptx)
