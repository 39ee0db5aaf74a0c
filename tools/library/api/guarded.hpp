#pragma once

#include <memory>
#include <new>
#include <string>

#include "models/hardware/common/machine_fault.hpp"
#include "sim/base/diagnostics.hpp"

namespace uvasim::api {

/// Runs a program's own code. What that throws is its mistake, and not ours.
template <class Call>
auto blaming(const std::string& policy, Call call) {
  try {
    return call();
  } catch (const uvasim::InputError&) {
    throw;
  } catch (const MachineFault&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw uvasim::InputError({}, "the policy '{}' threw an exception: {}", policy, error.what());
  } catch (...) {
    throw uvasim::InputError({}, "the policy '{}' threw something that is no std::exception",
                             policy);
  }
}

/// A program's policy, whose members are called so.
template <class Policy>
struct Guarded {
  template <class Member, class... Arguments>
  auto operator()(Member member, Arguments&&... arguments) const {
    return blaming(name, [&] { return (*policy.*member)(std::forward<Arguments>(arguments)...); });
  }

  std::string name;
  std::shared_ptr<Policy> policy;
};

}  // namespace uvasim::api
