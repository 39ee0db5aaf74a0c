#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace uvasim::cuda {

struct CompilerMessage {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;  // 0 if the compiler gave none
  std::string text;
  bool is_error = false;  // otherwise a note on the error
};

/// The first located error in the output of clang or nvcc, and then its notes.
std::vector<CompilerMessage> first_error(std::string_view output);

}  // namespace uvasim::cuda
