#include "models/frontends/cuda/call_table.hpp"

#include <map>

#include "sim/base/lookup.hpp"

namespace uvasim::runtime {
namespace {

std::map<std::string_view, ApiCall>& all_calls() {
  static std::map<std::string_view, ApiCall> calls;
  return calls;
}

std::map<std::string_view, AliasRegistration::Alias>& all_aliases() {
  static std::map<std::string_view, AliasRegistration::Alias> aliases;
  return aliases;
}

const ApiCall* find_in_driver_api(std::string_view name) {
  if (const auto* alias = find_in(all_aliases(), name);
      alias != nullptr && !all_calls().contains(name)) {
    ApiCall call = all_calls().at(alias->of);
    call.needs = alias->needs;
    all_calls().emplace(alias->name, std::move(call));
  }
  return find_in(all_calls(), name);
}

}  // namespace

AliasRegistration::AliasRegistration(std::initializer_list<Alias> aliases) {
  for (const Alias& alias : aliases) all_aliases().emplace(alias.name, alias);
}

CallRegistration::CallRegistration(std::initializer_list<ApiCall> calls) {
  for (const ApiCall& call : calls) all_calls().emplace(call.name, call);
}

// CUDA 13 gave the plain names to what CUDA 12 has as _v2 or _v3. In the driver API each
// is another function.
const ApiCall* find_call(std::string_view name, int cuda_major) {
  if (is_of_driver_api(name)) return find_in_driver_api(name);
  auto found = all_calls().find(std::string(name) + "@" + std::to_string(cuda_major));
  if (name.ends_with("_v2") || name.ends_with("_v3")) name.remove_suffix(3);
  if (found == all_calls().end()) found = all_calls().find(name);
  return found != all_calls().end() ? &found->second : nullptr;
}

}  // namespace uvasim::runtime
