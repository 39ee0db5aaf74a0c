find_package(LibArchive REQUIRED)
pkg_check_modules(UvasimZstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

pkg_check_modules(UvasimSqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3)
uvasim_library(trace uvasim_host nlohmann_json::nlohmann_json)
target_link_libraries(uvasim_trace_objects PRIVATE
  LibArchive::LibArchive ZLIB::ZLIB PkgConfig::UvasimZstd PkgConfig::UvasimSqlite)
