uvasim_stand_in(uvasim_client uvasim-client .so)
