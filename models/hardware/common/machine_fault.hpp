#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <utility>

#include "sim/base/fault.hpp"

namespace uvasim {

/// What would have avoided a fault. Each front end says that in its users' words.
struct Remedy {
  enum class Kind : std::uint8_t { give_direction, grant_access };

  Kind kind = Kind::give_direction;
  std::string direction;  // such as "host_to_device"
};

/// Carries a fault of the simulated machine up to the step that caused it.
class MachineFault : public std::exception {
 public:
  explicit MachineFault(Fault cause, std::optional<Remedy> cure = std::nullopt)
      : fault(std::move(cause)), remedy(std::move(cure)) {}
  MachineFault(FaultKind kind, std::string device, std::string message,
               std::optional<std::uint64_t> address = std::nullopt)
      : fault{kind, std::move(device), address, std::move(message)} {}

  const char* what() const noexcept override { return fault.message.c_str(); }

  Fault fault;
  std::optional<Remedy> remedy;
};

}  // namespace uvasim
