cmake_minimum_required(VERSION 3.25)
project(eviction_policy LANGUAGES CXX)

find_package(uvasim 1.1 REQUIRED)

add_executable(uvasim-paging main.cpp)
target_link_libraries(uvasim-paging PRIVATE uvasim::uvasim)

enable_testing()
add_test(NAME beats-lru COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:uvasim-paging>
  -P ${CMAKE_CURRENT_SOURCE_DIR}/beats_lru.cmake)
