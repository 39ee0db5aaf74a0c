find_package(BZip2 REQUIRED)
find_package(LibLZMA REQUIRED)
pkg_check_modules(UvasimZstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

uvasim_library(trace uvasim_host nlohmann_json::nlohmann_json)
target_link_libraries(uvasim_trace_objects PRIVATE
  ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA PkgConfig::UvasimZstd)
