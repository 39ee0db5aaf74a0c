#include "tools/analysis/sweep/store/fingerprint.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <stdexcept>

#include "sim/base/units.hpp"
#include "sim/host/own_binary.hpp"

namespace uvasim::sweep {
namespace {

std::string digits_of(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string fingerprint(std::string_view bytes) {
  return digits_of(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string fingerprint_of_file(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_128bits_reset(state.get());
  std::ifstream in(path, std::ios::binary);
  std::string chunk(64 * KiB, '\0');
  while (in.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
    XXH3_128bits_update(state.get(), chunk.data(), static_cast<std::size_t>(in.gcount()));
  }
  return in.eof() && !in.bad() ? digits_of(XXH3_128bits_digest(state.get())) : "";
}

const std::string& simulator_fingerprint() {
  static const std::string digits = [] {
    std::string program = fingerprint_of_file("/proc/self/exe");
    if (program.empty()) throw std::runtime_error("cannot read /proc/self/exe");
    const std::optional<std::filesystem::path> library = own_library();
    if (!library) return program;
    for (const auto& other : private_libraries()) program += fingerprint_of_file(other);
    return fingerprint(program + fingerprint_of_file(*library));
  }();
  return digits;
}

}  // namespace uvasim::sweep
