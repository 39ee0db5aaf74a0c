#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace uvasim {

/// While it lives, it learns of every file on disk that a workload depends on, and may stand in
/// for those that are read whole. Only the newest watcher is asked.
class InputWatcher {
 public:
  InputWatcher();
  InputWatcher(const InputWatcher&) = delete;
  InputWatcher& operator=(const InputWatcher&) = delete;
  virtual ~InputWatcher();

  /// Null if there is none.
  static InputWatcher* current();

  /// A file to read in place of this one; by default, whichever the watcher before it gives.
  virtual std::optional<std::string> stand_in(const std::string& path) {
    return outer_ != nullptr ? outer_->stand_in(path) : std::nullopt;
  }

  virtual void on_read(const std::string& /*path*/, std::string_view /*bytes*/) {}
  virtual void on_streamed(const std::string& /*path*/) {}
  virtual void on_ingredient(const std::string& /*path*/) {}
  virtual void on_derived(const std::string& /*name*/, std::string_view /*text*/) {}

 private:
  InputWatcher* outer_;
};

/// For a file that a run will read, but not with read_bytes: a trace or a program. To be called
/// while the scenario is loaded.
void note_streamed_input(const std::string& path);

/// What `make` gives, such as a compiler's PTX, unless a watcher has kept that from before. `make`
/// calls note_ingredient for each file that goes into it.
std::string derived_input(const std::string& name, const std::function<std::string()>& make);
void note_ingredient(const std::string& path);

}  // namespace uvasim
