#pragma once

#include <uvasim/policy.hpp>

#include "models/machine/simulation.hpp"
#include "tools/library/api/guarded.hpp"
#include "tools/library/api/new_names.hpp"

namespace uvasim::api {

/// Policies of several kinds may have their settings side by side, so they share one set of names.
void claim_policy_name(const std::string& name);

/// `Adapter` is made from the program's policy and the registry's arguments.
template <class Registry, class Adapter, class Policy>
void add_policy(const std::string& name, Maker<Policy> maker, const PolicySettings& settings) {
  std::vector<CustomSetting> own = checked_settings(settings);
  claim_policy_name(name);
  const auto factory = [name, maker = std::move(maker)](const PolicySite& site,
                                                        const auto&... arguments) {
    std::unique_ptr<Policy> policy =
        blaming(name, [&] { return maker(Site(site, name, site.owner ? site.owner->seed() : 0)); });
    if (!policy) throw uvasim::InputError({}, "no policy '{}' was made", name);
    return std::make_unique<Adapter>(Guarded<Policy>{name, std::move(policy)}, arguments...);
  };
  Registry::add(name, factory, std::move(own));
  renew_settings_catalogue();
}

/// Keeps a mistake in a program's policy from reaching outside a queue.
inline std::size_t checked_place(const std::string& policy, std::size_t place, std::size_t size) {
  if (place < size) return place;
  throw uvasim::InputError({}, "the policy '{}' chose place {} of a queue that has {}", policy,
                           place, size);
}

}  // namespace uvasim::api
