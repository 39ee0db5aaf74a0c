uvasim_library(litmus uvasim_report nlohmann_json::nlohmann_json)
