#pragma once

#include <span>
#include <vector>

#include "sim/base/fetch_early.hpp"
#include "sim/transport/bus_socket.hpp"
#include "sim/transport/byte_store.hpp"

namespace uvasim {

/// An initiator whose every call is over when it returns, so that one payload serves for all.
class MemoryPort : public ByteStore {
 public:
  MemoryPort(const char* name, EventQueue& events);

  /// When an access that moves no bytes, and starts at `time`, is complete.
  Time time_of(const TimedAccess& access, Time time) {
    aim_without_bytes(access);
    return out.transport(payload_, time);
  }
  /// The same for one that moves them.
  Time transfer(bool is_write, PhysicalAddress address, std::span<std::byte> data, Time time);
  /// When a cache has given up what the access needs.
  Time snoop(const TimedAccess& access, Time time);
  bool was_served() const { return payload_.is_response_ok(); }

  // By debug transport, which takes no time, and within a page.
  void move(bool is_write, PhysicalAddress address, std::span<std::byte> data);
  void snoop_at_once(const TimedAccess& access);

  // By DMI, within a page. Null if that is refused.
  const std::byte* find(PhysicalAddress address) final {
    return grant_for(address, false).at(address);
  }
  std::byte* to_write(PhysicalAddress address) final {
    return grant_for(address, true).at(address);
  }
  /// Whether those would ask no one, so that host threads may call them side by side.
  bool has_grant(PhysicalAddress address, bool is_write) const {
    return kept_for(address).serves(address, is_write);
  }
  /// Has the host fetch the byte, if DMI has been granted for it.
  void warm(PhysicalAddress address) const {
    if (has_grant(address, false)) fetch_early(kept_for(address).at(address));
  }
  /// Leaves it to the memory where that offers no pointer unasked, as for zeros that it does not
  /// keep.
  void write(PhysicalAddress address, std::span<std::byte> data);
  /// What DMI gives from an address on; empty if it is refused. For reading, it may be writable.
  struct Granted {
    std::span<std::byte> bytes;
    bool is_writable = false;
  };
  Granted grant(PhysicalAddress address, bool is_write) {
    const Grant& kept = grant_for(address, is_write);
    if (kept.bytes == 0) return {};
    return {{kept.at(address), kept.bytes - (address.value - kept.start)}, kept.is_writable};
  }
  void forget_grants(std::uint64_t first = 0, std::uint64_t last = ~std::uint64_t{0});

  BusInitiator out;
  /// Is told of a range whose pointers no longer hold.
  std::function<void(std::uint64_t first, std::uint64_t last)> on_withdrawn;

 private:
  static constexpr std::uint64_t grant_span = 2 * MiB;
  static constexpr std::size_t kept_grants = 1024;
  static constexpr std::size_t kept_pages = 4096;

  struct Grant {
    std::uint64_t start = 0;
    std::uint64_t bytes = 0;
    std::byte* first = nullptr;
    bool is_writable = false;

    bool serves(PhysicalAddress address, bool is_write) const {
      return address.value - start < bytes && (is_writable || !is_write);
    }
    std::byte* at(PhysicalAddress address) const { return first + (address.value - start); }
  };

  void aim_without_bytes(const TimedAccess& access) {
    sideband.timed = access;
    aim(payload_, access.type == AccessType::write, access.address,
        {&nothing_, std::max(access.bytes, 1U)});
    payload_.set_byte_enable_ptr(&no_byte_);
  }
  void aim_snoop(const TimedAccess& access);
  const Grant& kept_for(PhysicalAddress address) const {
    return grants_[address.value / grant_span & last_grant_];
  }
  const Grant& grant_for(PhysicalAddress address, bool is_write) {
    const Grant& kept = kept_for(address);
    return kept.serves(address, is_write) ? kept : ask_for_grant(address, is_write);
  }
  const Grant& ask_for_grant(PhysicalAddress address, bool is_write);

  Payload payload_;
  unsigned char no_byte_ = TLM_BYTE_DISABLED;
  std::byte nothing_{};
  std::vector<Grant> grants_{1};  // grows at the first, since most ports ask for none
  std::size_t last_grant_ = 0;
  std::vector<Grant> small_grants_;  // by page, since those of one span displace each other

 public:
  Sideband& sideband = sideband_of(payload_);  // of all of its calls
};

}  // namespace uvasim
