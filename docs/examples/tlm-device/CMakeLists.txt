cmake_minimum_required(VERSION 3.25)
project(tlm_device LANGUAGES CXX)

find_package(uvasim 1.0 REQUIRED)

add_executable(uvasim-sum main.cpp)
target_link_libraries(uvasim-sum PRIVATE uvasim::uvasim)

enable_testing()
add_test(NAME sums COMMAND uvasim-sum run ${CMAKE_CURRENT_SOURCE_DIR}/sum.yaml)
