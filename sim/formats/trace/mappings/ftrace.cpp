#include "sim/formats/trace/mappings/ftrace.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "sim/base/lookup.hpp"
#include "sim/base/units.hpp"
#include "sim/formats/trace/accesses/ranges.hpp"
#include "sim/formats/trace/input/text.hpp"

namespace uvasim::trace {
namespace {

/// "TASK-PID [CORE] FLAGS SECONDS: NAME: FIELDS", where the task's name may hold anything.
struct FtraceLine {
  static std::optional<FtraceLine> of(std::string_view line) {
    for (std::size_t at = 0; (at = line.find(" [", at)) != std::string_view::npos; ++at) {
      std::string_view rest = line.substr(at + 2);
      const auto core = to_number<std::uint32_t>(take_until(rest, "]"));
      const std::string_view before = take_until(rest, ": ");
      const std::string_view time = before.substr(before.rfind(' ') + 1);
      if (!core || !to_real(time)) continue;
      std::string_view name = take_word(rest);
      if (!name.ends_with(':')) continue;
      name.remove_suffix(1);
      return FtraceLine{*core, time, name.substr(name.rfind(':') + 1),
                        trimmed(rest)};  // perf has "iommu:map"
    }
    return std::nullopt;
  }

  /// Empty if there is none.
  std::string_view operator[](std::string_view key) const {
    for (std::string_view rest = fields; !rest.empty();) {
      std::string_view word = take_word(rest);
      if (take_until(word, "=") == key) return word;
    }
    return {};
  }

  std::uint32_t core = 0;
  std::string_view time;
  std::string_view name;
  std::string_view fields;
};

/// Joins the two ends of each mapping, for one family of events.
class Pairing {
 public:
  using Key = std::tuple<std::uint32_t, bool, std::uint64_t>;  // device, is it a list's, address

  void map(Key key, MappingEvent event) {
    event.mapping = event.line;
    open_.emplace(key, event);
    ++count;
  }

  /// The IOMMU's events show a list as several mappings with one end.
  void unmap(Key key, MappingEvent event, bool may_cover_several) {
    ++count;
    event.is_unmapping = true;
    event.mapping = event.line;
    const auto first = open_.lower_bound(key);
    if (first == open_.end() || first->first != key) return events_->add(event);
    MappingEvent start = open_.extract(first).mapped();
    for (auto next = open_.end();
         may_cover_several && start.bytes < event.bytes &&
         (next = open_.find({0, false, std::get<2>(key) + start.bytes})) != open_.end();) {
      start.bytes += open_.extract(next).mapped().bytes;
      ++start.pieces;
    }
    event.mapping = start.mapping;
    event.bytes = start.bytes;
    events_->add(start);
    events_->add(event);
  }

  std::unique_ptr<MappingEvents> finish() {
    for (const auto& entry : open_) events_->add(entry.second);
    return std::move(events_);
  }

  std::uint64_t count = 0;

 private:
  std::multimap<Key, MappingEvent> open_;
  std::unique_ptr<MappingEvents> events_ = std::make_unique<MappingEvents>();
};

class FtraceReader {
 public:
  FtraceReader(Source& source, Reading& reading)
      : input_(source, reading.on_progress()), reading_(reading) {}

  std::unique_ptr<MappingEvents> read() {
    while (input_.next_line()) {
      if (contains(input_.line(), "[LOST ") || contains(input_.line(), "EVENTS DROPPED]"))
        reading_.note("The kernel lost some events; give it a larger buffer_size_kb.");
      if (const auto line = FtraceLine::of(input_.line())) {
        read_event(*line);
      } else if (contains(input_.line(), "map: IOMMU:") || contains(input_.line(), " dma_addr=")) {
        input_.fail(
            "expected '[CORE]' and a time before the event; turn on the option context-info");
      }
    }
    if (of_dma_.count + of_iommu_.count == 0)
      input_.fail_file(
          "this ftrace has no mappings; enable the events 'iommu' or, from Linux 6.12, 'dma'");
    reading_.note_count(empty_, "event", "of no bytes did nothing.");
    reading_.note_count(bounced_, "mapping",
                        "bounced when it was recorded; here that depends on the platform.");
    reading_.note(of_dma_.count > 0 ? "No event records the DMA itself, so the device passes over "
                                      "each mapping once, as soon as it is made."
                                    : "The IOMMU's events name no device and no direction, so one "
                                      "device reads each mapping once, as soon as it is made.");
    return select(*(of_dma_.count > 0 ? of_dma_ : of_iommu_).finish());
  }

 private:
  static constexpr std::uint64_t most_bytes = TiB;

