#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "sim/host/input_watcher.hpp"

namespace uvasim::sweep {

/// A file that a point depends on.
struct Input {
  enum class Use : std::uint8_t {
    copied,      // a run reads the copy in the sweep's folder
    derived,     // likewise; its ingredients identify it, since a compiler's output may vary
    in_place,    // too large to copy, so a run makes sure that it has not changed
    ingredient,  // no run reads it, but a change makes another point
  };

  Use use = Use::copied;
  std::string fingerprint;
  std::string stamp;  // of one that is used in place: while this stays, it is not read again
};

/// By path.
using Inputs = std::map<std::string, Input>;

/// Text that differs if any input does. Paths count from `base`, so a project can be moved.
std::string identity_of(const Inputs& inputs, const std::filesystem::path& base);

/// Notes the inputs of whatever is loaded while it lives.
class InputRecorder : public InputWatcher {
 public:
  /// Those noted since the last call.
  Inputs take();
  /// Adds their list to the files, and gives its name.
  std::string list(const Inputs& inputs);
  /// The copies and lists to be kept, by name.
  std::map<std::string, std::string>& files() { return files_; }

  void on_read(const std::string& path, std::string_view bytes) override;
  void on_streamed(const std::string& path) override;
  void on_ingredient(const std::string& path) override;
  void on_derived(const std::string& name, std::string_view text) override;

 private:
  std::string copy(std::string_view bytes);
  const Input& look_at(const std::string& path);

  Inputs noted_;
  Inputs looked_at_;
  std::map<std::string, std::string> files_;
};

/// While it lives, a workload is read as it was when its sweep began.
class KeptInputs : public InputWatcher {
 public:
  /// Throws an InputError if `folder` has no such list.
  KeptInputs(std::filesystem::path folder, const std::string& list);

  /// Throws an InputError if a copy is damaged, or a file that is used in place has changed.
  void require_unchanged() const;

  std::optional<std::string> stand_in(const std::string& path) override;

 private:
  std::filesystem::path folder_;
  Inputs inputs_;
};

}  // namespace uvasim::sweep
