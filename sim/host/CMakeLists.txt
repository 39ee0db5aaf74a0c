uvasim_library(host uvasim_base uvasim_embedded Threads::Threads)
