#include "tools/library/api/policy_adding.hpp"

namespace uvasim::api {

std::uint64_t Site::setting(const std::string& key) const {
  if (const std::uint64_t* value = find_in(site_->values, policy_ + "." + key)) return *value;
  throw std::out_of_range(fmt::format("the policy '{}' has no setting '{}'", policy_, key));
}

std::uint64_t& Site::add_statistic(const std::string& key, const std::string& meaning) const {
  static Counter unseen = 0;  // of a table that belongs to no run
  if (!site_->owner) return unseen;
  return site_->owner->environment().statistics.add_counter(
      fmt::format("{}.{}{}.{}", site_->owner->name(), custom_prefix, policy_, key), meaning);
}

void claim_policy_name(const std::string& name) {
  static std::vector<std::string> added{"none"};
  require_new_name(name, "policy", added);
  added.push_back(name);
}

}  // namespace uvasim::api
