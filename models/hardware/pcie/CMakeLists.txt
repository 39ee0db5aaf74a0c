uvasim_library(pcie uvasim_transport)
