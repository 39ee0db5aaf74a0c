#pragma once

#include <map>
#include <memory>

#include "models/hardware/device/device.hpp"
#include "sim/base/node_kind.hpp"

namespace uvasim {

/// A device whose settings have been read.
struct DevicePlan {
  DeviceSettings settings;
  std::uint64_t memory_size = 0;
  std::function<std::unique_ptr<Device>(const Context&, const Attachment&)> make;
};

struct DeviceKind {
  NodeType type;
  SettingsSchema (*schema)();
  DevicePlan (*plan)(const GivenSettings&);
};

/// By the name that a platform gives as a node's `type`.
inline std::map<std::string, DeviceKind>& device_kinds() {
  static std::map<std::string, DeviceKind> kinds;
  return kinds;
}

/// Each kind registers itself from its own folder, with the type whose steps it takes.
template <class Model, class Settings>
bool add_device_kind(const std::string& name, NodeType type) {
  const auto plan = [](const GivenSettings& given) {
    const auto settings = read_settings<Settings>(given);
    DevicePlan made{settings, 0, [settings](const Context& context, const Attachment& place) {
                      return std::make_unique<Model>(context.name().c_str(), context, settings,
                                                     place);
                    }};
    if constexpr (requires { settings.memory; }) made.memory_size = settings.memory.size;
    return made;
  };
  return device_kinds().try_emplace(name, DeviceKind{type, schema_of<Settings>, plan}).second;
}

}  // namespace uvasim
