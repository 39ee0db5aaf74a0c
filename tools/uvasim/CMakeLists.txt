get_property(libraries GLOBAL PROPERTY UVASIM_LIBRARIES)
uvasim_library(commands ${libraries} CLI11::CLI11)
target_compile_definitions(uvasim_commands_objects PRIVATE UVASIM_VERSION="${PROJECT_VERSION}")

# CLI11 takes longer to compile than all of the commands, and they change more often.
set_source_files_properties(parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# It holds the library's objects itself, and so is one file that can be copied anywhere.
add_executable(uvasim main.cpp)
target_link_libraries(uvasim PRIVATE uvasim_commands)
set_target_properties(uvasim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS uvasim)
endif()