  std::unique_ptr<MappingEvents> select(MappingEvents& all) {
    auto chosen = std::make_unique<MappingEvents>();
    for (auto cursor = all.cursor(); const std::optional<MappingEvent> event = cursor.next();) {
      if (reading_.is_full()) break;
      if (reading_.take()) chosen->add(*event);
    }
    reading_.finish(input_, "event");
    return chosen;
  }

  void read_event(const FtraceLine& line) {
    if (line.name == "swiotlb_bounced") ++bounced_;
    const bool is_of_iommu =
        (line.name == "map" || line.name == "unmap") && line.fields.starts_with("IOMMU:");
    const bool is_list = line.name == "dma_map_sg" || line.name == "dma_unmap_sg";
    const std::initializer_list<std::string_view> single{"dma_map_page", "dma_map_phys",
                                                         "dma_unmap_page", "dma_unmap_phys"};
    if (!is_of_iommu && !is_list && !is_among(line.name, single)) return;
    if (input_.is_line_unended() && !contains(line.fields, is_of_iommu ? " size=" : " attrs="))
      input_.fail("expected the rest of this event");

    const bool unmaps = contains(line.name, "unmap");
    MappingEvent event{
        .line = input_.line_number(), .time_ns = read_time(line.time), .core = line.core};
    event.bytes = is_list && unmaps ? page_bytes : read_size(line, is_list ? "sizes" : "size");
    if (event.bytes == 0) return void(++empty_);
    const std::uint64_t address = read_first(line, is_of_iommu ? "iova"
                                                   : is_list   ? "phys_addrs"
                                                               : "dma_addr");
    event.offset = static_cast<std::uint32_t>(address % page_bytes);
    if (!is_of_iommu) describe_device(line, event);
    Pairing& pairing = is_of_iommu ? of_iommu_ : of_dma_;
    const Pairing::Key key{event.device, is_list, address};
    unmaps ? pairing.unmap(key, event, is_of_iommu) : pairing.map(key, event);
  }

  void describe_device(const FtraceLine& line, MappingEvent& event) {
    std::string_view fields = line.fields;
    const auto next = static_cast<std::uint32_t>(devices_.size());
    event.device = devices_.try_emplace(std::string(take_word(fields)), next).first->second;
    event.direction = line["dir"] == "TO_DEVICE"     ? DmaDirection::to_device
                      : line["dir"] == "FROM_DEVICE" ? DmaDirection::from_device
                                                     : DmaDirection::both;
  }

  std::int64_t read_time(std::string_view text) {
    constexpr Real longest_seconds = 30 * 24 * 3600;
    if (!contains(text, "."))
      input_.fail(
          "this time is a count, and not seconds; record with the trace_clock 'local' or 'mono'",
          text);
    const Real seconds = to_real(text).value();
    if (!first_seconds_) first_seconds_ = seconds;
    if (std::abs(seconds - *first_seconds_) > longest_seconds)
      input_.fail("a trace may span 30 days", text);
    return std::llround((seconds - *first_seconds_) * 1e9L);
  }

  /// A field, or a list in braces, without those.
  std::string_view items_of(const FtraceLine& line, std::string_view key) const {
    std::string_view items = line[key];
    if (items.starts_with('{') && items.ends_with('}')) items = items.substr(1, items.size() - 2);
    if (items.empty()) input_.fail(fmt::format("expected '{}=' and its value in this event", key));
    return items;
  }

  std::uint64_t read_first(const FtraceLine& line, std::string_view key) const {
    std::string_view items = items_of(line, key);
    const std::string_view first = take_until(items, ",");
    const std::optional<std::uint64_t> address = to_hex(first);
    if (!address) input_.fail("expected an address in hex", first);
    return address.value_or(0);
  }

  std::uint64_t read_size(const FtraceLine& line, std::string_view key) const {
    std::uint64_t total = 0;
    for (std::string_view items = items_of(line, key); !items.empty();) {
      const std::string_view item = take_until(items, ",");
      const auto bytes = has_hex_prefix(item) ? to_hex(item) : to_number(item);
      if (!bytes || *bytes > most_bytes - total)
        input_.fail("expected a size of up to 1 TiB", item);
      total += bytes.value_or(0);
    }
    return total;
  }

  Input input_;
  Reading& reading_;
  Pairing of_iommu_;
  Pairing of_dma_;  // these tell the same, and more
  std::map<std::string, std::uint32_t> devices_;
  std::optional<Real> first_seconds_;
  std::uint64_t empty_ = 0;
  std::uint64_t bounced_ = 0;
};

}  // namespace

std::unique_ptr<MappingEvents> read_ftrace(Source& source, Reading& reading) {
  return FtraceReader(source, reading).read();
}

bool is_ftrace_line(std::string_view line) {
  return line.starts_with("# tracer: ") || contains(line, "map: IOMMU: ") ||
         (contains(line, "map_") && contains(line, " dir=") && contains(line, " attrs="));
}

}  // namespace uvasim::trace
