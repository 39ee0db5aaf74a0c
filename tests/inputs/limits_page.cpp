#include "tests/inputs/limits_page.hpp"

#include <catch2/catch.hpp>
#include <sstream>

#include "sim/base/units.hpp"

// Defined only in a program that has the address sanitizer.
extern "C" [[gnu::weak]] void __asan_init();  // NOLINT(readability-identifier-naming)

namespace uvasim::end_to_end {

std::uint64_t stated_limit(const std::string& row) {
  static const std::string page = project_file("docs/limits.md");
  const std::size_t start = page.find("\n| " + row);
  CAPTURE(row);
  REQUIRE(start != std::string::npos);
  std::string cell = page.substr(page.find('|', start + 2) + 1, 40);
  std::erase(cell, ',');
  std::uint64_t number = 0;
  std::string unit;
  std::istringstream(cell) >> number >> unit;
  for (const auto& [name, bytes] : {std::pair("KiB", KiB), std::pair("MiB", MiB),
                                    std::pair("GiB", GiB), std::pair("TiB", TiB)}) {
    if (unit == name) return number * bytes;
  }
  return number;
}

ProgramOutcome with_little_memory(const User& user, const std::string& command) {
  return user.shell(__asan_init != nullptr ? command : "ulimit -v 2097152; " + command);
}

std::string copies_of(std::string_view pattern, std::uint64_t count) {
  std::string text;
  for (std::uint64_t number = 0; number < count; ++number) {
    for (const char letter : pattern) {
      if (letter == '@' || letter == '^') {
        text += std::to_string(letter == '@' ? number : number + 1);
      } else {
        text += letter;
      }
    }
  }
  return text;
}

}  // namespace uvasim::end_to_end
