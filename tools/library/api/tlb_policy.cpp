#include "uvasim/tlb_policy.hpp"

#include <utility>

#include "models/hardware/translation/replacement_policy.hpp"
#include "models/machine/simulation.hpp"
#include "tools/library/api/guarded.hpp"
#include "tools/library/api/new_names.hpp"

namespace uvasim::api {
namespace {

/// Keeps a mistake in a program's policy from writing outside the TLB.
class CheckedPolicy : public ReplacementPolicy {
 public:
  CheckedPolicy(std::string name, std::unique_ptr<TlbPolicy> policy, std::uint32_t ways)
      : policy_{std::move(name), std::move(policy)}, ways_(ways) {
    if (!policy_.policy) throw uvasim::InputError({}, "no TLB policy '{}' was made", policy_.name);
  }

  void on_hit(std::uint32_t set, std::uint32_t way) override {
    policy_(&TlbPolicy::on_hit, set, way);
  }
  void on_fill(std::uint32_t set, std::uint32_t way) override {
    policy_(&TlbPolicy::on_fill, set, way);
  }
  std::uint32_t victim(std::uint32_t set) override {
    const std::uint32_t way = policy_(&TlbPolicy::victim, set);
    if (way < ways_) return way;
    throw uvasim::InputError({}, "the TLB policy '{}' chose way {} of a set that has {}",
                             policy_.name, way, ways_);
  }

 private:
  Guarded<TlbPolicy> policy_;
  std::uint32_t ways_;
};

}  // namespace

void add_tlb_policy(const std::string& name,
                    std::function<std::unique_ptr<TlbPolicy>(const TlbShape&)> make) {
  // One of ours gives way, or else a policy that a later release adds could break the program.
  static std::vector<std::string> added;
  require_new_name(name, "TLB policy", added);
  added.push_back(name);
  ReplacementPolicies::add(
      name, [name, make = std::move(make)](const PolicySite& /*site*/, uvasim::TlbShape shape) {
        return std::make_unique<CheckedPolicy>(
            name,
            blaming(name,
                    [&] {
                      return make({shape.sets, shape.ways, shape.seed});
                    }),
            shape.ways);
      });
  renew_settings_catalogue();
}

}  // namespace uvasim::api
