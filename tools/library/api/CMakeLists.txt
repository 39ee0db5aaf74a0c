uvasim_library(api uvasim_machine uvasim_report)

target_include_directories(uvasim_api_objects PUBLIC ${PROJECT_SOURCE_DIR}/tools/library/include)
target_compile_definitions(uvasim_api_objects PRIVATE UVASIM_VERSION="${PROJECT_VERSION}")
