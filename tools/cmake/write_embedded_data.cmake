# Writes OUTPUT, which defines uvasim::FUNCTION() from the files PATHS. A relative one is under ROOT;
# of any other only the name is kept.

set(entries "")
foreach(path IN LISTS PATHS)
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY ${ROOT} OUTPUT_VARIABLE file)
  if(IS_ABSOLUTE ${path})
    cmake_path(GET file FILENAME path)
  endif()
  if(path MATCHES "\\.xz$")
    file(SIZE ${file} size)
    file(READ ${file} digits HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escapes "${digits}")
    string(APPEND entries "      {\"${path}\", {\"${escapes}\", ${size}}},\n")
  else()
    file(READ ${file} text)
    string(APPEND entries "      {\"${path}\", R\"embedded(${text})embedded\"},\n")
  endif()
endforeach()

file(WRITE ${OUTPUT} "#include <vector>

#include \"sim/host/embedded_files.hpp\"

namespace uvasim {

std::span<const EmbeddedFile> ${FUNCTION}() {
  static const std::vector<EmbeddedFile> files{
${entries}  };
  return files;
}

}  // namespace uvasim
")
