uvasim_library(scenario uvasim_ptx uvasim_cuda uvasim_trace yaml-cpp Boost::headers ZLIB::ZLIB)

# The loops that fill buffers rely on the vectoriser.
target_compile_options(uvasim_scenario_objects PRIVATE -ftree-vectorize)
