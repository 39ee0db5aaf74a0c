find_package(LibArchive REQUIRED)
uvasim_test(uvasim_trace LibArchive::LibArchive)
