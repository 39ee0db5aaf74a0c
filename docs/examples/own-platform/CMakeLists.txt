cmake_minimum_required(VERSION 3.25)
project(own_platform LANGUAGES CXX)

find_package(uvasim 1.1 REQUIRED)

add_executable(own-platform main.cpp)
target_link_libraries(own-platform PRIVATE uvasim::uvasim)

enable_testing()
add_test(NAME translates COMMAND own-platform)
