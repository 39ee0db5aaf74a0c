cmake_minimum_required(VERSION 3.25)
project(uvasim VERSION 1.1.0 LANGUAGES CXX
  DESCRIPTION "simulator of a CPU, GPUs and FPGAs that share memory")

option(UVASIM_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(UVASIM_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  include(tools/cmake/own_build.cmake)
endif()

include(tools/cmake/dependencies.cmake)
include(tools/cmake/targets.cmake)
include(tools/cmake/embedded_files.cmake)

uvasim_add_folders(sim sim/ptx sim/formats)
uvasim_add_folders(models/hardware)
get_property(uvasim_hardware GLOBAL PROPERTY UVASIM_LIBRARIES) # whose kinds register themselves
uvasim_add_folders(models models/frontends)
uvasim_add_folders(tools/analysis tools/teaching tools/library tools)

if(PROJECT_IS_TOP_LEVEL)
  include(tools/cmake/packages.cmake)
endif()

if(UVASIM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
