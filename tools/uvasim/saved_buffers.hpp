#pragma once

#include "sim/formats/scenario/scenario.hpp"
#include "tools/uvasim/outputs.hpp"

namespace uvasim::cli {

inline const Option save_option{"--save", "BUFFER=FILE.npy",
                                "Write a buffer's last contents; may be repeated"};

/// What `--save` asks for. All throw InputError.
class SavedBuffers {
 public:
  explicit SavedBuffers(Arguments given);

  /// With an option of its own for each file, as Outputs takes them.
  const Arguments& arguments() const { return arguments_; }
  void check(const scenario::Scenario& scenario);
  /// Once the run has filled `contents` in.
  void add_outputs(std::vector<Output>& outputs) const;
  /// After those are written.
  void require_all() const;

  std::map<std::string, std::vector<std::byte>> contents;

 private:
  struct Saved {
    Word buffer;
    Option option;
    std::string_view dtype;
  };

  Arguments arguments_;
  std::vector<Saved> saved_;
};

}  // namespace uvasim::cli
