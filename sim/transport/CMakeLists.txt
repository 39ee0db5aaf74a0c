uvasim_library(transport uvasim_base PkgConfig::UvasimSystemC)
