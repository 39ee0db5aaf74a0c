find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(UvasimSystemC REQUIRED IMPORTED_TARGET systemc)

# Debian builds SystemC as C++17, and the library refuses to link with any other value.
set_property(TARGET PkgConfig::UvasimSystemC APPEND PROPERTY
  INTERFACE_COMPILE_DEFINITIONS SC_CPLUSPLUS=201703L)

if(UVASIM_BUILD_TESTS)
  find_package(Catch2 REQUIRED)
  find_package(benchmark REQUIRED)
endif()
