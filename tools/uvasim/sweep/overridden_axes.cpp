#include "tools/uvasim/sweep/overridden_axes.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace uvasim::cli {
namespace {

/// One of `axes`, if together they set all that `path` stands for.
const Word* overriding_axis(const std::string& path, std::span<const sweep::Setting> axes,
                            const scenario::Scenario& loaded) {
  const Word* found = nullptr;
  for (const ResolvedSetting& setting : loaded.config) {
    if (!stands_for(path, setting.path)) continue;
    const sweep::Setting* axis =
        first_that(axes, [&](const auto& it) { return stands_for(it.path.text, setting.path); });
    if (axis == nullptr) return nullptr;
    found = &axis->path;
  }
  return found;
}

}  // namespace

bool stands_for(const std::string& path, const std::string& name) {
  if (path.find('*') == std::string::npos) return path == name;
  return std::ranges::count(path, '.') == std::ranges::count(name, '.') &&
         fnmatch(path.c_str(), name.c_str(), 0) == 0;
}

void refuse_overridden(const SweepRequest& request, const PointDraft& point,
                       const scenario::Scenario& loaded) {
  const std::span<const sweep::Setting> axes = point.varied;
  for (std::size_t index = 0; index < axes.size(); ++index) {
    const std::string& path = axes[index].path.text;
    if (const Word* later = overriding_axis(path, axes.subspan(index + 1), loaded)) {
      later->fail("'{}' sets what '{}' does, which would then vary nothing", later->text, path);
    }
  }

  const auto refuse = [&](const Word& fixed, const Word* axis) {
    // A flag is meant to win over a plan.
    if (axis == nullptr || (request.is_in_plan(fixed) && !request.is_in_plan(*axis))) return;
    fixed.fail("'{}' would have no effect, since '{}' is varied", fixed.text, axis->text);
  };
  for (const sweep::Setting& setting : request.settings) {
    refuse(setting.path, overriding_axis(setting.path.text, axes, loaded));
  }
  for (const sweep::Setting& axis : axes) {
    const std::string& path = axis.path.text;
    if (path == "platform" && request.platform) refuse(*request.platform, &axis.path);
    if (path == "design" && request.design) refuse(*request.design, &axis.path);
  }
}

}  // namespace uvasim::cli
