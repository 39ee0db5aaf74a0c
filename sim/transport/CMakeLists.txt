uvasim_library(transport uvasim_host PkgConfig::UvasimSystemC)
