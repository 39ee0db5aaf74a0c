#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace uvasim::cuda {

/// What is of use in the images that a program loads: PTX, fat binaries and cubins. All of it
/// throws DamagedBinary.
struct DeviceCode {
  /// An image is known only by its start. `read` gives so many bytes from an address.
  using Read = std::function<std::string(std::uint64_t address, std::uint64_t bytes)>;
  static bool is_binary(std::string_view start);
  static std::string read_binary(std::uint64_t address, const Read& read);

  /// Takes what suits a GPU of this compute capability.
  void add(std::string_view image, std::uint32_t capability);

  std::vector<std::string> ptx;                    // of each image that has any
  std::map<std::string, std::uint32_t> registers;  // of each kernel that has machine code
};

}  // namespace uvasim::cuda
