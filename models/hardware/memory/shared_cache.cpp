#include "models/hardware/memory/shared_cache.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace uvasim {
namespace {

constexpr std::array<std::int64_t, 16> sector_count{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
constexpr int filter_page_bits = 12;
constexpr std::uint32_t filter_size = 1 << 20;
// A line notes when it is filled in such ticks, which last for two hours.
constexpr Time fill_tick{16};
constexpr std::uint64_t last_fill_tick = (std::uint64_t{1} << 49) - 1;

Time time_of_tick(std::uint64_t tick) { return fill_tick * static_cast<std::int64_t>(tick); }
std::uint64_t tick_at(Time time) {
  return std::min(static_cast<std::uint64_t>((time + fill_tick - Time{1}) / fill_tick),
                  last_fill_tick);
}

}  // namespace

SharedCache::SharedCache(const Context& context, const SharedCacheSettings& settings,
                         LineFormat format, Frequency clock, TimedMemory& behind)
    : behind_(behind),
      witness_(context),
      format_(format),
      line_bits_(std::countr_zero(format.line_bytes)),
      sector_bits_(std::countr_zero(format.sector_bytes)),
      span_bits_(std::max(std::countr_zero(settings.slice_span) - line_bits_, 0)),
      slices_(round_down(settings.slices, settings.partitions)),
      slices_per_side_(settings.slices / settings.partitions),
      pages_seen_(filter_size),
      most_dirty_(
          settings.dirty_limit < 1
              ? 1 + static_cast<std::size_t>(settings.dirty_limit *
                                             static_cast<double>(settings.size >> line_bits_))
              : 0),
      latency_(settings.latency.time(clock)),
      partition_latency_(settings.partition_latency.time(clock)),
      sector_time_(clock.time_of(1.0 * format.sector_bytes / settings.slice_width)),
      request_interval_(settings.request_interval.time(clock)),
      repeat_interval_(settings.repeat_interval.time(clock)),
      write_overhead_(settings.write_overhead.time(clock)),
      partial_write_interval_(settings.partial_write_interval.time(clock)),
      atomic_latency_(settings.atomic_latency.time(clock)),
      atomic_interval_(settings.atomic_interval.time(clock)),
      atomic_turnaround_(settings.atomic_turnaround.time(clock)) {
  const std::uint64_t lines =
      std::max<std::uint64_t>((settings.size >> line_bits_) / settings.partitions, settings.ways);
  // Any kernel reaches most sets of a GPU's cache.
  const Usage usage = format.sector_bytes < format.line_bytes ? Usage::dense : Usage::sparse;
  partitions_.reserve(settings.partitions);
  for (std::uint32_t side = 0; side < settings.partitions; ++side) {
    partitions_.emplace_back(lines, settings.ways, true, usage);
    side_of_slice_.insert(side_of_slice_.end(), slices_per_side_, static_cast<std::uint8_t>(side));
  }

  reads_.add_to(context);
  context.add_statistic("writes", writes_, "Requests to write a line or part of one");
  context.add_statistic("atomics", atomics_, "Requests for atomic operations on a line");
  context.add_statistic("crossings", crossings_, "Requests passed on to another partition");
  Users& users = context.node_users();
  context.add_server(Limit::cache, "last-level cache", users,
                     [this] { return ports_busy_ / std::ssize(slices_); });
  context.add_server(Limit::atomics, "busiest atomic unit", users,
                     [this] { return busiest_atomic_unit_; });
}

Time SharedCache::serve(const TimedAccess& access, Time time) {
  const std::uint64_t first = access.address.value;
  if (access.sectors != 0) return serve_line({access, first >> line_bits_, access.sectors, time});
  if (kept_.contains(access.address)) {
    witness_.note(latency_, "hit");
    return time + latency_;
  }
  const std::uint64_t last = first + access.bytes - 1;
  if (access.bytes <= format_.line_bytes) {
    if (access.type != AccessType::read_once) warm_homes(first >> line_bits_, first >> line_bits_);
    return serve_lines(access, time);
  }
  if (access.type == AccessType::read_once &&
      first >> filter_page_bits == last >> filter_page_bits &&
      (first | access.bytes) % format_.line_bytes == 0 && !witness_ &&
      !pages_seen_[filter_place_of(first >> line_bits_)]) {
    return pass_by(access, time);
  }

  warm_homes(first >> line_bits_, last >> line_bits_);
  is_gathering_ = true;
  const Time done = serve_lines(access, time);
  is_gathering_ = false;
  send_gathered(time);
  return std::max(done, std::exchange(gathered_done_, {}) + latency_);
}

// The parts of a set lie far apart, as do the sets of a burst, and the host waits for all at once.
inline void SharedCache::warm_homes(std::uint64_t first, std::uint64_t last) const {
  for (std::uint64_t number = first; number <= last; ++number)
    partitions_[side_of_slice_[slice_of(number)]].warm(number);
}

void SharedCache::hold(const TimedAccess& access) {
  is_holding_ = true;
  const unsigned sectors = (1U << (1U << (line_bits_ - sector_bits_))) - 1;
  for (std::uint64_t number = access.address.value >> line_bits_;
       number < ceil_div(access.address.value + access.bytes, format_.line_bytes); ++number) {
    constexpr std::uint64_t lines_ahead = 4;
    for (const Tags& tags : partitions_) tags.warm(number + lines_ahead);
    const Request request{access, number, sectors, {}};
    const std::uint32_t home = side_of_slice_[slice_of(number)];
    const std::uint32_t user = access.side % static_cast<std::uint32_t>(partitions_.size());
    Time ready{};
    if (access.side != TimedAccess::any_side && user != home)
      partitions_[user].state(place(partitions_[user], request, ready)).valid = sectors & 15U;
    const Tags::Slot slot = place(partitions_[home], request, ready);
    Line& line = partitions_[home].state(slot);
    line.valid = sectors & 15U;
    if (access.type != AccessType::write || line.dirty != 0) continue;
    line.dirty = sectors & 15U;
    if (most_dirty_ > 0) note_dirty({number, slot, home}, {});
  }
  is_holding_ = false;
}

Time SharedCache::pass_by(const TimedAccess& access, Time time) {
  const std::uint64_t first = access.address.value >> line_bits_;
  const std::uint32_t lines = access.bytes >> line_bits_;
  const Time occupancy =
      std::max(request_interval_, sector_time_ * (std::int64_t{1} << (line_bits_ - sector_bits_)));
  Time done = behind_.serve({access.address, access.bytes, AccessType::read}, time);
  for (std::uint64_t number = first; number < first + lines; ++number) {
    Slice& slice = slices_[slice_of(number)];
    const Time start = std::max(time, slice.port_free);
    slice.port_free = start + occupancy;
    done = std::max(done, start);
  }
  ports_busy_ += occupancy * std::int64_t{lines};
  reads_.misses += lines;
  return done + latency_;
}

inline std::size_t SharedCache::filter_place_of(std::uint64_t number) const {
  return (number >> (filter_page_bits - line_bits_)) % filter_size;
}

inline Time SharedCache::serve_lines(const TimedAccess& access, Time time) {
  std::uint64_t first = access.address.value;
  Time done = time;
  const std::uint64_t in_line = format_.line_bytes - 1;
  for (const std::uint64_t end = first + access.bytes; first < end; first = (first | in_line) + 1) {
    const std::uint64_t last = std::min(end - 1, first | in_line);
    const unsigned sectors =
        (2U << ((last & in_line) >> sector_bits_)) - (1U << ((first & in_line) >> sector_bits_));
    done = std::max(done, serve_line({access, first >> line_bits_, sectors, time}));
  }
  return done;
}

inline Time SharedCache::serve_line(const Request& request) {
  const std::uint32_t slice = slice_of(request.number);
  const std::uint8_t side = request.access.side;
  const bool is_near = side == TimedAccess::any_side || side == side_of_slice_[slice];
  return (is_near ? serve_at_home(request, slice) : serve_from_afar(request, slice)) + latency_;
}

// The home and DRAM are asked at the request's own time, which keeps their requests in order.
Time SharedCache::serve_from_afar(const Request& request, std::uint32_t slice) {
  const TimedAccess& access = request.access;
  const std::uint32_t in_side = slice - side_of_slice_[slice] * slices_per_side_;
  Time ready = pass_port(request, slices_[access.side * slices_per_side_ + in_side]);
  const auto cross = [&](unsigned sectors) {
    ++crossings_;
    witness_.note(partition_latency_, "the line has its home in another partition");
    const Time at_home = serve_at_home({access, request.number, sectors, request.time}, slice);
    return std::max(ready, at_home) + partition_latency_;
  };
  if (access.type != AccessType::read && access.type != AccessType::write) {
    return cross(request.sectors);
  }

  Tags& tags = partitions_[access.side];
  Line& copy = tags.state(place(tags, request, ready));
  const unsigned missing = request.sectors & ~static_cast<unsigned>(copy.valid);
  copy.valid |= request.sectors & 15U;
  if (access.type == AccessType::write) return cross(request.sectors);

  const Time filled_at = time_of_tick(copy.fill_tick);
  if (missing == 0) {
    ++(filled_at > request.time ? reads_.merged : reads_.hits);
    witness_.note(latency_, "hit, on a copy from another partition");
    return std::max(ready, filled_at);
  }
  ready = std::max(cross(missing), filled_at);
  copy.fill_tick = tick_at(ready) & last_fill_tick;
  return ready;
}

Time SharedCache::serve_at_home(const Request& request, std::uint32_t slice) {
  const AccessType type = request.access.type;
  const std::uint32_t side = side_of_slice_[slice];
  Tags& tags = partitions_[side];
  const Time start = pass_port(request, slices_[slice]);
  if (type == AccessType::read_once) {
    Line uncached{};
    const auto slot =
        pages_seen_[filter_place_of(request.number)] ? tags.find(request.number) : std::nullopt;
    return std::max(start, read(slot ? tags.state(*slot) : uncached, request));
  }

  Time ready = start;
  const Tags::Slot slot = place(tags, request, ready);
  Line& line = tags.state(slot);
  if (type == AccessType::read) return std::max(ready, read(line, request));

  if (type == AccessType::atomic) {
    ready = std::max({ready, read(line, request), operate(request, slices_[slice], start)});
    ready += atomic_latency_;
  }
  const bool was_clean = line.dirty == 0;
  write(line, request);
  if (!was_clean || most_dirty_ == 0) return ready;
  return std::max(ready, note_dirty({request.number, slot, side}, request.time));
}

inline Time SharedCache::occupancy_of(const Request& request) const {
  const TimedAccess& access = request.access;
  const std::int64_t sectors = sector_count[request.sectors];
  switch (access.type) {
    case AccessType::write: return write_overhead_ + sector_time_ * sectors;
    case AccessType::partial_write: return write_overhead_ + partial_write_interval_ * sectors;
    case AccessType::atomic:
      return request_interval_ * std::max<std::int64_t>(access.bytes >> sector_bits_, sectors) +
             sector_time_ * (access.returns_data ? 2 * sectors - 1 : 0) / 2;
    default: return sector_time_ * sectors;
  }
}

inline Time SharedCache::pass_port(const Request& request, Slice& slice) {
  bool repeats = false;
  if (request.access.type == AccessType::read && repeat_interval_ != Time::zero()) {
    std::uint32_t& last = slice.last_reads[request.number % slice.last_reads.size()];
    const auto line = static_cast<std::uint32_t>(request.number + 1);
    repeats = std::exchange(last, line) == line && slice.port_free > request.time;
  }
  const Time occupancy =
      repeats ? repeat_interval_ : std::max(request_interval_, occupancy_of(request));
  const Time start = std::max(request.time, slice.port_free);
  slice.port_free = start + occupancy;
  ports_busy_ += occupancy;
  return start;
}

Time SharedCache::operate(const Request& request, Slice& slice, Time start) {
  ++atomics_;
  const std::int64_t operations = request.access.operations;
  Time work = atomic_interval_ * std::max(operations, sector_count[request.sectors]);
  const bool follows = std::exchange(slice.last_atomic_line, request.number) == request.number;
  if (request.access.is_floating && (follows || operations > 1)) {
    work = std::max(work, atomic_turnaround_ * operations);
  }
  slice.atomic_unit_busy += work;
  busiest_atomic_unit_ = std::max(busiest_atomic_unit_, slice.atomic_unit_busy);
  slice.atomic_unit_free = std::max(start, slice.atomic_unit_free) + work;
  return slice.atomic_unit_free;
}

inline SharedCache::Tags::Slot SharedCache::place(Tags& tags, const Request& request, Time& ready) {
  const auto placement = tags.place(request.number);
  if (placement.hit) return placement.slot;
  pages_seen_[filter_place_of(request.number)] = true;
  Line& line = tags.state(placement.slot);
  if (placement.evicted && line.dirty != 0) {
    ready = std::max(ready, clean(line, *placement.evicted, request.time));
  }
  line = {};
  return placement.slot;
}

inline Time SharedCache::read(Line& line, const Request& request) {
  unsigned missing = request.sectors & ~static_cast<unsigned>(line.valid);
  const Time filled_at = time_of_tick(line.fill_tick);
  if (missing == 0) {
    ++(filled_at > request.time ? reads_.merged : reads_.hits);
    witness_.note(latency_, "hit");
    return filled_at;
  }

  ++reads_.misses;
  witness_.note(latency_, "miss");
  if (format_.fill_bytes == 2 * format_.sector_bytes) {
    missing |= (missing & 0b0101U) << 1 | (missing & 0b1010U) >> 1;
  } else if (format_.fill_bytes > format_.sector_bytes) {
    missing = 0b1111;
  }
  const Time ready =
      std::max(filled_at, ask_dram(AccessType::read, request.number, missing, request.time));
  line.valid |= missing & 15U;
  line.fill_tick = tick_at(ready) & last_fill_tick;
  return ready;
}

// Partial writes that add up to their sectors are taken to cover them.
inline void SharedCache::write(Line& line, const Request& request) {
  line.dirty |= request.sectors & 15U;
  if (request.access.type == AccessType::atomic) return;
  ++writes_;
  witness_.note(latency_, "takes the write");
  if (request.access.type == AccessType::write) {
    line.valid |= request.sectors & 15U;
  } else if (request.access.sectors != 0 && (request.sectors & ~line.valid) != 0) {
    const std::int64_t bytes =
        std::int64_t{request.access.bytes} + static_cast<std::int64_t>(line.bytes_in_part);
    const bool covered = bytes >= sector_count[line.dirty & ~line.valid] << sector_bits_;
    if (covered) line.valid |= line.dirty;
    line.bytes_in_part = covered ? 0 : bytes & 127;
  }
}

Time SharedCache::note_dirty(DirtyLine dirty, Time time) {
  dirty_lines_.add() = dirty;
  if (dirty_lines_.size() <= most_dirty_) return time;
  const DirtyLine oldest = dirty_lines_.front();
  dirty_lines_.pop();
  if (constexpr std::size_t ahead = 8; dirty_lines_.size() > ahead)
    partitions_[dirty_lines_[ahead].side].warm_slot(dirty_lines_[ahead].slot);
  Tags& tags = partitions_[oldest.side];
  Line& line = tags.state(oldest.slot);
  if (!tags.holds(oldest.slot, oldest.number) || line.dirty == 0) return time;
  return clean(line, oldest.number, time);
}

Time SharedCache::clean(Line& line, std::uint64_t number, Time time) {
  const unsigned dirty = line.dirty;
  if (const unsigned in_part = dirty & ~line.valid)
    ask_dram(AccessType::read, number, in_part, time);
  line.valid |= line.dirty;
  line.dirty = line.bytes_in_part = 0;
  return ask_dram(AccessType::write, number, dirty, time);
}

Time SharedCache::ask_dram(AccessType type, std::uint64_t number, unsigned sectors, Time time) {
  if (is_holding_) return time;
  const auto first = static_cast<unsigned>(std::countr_zero(sectors));
  const auto count = static_cast<unsigned>(std::bit_width(sectors)) - first;
  const PhysicalAddress address{(number << line_bits_) + (first << sector_bits_)};
  const TimedAccess access{address, count << sector_bits_, type};
  if (!is_gathering_) return behind_.serve(access, time);
  if (gathered_.type == type && gathered_.address + gathered_.bytes == address) {
    gathered_.bytes += access.bytes;
  } else {
    send_gathered(time);
    gathered_ = access;
  }
  return time;
}

void SharedCache::send_gathered(Time time) {
  if (gathered_.bytes == 0) return;
  gathered_done_ = std::max(gathered_done_, behind_.serve(std::exchange(gathered_, {}), time));
}

}  // namespace uvasim
