#pragma once

#include <catch2/catch.hpp>
#include <cstring>
#include <string>
#include <vector>

#include "sim/formats/scenario/fill.hpp"
#include "sim/formats/scenario/scenario.hpp"
#include "tests/sim/base/scratch_folder.hpp"

namespace uvasim::scenario {

/// A small machine's settings, of every kind.
SettingsCatalogue small_catalogue();

/// A folder in which to load scenarios. It holds "small.yaml", a platform with a switch and two
/// GPUs, which is used unless the options or the scenario name another, and an empty design.
class Bench : public testing::ScratchFolder {
 public:
  Bench();

  Scenario load(const std::string& text, LoadOptions options = {}) const;
  /// "line:column: message" of the InputError that loading gives, or "no error".
  std::string error(const std::string& text, const LoadOptions& options = {}) const;

  /// Those of each thread in turn.
  std::vector<Step> steps(const std::string& text) const;

  /// The action of a scenario's last step.
  template <class Action>
  Action last(const std::string& text) const {
    return std::get<Action>(steps(text).back().action);
  }
};

/// A setting or a param as a user would write it.
std::string setting(const Scenario& scenario, const std::string& path);

/// A .npy file of this dtype, such as "<u4".
std::string npy_file(const std::string& dtype, const std::string& shape, const std::string& data,
                     int version = 1);

template <class T>
std::string bytes_of(const std::vector<T>& elements) {
  std::string bytes(elements.size() * sizeof(T), '\0');
  std::memcpy(bytes.data(), elements.data(), bytes.size());
  return bytes;
}

using Catch::Contains;
using Catch::StartsWith;

}  // namespace uvasim::scenario
