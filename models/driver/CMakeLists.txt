uvasim_library(driver uvasim_cpu uvasim_iommu uvasim_gpu uvasim_fpga uvasim_expander
  uvasim_external)
