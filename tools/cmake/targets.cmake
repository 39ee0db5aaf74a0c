# How every folder becomes a target.

add_library(uvasim_options INTERFACE)
target_compile_features(uvasim_options INTERFACE cxx_std_20)
target_include_directories(uvasim_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(uvasim_options INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage> # takes a unity build's sources for headers
  $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},aarch64>:-fsigned-char> # as on x86-64
  -fno-semantic-interposition # the library's objects are the command's too, and must be as fast
  $<$<NOT:$<BOOL:${PROJECT_IS_TOP_LEVEL}>>:-fno-fast-math> # whatever the other project's flags are
  -ffp-contract=off # a fused multiply-add would change results from host to host
  $<$<BOOL:${UVASIM_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(uvasim_options INTERFACE fmt::fmt)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Adds each folder that has a CMakeLists.txt, in each of the given parents in turn.
function(uvasim_add_folders)
  foreach(parent IN LISTS ARGN)
    file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

# Gives `target` the sources in and under the current folder. Each folder compiles as one unit,
# because SystemC's and Catch2's headers take longer to parse than most of our files.
function(uvasim_add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(target MATCHES "_objects$")
    list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
  endif()
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    if(EXISTS ${parent}/CMakeLists.txt AND NOT parent STREQUAL CMAKE_CURRENT_SOURCE_DIR)
      list(REMOVE_ITEM sources ${source}) # another target's
    endif()
    cmake_path(RELATIVE_PATH parent BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${parent} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP LINKER_LANGUAGE CXX)
  target_link_libraries(${target} PUBLIC uvasim_options)
endfunction()

# uvasim_library(name dependency...) makes the target uvasim_<name> of the current folder. Whatever
# links it gets all of its objects, so that the linker keeps the policies that register themselves.
# A main.cpp is left out.
function(uvasim_library name)
  add_library(uvasim_${name}_objects OBJECT)
  uvasim_add_sources(uvasim_${name}_objects)
  target_link_libraries(uvasim_${name}_objects PUBLIC ${ARGN})
  add_library(uvasim_${name} INTERFACE)
  target_link_libraries(uvasim_${name} INTERFACE uvasim_${name}_objects)
  set(is_linked "$<IN_LIST:$<TARGET_PROPERTY:TYPE>,EXECUTABLE$<SEMICOLON>SHARED_LIBRARY>")
  target_sources(uvasim_${name} INTERFACE $<${is_linked}:$<TARGET_OBJECTS:uvasim_${name}_objects>>)
  set_property(GLOBAL APPEND PROPERTY UVASIM_LIBRARIES uvasim_${name})
endfunction()
