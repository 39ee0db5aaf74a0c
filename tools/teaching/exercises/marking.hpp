#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "tools/teaching/exercises/sheet.hpp"

namespace uvasim::exercises {

/// A sheet as one student gets it back.
struct Marking {
  Topic topic;
  std::string seed;
  Sheet sheet;
  std::vector<std::string> answers;  // none, or one for each question; empty if it was skipped
  bool shows_solutions = false;

  std::size_t right_answers() const;
  view::Page page() const;
  void write_json(std::ostream& out) const;
};

}  // namespace uvasim::exercises
