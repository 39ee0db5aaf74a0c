#pragma once

#include <string>
#include <vector>

namespace uvasim::end_to_end {

/// What the tests look at in a page.
struct Markdown {
  struct Block {
    std::string language;
    std::string text;
    std::string heading;                // the last one above it
    std::vector<std::string> comments;  // the HTML comments just above it, as they are written
    int line = 0;
  };

  explicit Markdown(const std::string& text);

  std::vector<Block> blocks;
  std::vector<std::string> headings;
  std::vector<std::string> links;  // their targets, and those of images
  std::vector<std::string> code_spans;
};

}  // namespace uvasim::end_to_end
