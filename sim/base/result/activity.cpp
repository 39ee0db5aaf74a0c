#include "sim/base/result/activity.hpp"

#include <array>

namespace uvasim {
namespace {

struct ActivityRow {
  std::string_view id;
  std::string_view description;
};

constexpr std::array<ActivityRow, activity_count> activity_rows{{
    {"kernel", "kernels"},
    {"copy_to_device", "copies to devices"},
    {"copy_to_host", "copies to the host"},
    {"copy_between_devices", "copies between devices"},
    {"copy_within_device", "copies and fills on a device"},
    {"dma", "DMA transfers"},
    {"faults", "page faults"},
    {"migration", "prefetches and evictions"},
    {"staging", "the CPU's copies"},
    {"host_access", "the CPU's accesses"},
    {"delay", "delays"},
    {"driver_call", "driver calls"},
    {"period", "waits for the next period"},
    {"polling", "polls"},
    {"waiting", "waits for the driver"},
    {"warm_up", "the warm-up"},
}};

}  // namespace

std::string_view id_of(Activity activity) {
  return activity_rows.at(static_cast<std::size_t>(activity)).id;
}

std::string_view describe(Activity activity) {
  return activity_rows.at(static_cast<std::size_t>(activity)).description;
}

std::optional<Activity> activity_with_id(std::string_view id) {
  for (std::size_t index = 0; index < activity_count; ++index) {
    if (activity_rows.at(index).id == id) return static_cast<Activity>(index);
  }
  return std::nullopt;
}

}  // namespace uvasim
