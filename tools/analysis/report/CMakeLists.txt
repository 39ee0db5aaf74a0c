find_file(UVASIM_D3 d3.min.js PATHS /usr/share/nodejs/d3/dist REQUIRED
  DOC "The plotting library D3, version 5 or later")
cmake_path(GET UVASIM_D3 PARENT_PATH d3_folder)
find_file(UVASIM_D3_LICENCE NAMES LICENSE copyright PATHS ${d3_folder}/.. /usr/share/doc/node-d3
  NO_DEFAULT_PATH REQUIRED DOC "D3's licence, which every report carries")

file(GLOB_RECURSE page_parts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} html/*.js html/*.css)
uvasim_embed(plotting_library plotting_library_files ${UVASIM_D3_LICENCE} ${UVASIM_D3})
uvasim_embed(page_parts page_parts ${page_parts})

uvasim_library(report uvasim_host uvasim_plotting_library uvasim_page_parts
  nlohmann_json::nlohmann_json)
