cmake_minimum_required(VERSION 3.25)
project(tlb_policy LANGUAGES CXX)

find_package(uvasim 1.0 REQUIRED)

add_executable(uvasim-mru main.cpp)
target_link_libraries(uvasim-mru PRIVATE uvasim::uvasim)
