cmake_minimum_required(VERSION 3.25)
project(rtl_device LANGUAGES CXX)

find_package(uvasim 1.1 REQUIRED)
find_package(verilator REQUIRED)

add_executable(uvasim-rtl main.cpp)
target_link_libraries(uvasim-rtl PRIVATE uvasim::uvasim)
verilate(uvasim-rtl SOURCES copier.v VERILATOR_ARGS -Wall)

# The scenario checks the GPU's bytes. One burst at a time would take over 1 ms.
enable_testing()
add_test(NAME copies
  COMMAND uvasim-rtl run ${CMAKE_CURRENT_SOURCE_DIR}/copy.yaml --at-most time_ns=400000)
