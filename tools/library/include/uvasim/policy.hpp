#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <uvasim/setting.hpp>
#include <vector>

namespace uvasim {
struct PolicySite;
}

namespace uvasim::api {

/// The part for which a policy is being made. Do not keep it.
class Site {
 public:
  Site(const PolicySite& site, std::string policy, std::uint64_t seed)
      : site_(&site), policy_(std::move(policy)), seed_(seed) {}

  /// The value of one of the policy's settings. Throws std::out_of_range for any other key.
  std::uint64_t setting(const std::string& key) const;
  /// A counter, which lasts as long as the run, for the statistic OWNER.custom.POLICY.KEY. Those of
  /// one name are summed.
  std::uint64_t& add_statistic(const std::string& key, const std::string& meaning) const;
  /// Follows from sim.seed.
  std::uint64_t seed() const { return seed_; }

 private:
  const PolicySite* site_;
  std::string policy_;
  std::uint64_t seed_;
};

template <class Policy>
using Maker = std::function<std::unique_ptr<Policy>(const Site&)>;
using PolicySettings = std::vector<ModelSetting>;

/// A maker for a class whose constructor takes a Site, or nothing.
template <class Policy>
std::unique_ptr<Policy> make([[maybe_unused]] const Site& site) {
  if constexpr (std::is_constructible_v<Policy, const Site&>) {
    return std::make_unique<Policy>(site);
  } else {
    return std::make_unique<Policy>();
  }
}

// Each add_ function of a policy makes its name a value of one setting, in place of any built-in
// policy of that name. It throws std::invalid_argument if the program has used the name for any
// policy before, or if that is more than letters, digits and '_'. Not during a run.

}  // namespace uvasim::api
