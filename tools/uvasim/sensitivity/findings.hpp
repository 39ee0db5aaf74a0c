#pragma once

#include <ostream>

#include "sim/base/result/view.hpp"

namespace uvasim::cli {

struct Sensitivity {
  struct Trial {
    std::string path;
    std::string value;
    std::string tried;
    std::string basis;
    double gain = 1;     // of the design that leads at first
    std::string winner;  // if it is now another
  };

  std::string name;
  std::string metric;
  std::string design;  // that leads
  bool has_rivals = false;
  double figure = 0;
  std::vector<Trial> settings;  // the best relief of each, greatest first
  std::vector<Trial> upsets;    // the trials, either way, that have another winner
};

view::Page page_of(const Sensitivity& findings);
void write_json(std::ostream& out, const Sensitivity& findings);

}  // namespace uvasim::cli
