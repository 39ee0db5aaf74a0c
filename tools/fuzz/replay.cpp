// Stands in for libFuzzer, and takes its arguments: tries each file that is named, or that
// -seed_inputs=@LIST names between commas.

#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "sim/base/units.hpp"
#include "sim/host/files.hpp"
#include "tools/fuzz/harness.hpp"

int main(int argc, char** argv) {
  constexpr std::string_view list_option = "-seed_inputs=@";
  const auto read = [](const std::string& path) {
    return uvasim::read_bytes(path, {}, uvasim::GiB);
  };
  std::vector<std::string> paths;
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
    if (word.starts_with(list_option)) {
      std::istringstream list(read(word.substr(list_option.size())));
      for (std::string path; std::getline(list, path, ',');) paths.push_back(path);
    } else if (!word.starts_with('-')) {
      paths.push_back(word);
    }
  }
  for (const std::string& path : paths) {
    std::cerr << path << '\n';
    const std::string text = read(path);
    const std::vector<unsigned char> bytes(text.begin(), text.end());  // with nothing after them
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
  return paths.empty() ? EXIT_FAILURE : EXIT_SUCCESS;
}
