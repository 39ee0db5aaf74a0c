cmake_minimum_required(VERSION 3.25)
project(tlb_policy LANGUAGES CXX)

find_package(uvasim 1.0 REQUIRED)

add_executable(uvasim-mru main.cpp)
target_link_libraries(uvasim-mru PRIVATE uvasim::uvasim)

# LRU misses all 81 pages. MRU misses the first 8, and from the 9th on one in 8.
enable_testing()
add_test(NAME misses-less
  COMMAND uvasim-mru run ${CMAKE_CURRENT_SOURCE_DIR}/loop.yaml --at-most iommu.page_walks=18)
