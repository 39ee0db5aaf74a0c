#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace uvasim {

/// What a run's time goes on.
enum class Activity : std::uint8_t {
  kernel,
  copy_to_device,
  copy_to_host,
  copy_between_devices,
  copy_within_device,
  dma,
  faults,  // kernels and the CPU wait meanwhile, and get none of this time
  migration,
  staging,
  host_access,
  delay,
  // Each of these counts only while nothing above it goes on.
  driver_call,
  period,  // a thread waits for its next repetition
  polling,
  waiting,
  warm_up,  // all that came before `reset_stats`
};

inline constexpr std::size_t activity_count = static_cast<std::size_t>(Activity::warm_up) + 1;

/// For people: "copies to devices".
std::string_view describe(Activity activity);
/// As the JSON has it: "copy_to_device".
std::string_view id_of(Activity activity);
std::optional<Activity> activity_with_id(std::string_view id);

/// By a device's engine.
constexpr bool is_copy(Activity activity) {
  return activity >= Activity::copy_to_device && activity <= Activity::copy_within_device;
}
constexpr bool is_paging(Activity activity) {
  return activity == Activity::faults || activity == Activity::migration;
}

}  // namespace uvasim
