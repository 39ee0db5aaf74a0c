uvasim_library(translation uvasim_memory Boost::headers)
