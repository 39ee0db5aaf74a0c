find_package(BZip2 REQUIRED)
find_package(LibLZMA REQUIRED)
uvasim_test(uvasim_trace ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA PkgConfig::UvasimZstd)
