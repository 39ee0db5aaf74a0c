#pragma once

#include <optional>
#include <string>
#include <vector>

#include "uvasim/error.hpp"
#include "uvasim/result.hpp"
#include "uvasim/workload.hpp"

namespace uvasim::api {

/// Such as "1.0.0".
std::string version();

/// A platform, a design and settings. What it leaves out is the workload's own, or the default.
class Machine {
 public:
  Machine() = default;
  /// A preset or a file, as for --platform.
  explicit Machine(std::string platform);

  // These extend the platform, or without one make a new one. The YAML is what would stand under
  // the name in a platform's `nodes` or `links`.
  Machine& add_node(const std::string& name, const std::string& yaml);
  Machine& add_link(const std::string& name, const std::string& yaml);

  // As --design, --set and --functional.
  Machine& set_design(std::string design);
  Machine& set(const std::string& path, const std::string& value);
  Machine& set_functional(bool functional = true);

  /// Builds the hardware afresh, and runs the workload on it. Throws InputError; a fault of the
  /// simulated machine is in the result. Calls from several threads take turns.
  Result run(const Workload& workload) const;

 private:
  std::string platform_text() const;

  std::optional<std::string> platform_;
  std::string nodes_;
  std::string links_;
  std::optional<std::string> design_;
  std::vector<std::string> settings_;
  bool functional_ = false;
};

}  // namespace uvasim::api
