#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace uvasim {

/// A setting that the user gave, and of which any other value would give the same result.
struct UnfeltSetting {
  std::string path;    // as it was given
  std::string reason;  // such as "nothing crosses the link"; may be empty
};

/// A sentence that begins with `opening`, such as "This run cannot feel". Empty for no settings.
std::string describe_unfelt(std::string_view opening, std::span<const UnfeltSetting> settings);

/// Finds the settings that none of several runs feels.
class UnfeltByAll {
 public:
  /// For each run that came to its end.
  void add(std::span<const UnfeltSetting> of_run);
  std::span<const UnfeltSetting> settings() const { return settings_; }

 private:
  std::vector<UnfeltSetting> settings_;
  bool has_runs_ = false;
};

}  // namespace uvasim
