pkg_check_modules(UvasimHash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
uvasim_library(sweep uvasim_scenario uvasim_report PkgConfig::UvasimHash nlohmann_json::nlohmann_json)
