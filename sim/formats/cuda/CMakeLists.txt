pkg_check_modules(UvasimCompression REQUIRED IMPORTED_TARGET GLOBAL liblz4 libzstd)
uvasim_library(cuda uvasim_host PkgConfig::UvasimCompression)
