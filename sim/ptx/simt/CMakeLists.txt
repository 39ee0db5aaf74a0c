uvasim_library(simt uvasim_host)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)  # for a compare-and-swap of 16 bytes
  target_compile_options(uvasim_simt_objects PRIVATE -mcx16)
endif()
