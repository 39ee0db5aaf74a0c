uvasim_library(base)
target_link_libraries(uvasim_base_objects PRIVATE ICU::uc)
