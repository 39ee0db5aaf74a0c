uvasim_library(fpga uvasim_device)
