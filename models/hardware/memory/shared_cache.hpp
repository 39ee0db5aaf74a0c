#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/hardware/common/context.hpp"
#include "models/hardware/common/hit_counters.hpp"
#include "models/hardware/common/journal.hpp"
#include "models/hardware/memory/cache_tags.hpp"
#include "models/hardware/memory/extent.hpp"
#include "sim/transport/fifo.hpp"
#include "sim/transport/timed_access.hpp"

namespace uvasim {

struct SharedCacheSettings : CacheSettings {
  std::uint32_t partitions = 1;
  Latency partition_latency = Latency::of_cycles(200);
  std::uint32_t slices = 8;
  std::uint32_t slice_span = 32;
  std::uint32_t slice_width = 32;
  Latency request_interval = Latency::of_cycles(1);
  Latency repeat_interval = Latency::of_cycles(0);
  Latency write_overhead = Latency::of_cycles(0);
  Latency partial_write_interval = Latency::of_cycles(1);
  double dirty_limit = 1;
  bool keeps_tables = false;
  Latency atomic_latency = Latency::of_cycles(0);
  Latency atomic_interval = Latency::of_cycles(2);
  Latency atomic_turnaround = Latency::of_cycles(4);

  void declare(SettingsDeclarer& declarer);
};

/// How a cache cuts memory up. A line has at most four sectors.
struct LineFormat {
  std::uint32_t line_bytes = 64;
  std::uint32_t sector_bytes = 64;
  std::uint32_t fill_bytes = 64;  // a miss fetches at least so many
};

/// The last cache before DRAM, a CPU's L3 or a GPU's L2: sectored, write-back, and in slices that
/// each serve one request at a time. A write fetches nothing.
///
/// A line has its home in one partition. A requester on another side goes through its own
/// partition, which keeps a copy. Copies are never invalidated, which affects only the time.
class SharedCache {
 public:
  SharedCache(const Context& context, const SharedCacheSettings& settings, LineFormat format,
              Frequency clock, TimedMemory& behind);

  Time serve(const TimedAccess& access, Time time);

  /// Takes in whole lines that were used without timing. Nothing is counted, and nothing asked of
  /// DRAM.
  void hold(const TimedAccess& access);
  /// See CacheTags::warm.
  void warm(PhysicalAddress address) const {
    for (const Tags& tags : partitions_) tags.warm(address.value >> line_bits_);
  }
  /// Accesses to these always hit.
  void keep(Extent lines) { kept_ = lines; }

 private:
  struct Line {
    std::uint64_t fill_tick : 49;
    std::uint64_t valid : 4;  // sectors
    std::uint64_t dirty : 4;
    std::uint64_t bytes_in_part : 7;  // written to the dirty sectors that are not valid
  };
  using Tags = CacheTags<Line>;
  struct Slice {
    Time port_free{};
    Time atomic_unit_free{};
    Time atomic_unit_busy{};
    std::array<std::uint32_t, 4> last_reads{};  // the low bits of their lines, plus one
    std::uint64_t last_atomic_line = ~std::uint64_t{0};
  };
  /// An access's part in one line.
  struct Request {
    const TimedAccess& access;
    std::uint64_t number;
    unsigned sectors;
    Time time;
  };
  struct DirtyLine {
    std::uint64_t number;
    Tags::Slot slot;
    std::uint32_t side;
  };

  std::uint32_t slice_of(std::uint64_t number) const {
    return spread(number >> span_bits_, static_cast<std::uint32_t>(slices_.size()));
  }
  void warm_homes(std::uint64_t first, std::uint64_t last) const;
  Time serve_lines(const TimedAccess& access, Time time);
  /// For whole lines that are read once, and that the cache has never held.
  Time pass_by(const TimedAccess& access, Time time);
  Time serve_line(const Request& request);
  Time serve_from_afar(const Request& request, std::uint32_t slice);
  Time serve_at_home(const Request& request, std::uint32_t slice);
  Time occupancy_of(const Request& request) const;
  /// Returns when the slice starts on the request.
  Time pass_port(const Request& request, Slice& slice);
  Time operate(const Request& request, Slice& slice, Time start);
  /// Finds or makes the line's place. `ready` is put off until what had to leave is out of the way.
  Tags::Slot place(Tags& tags, const Request& request, Time& ready);
  Time read(Line& line, const Request& request);
  void write(Line& line, const Request& request);
  /// Returns when there is room for one more dirty line.
  Time note_dirty(DirtyLine dirty, Time time);
  Time clean(Line& line, std::uint64_t number, Time time);
  Time ask_dram(AccessType type, std::uint64_t number, unsigned sectors, Time time);
  void send_gathered(Time time);
  std::size_t filter_place_of(std::uint64_t number) const;

  TimedMemory& behind_;
  Witness witness_;
  LineFormat format_;
  int line_bits_;
  int sector_bits_;
  int span_bits_;
  std::vector<Tags> partitions_;
  std::vector<Slice> slices_;
  std::vector<std::uint8_t> side_of_slice_;
  std::uint32_t slices_per_side_;
  std::vector<bool> pages_seen_;  // by a hash; whether a line of one was ever placed
  // A burst's adjacent requests to DRAM go as one, which changes only how fast they are simulated.
  bool is_gathering_ = false;
  bool is_holding_ = false;
  TimedAccess gathered_;
  Time gathered_done_{};
  Extent kept_;
  std::size_t most_dirty_;  // zero sets no limit
  Fifo<DirtyLine> dirty_lines_;
  Time latency_;
  Time partition_latency_;
  Time sector_time_;
  Time request_interval_;
  Time repeat_interval_;
  Time write_overhead_;
  Time partial_write_interval_;
  Time atomic_latency_;
  Time atomic_interval_;
  Time atomic_turnaround_;

  HitCounters reads_;
  Counter writes_ = 0;
  Counter atomics_ = 0;
  Counter crossings_ = 0;
  Time ports_busy_{};
  Time busiest_atomic_unit_{};
};

}  // namespace uvasim
