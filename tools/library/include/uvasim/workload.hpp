#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace uvasim::api {

/// What a machine runs. Nothing is read or checked until then.
class Workload {
 public:
  /// An empty one, to be built with the four add_ functions.
  Workload() = default;
  /// A scenario's file, a trace, or the name of a shipped workload.
  static Workload from_file(std::string file_or_name);
  /// A scenario's text. Messages call it `name`, and the files that it names are found from there.
  static Workload from_yaml(std::string text, std::string name = "workload");

  // Each adds to a scenario's key, with YAML as it would stand there. They throw std::logic_error
  // for a workload that is from a file or a text.
  Workload& add_param(const std::string& name, const std::string& value);
  Workload& add_module(const std::string& file);
  Workload& add_buffer(const std::string& name, const std::string& yaml);
  Workload& add_step(const std::string& yaml);

  /// A buffer's first bytes, in place of its `fill`. The rest are zero.
  Workload& fill(const std::string& buffer, const void* data, std::size_t bytes);
  /// Asks for the buffer's contents at the end of the run.
  Workload& keep(const std::string& buffer);

 private:
  friend class Machine;

  Workload& append(std::string& section, const std::string& entry);
  std::string text() const;

  std::string name_ = "workload";
  bool is_file_ = false;
  std::optional<std::string> given_text_;
  std::string params_;
  std::string modules_;
  std::string buffers_;
  std::string steps_;
  std::map<std::string, std::vector<std::byte>> fills_;
  std::set<std::string> kept_;
};

}  // namespace uvasim::api
