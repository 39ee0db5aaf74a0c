cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES CXX)

# Takes an installed uvasim if there is one, and otherwise builds it from its repository.
set(UVASIM_URL "" CACHE STRING "uvasim's git repository")
set(UVASIM_COMMIT main CACHE STRING "The commit, tag or branch to build")
include(FetchContent)
FetchContent_Declare(uvasim GIT_REPOSITORY "${UVASIM_URL}" GIT_TAG "${UVASIM_COMMIT}"
  FIND_PACKAGE_ARGS 1.0)
FetchContent_MakeAvailable(uvasim)

add_executable(embed main.cpp)
target_link_libraries(embed PRIVATE uvasim::uvasim)

# Four lanes of PCIe 3.0 carry nearly four times what one does.
enable_testing()
add_test(NAME rates COMMAND embed)
set_tests_properties(rates PROPERTIES PASS_REGULAR_EXPRESSION " 0[.][7-9][0-9]* .* 3[.][0-9]+ ")
