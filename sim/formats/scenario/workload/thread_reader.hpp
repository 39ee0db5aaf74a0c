#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sim/formats/scenario/input/params.hpp"
#include "sim/formats/scenario/input/yaml.hpp"

namespace uvasim::scenario {

/// A thread whose steps have not been read yet.
struct WrittenThread {
  std::size_t process = 0;
  bool background = false;
  const Yaml* steps = nullptr;  // null for none
  Params::Indices indices;      // of its `for`
};

struct WrittenThreads {
  std::vector<std::string> processes;  // in the order of their first threads
  std::vector<WrittenThread> threads;
};

/// A scenario's `threads`, or the one thread that runs its `steps`.
WrittenThreads read_threads(const Yaml& scenario, Params& params);

}  // namespace uvasim::scenario
