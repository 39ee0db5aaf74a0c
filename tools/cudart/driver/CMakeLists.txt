uvasim_stand_in(uvasim_libcuda cuda .so.1 uvasim_client)
