#pragma once

#include <cstdint>

#include "models/hardware/pcie/link_settings.hpp"
#include "models/hardware/translation/tlb.hpp"
#include "models/hardware/translation/walker_settings.hpp"

namespace uvasim {

enum class DeviceAddressSpace : std::uint8_t { as_driver, separate, unified };

enum class WalkPlace : std::uint8_t { iommu, device };

struct AtcSettings : TlbSettings {
  WalkPlace walk_in = WalkPlace::iommu;
  WalkerSettings walker{.walkers = 8};

  void declare(SettingsDeclarer& declarer) {
    TlbSettings::declare(declarer);
    declarer.choice(
        "walk_in", walk_in, {"iommu", "device"},
        "Who serves a miss: the IOMMU by ATS, or the device's own walkers across its link");
    walker.declare_walks(declarer);
  }
};

struct DeviceCacheSettings {
  static constexpr std::uint32_t line_bytes = 64;

  std::uint64_t size = 0;
  std::uint32_t ways = 8;
  Latency latency = Latency::of_cycles(4);

  void declare(SettingsDeclarer& declarer) {
    declarer.size("size", size, {0, GiB},
                  "Of the host's lines that it keeps, if it has a coherent link; 0 for none");
    declarer.count("ways", ways, {1, 16}, "Lines in a set");
    declarer.latency("latency", latency, "Of a hit");
    declarer.require(size % (std::uint64_t{ways} * line_bytes) == 0, {"size", "ways"},
                     "the size must be whole sets of 64-byte lines");
  }
};

/// The times of a driver that is the device's own.
struct OwnCallSettings {
  Time call_time{};
  Time submit_latency{};
  Time completion_latency{};

  void declare(SettingsDeclarer& declarer) {
    declarer.time("call_time", call_time, "To queue work for this card; 0 is `driver.call_time`");
    declarer.time("submit_latency", submit_latency, "The same for `driver.submit_latency`");
    declarer.time("completion_latency", completion_latency, "And for `driver.completion_latency`");
  }
};

/// What all devices have in common.
struct DeviceSettings {
  pcie::LinkSettings link;
  std::uint32_t address_bits = 64;
  DeviceAddressSpace address_space = DeviceAddressSpace::as_driver;
  std::uint64_t address_range = TiB / 2;
  std::uint64_t bar_size = 256 * MiB;
  bool ats = false;
  AtcSettings atc;
  DeviceCacheSettings cache;
  OwnCallSettings calls;

  void declare(SettingsDeclarer& declarer) {
    declare_link(declarer);
    declarer.choice("address_space", address_space, {"driver", "separate", "unified"},
                    "Whether its pointers are the CPU's; `driver` follows driver.address_space");
    declarer.size("address_range", address_range, {MiB, 512 * GiB},
                  "How much its own pointers can map, if its space is separate");
    declarer.size("bar.size", bar_size, {0, 16 * TiB},
                  "How much of its memory can be registered for other devices at once");
    declare_ats(declarer);
    declarer.group("cache", cache);
  }
  void declare_link(SettingsDeclarer& declarer) {
    declarer.group("link", link);
    declarer.count("address_bits", address_bits, {24, 64}, "Width of the addresses that it sends");
  }
  void declare_ats(SettingsDeclarer& declarer) {
    declarer.flag("ats", ats, "Asks the IOMMU for translations and pages, and keeps them in `atc`");
    declarer.group("atc", atc);
  }

  /// The first bus address that it cannot send.
  std::uint64_t address_limit() const {
    return address_bits >= 64 ? ~std::uint64_t{0} : std::uint64_t{1} << address_bits;
  }
};

}  // namespace uvasim
