#include "tools/analysis/recording/recorded_rows.hpp"

#include <fmt/format.h>

#include <ostream>

#include "sim/formats/trace/accesses/readers.hpp"
#include "sim/formats/trace/input/text.hpp"

namespace uvasim::frontend {
namespace {

constexpr std::string_view recorded_header =
    "time_ns,stream,device,op,address,bytes,count,stride,block,warp,source,threads,registers,"
    "memory,name";

/// In quotes, and so that no spreadsheet takes it for a formula.
std::string text_cell(std::string_view text) {
  if (text.empty()) return "";
  std::string plain = trace::shortened(text, 200);
  std::ranges::replace(plain, '"', '\'');
  return fmt::format("\"{}{}\"", contains("=+-@ ", plain.substr(0, 1)) ? "'" : "", plain);
}

std::string number_cell(std::optional<std::uint64_t> number) {
  return number ? fmt::format_int(*number).str() : "";
}
bool is_work(const RecordedRow& row) {
  return row.op != "sync" && row.op != "buffer" && row.op != "input";
}

std::string count_cell(std::uint64_t count) { return count > 0 ? number_cell(count) : ""; }

}  // namespace

RecordedRows::RecordedRows(const driver::ObservedRun& run, bool has_footprints)
    : scenario_(run.scenario),
      driver_(run.driver),
      is_timed_(!run.environment.functional),
      has_footprints_(has_footprints) {
  text_.append(fmt::format("{}\n{}{}{},direction\n", trace::version_line,
                           has_footprints ? std::string(trace::pages_line) + "\n" : "",
                           recorded_header, trace::footprint_columns));
  for (const scenario::Buffer& each : scenario_.buffers) {
    if (each.memory == scenario::Memory::by_design || each.memory == scenario::Memory::mirrored)
      declared_.emplace(each.name, each.memory);
    // Otherwise the CPU's writing of them is among the rows.
    if (each.fill && !each.made_by_step && scenario_.lifetime == scenario::Lifetime::steady)
      filled_.insert(each.name);
  }
}

void RecordedRows::add(const RecordedRow& row) {
  if (is_work(row)) unended_.insert(row.stream);
  const std::string text = text_of(row, driver_.context.events().now());
  kept_.empty() ? void(text_.append(text)) : void(kept_.back().later += text);
}

std::size_t RecordedRows::keep_place(std::size_t stream) {
  unended_.insert(stream);
  kept_.push_back({driver_.context.events().now()});
  return first_kept_ + kept_.size() - 1;
}

void RecordedRows::fill(std::size_t place, const std::vector<RecordedRow>& rows) {
  Kept& kept = kept_.at(place - first_kept_);
  std::string& own = kept.own.emplace();
  for (const RecordedRow& row : rows) own += text_of(row, kept.time);
  for (; !kept_.empty() && kept_.front().own; kept_.pop_front(), ++first_kept_)
    text_.append(kept_.front().own.value_or("") + kept_.front().later);
}

std::string RecordedRows::text_of(const RecordedRow& row, Time time) const {
  std::string text = fmt::format(
      "{},{},{},{},{:#x},{},{},{},{},{},{},{},{},{},{}", is_timed_ ? number_cell(time / 1ns) : "",
      is_work(row) ? number_cell(row.stream) : "",
      is_work(row) && row.op != "ended" ? driver_.hardware.name_of(row.device) : "", row.op,
      fmt::join(row.addresses, " "), count_cell(row.bytes), count_cell(row.count),
      number_cell(row.stride), number_cell(row.block), number_cell(row.warp),
      row.source ? fmt::format("{:#x}", *row.source) : "", count_cell(row.threads),
      count_cell(row.registers), row.memory, text_cell(row.name));
  // Five decimals, which no one can take for a group of thousands.
  text += row.use
              ? fmt::format(",{},{:.5f},{:.5f},{}", row.use->is_random ? "random" : "sequential",
                            row.use->share, row.use->fetches, row.use->request_bytes)
              : ",,,,";
  return text + "," + count_cell(row.duration_ns) + "," + std::string(row.direction) + "\n";
}

void RecordedRows::end_work_in(std::size_t stream) {
  if (!unended_.contains(stream)) return;
  add({.stream = stream, .op = "ended"});
  unended_.erase(stream);
}

void RecordedRows::write(std::ostream& out) const {
  std::vector<char> piece;
  for (std::uint64_t offset = 0; offset < text_.size(); offset += piece.size()) {
    piece.resize(std::min(MiB, text_.size() - offset));
    text_.read(offset, piece);
    out.write(piece.data(), static_cast<std::streamsize>(piece.size()));
  }
}

void RecordedRows::note_allocation(Pasid process, const driver::AllocationPtr& allocation) {
  std::shared_ptr<Buffer>& buffer = buffers_[allocation];
  const auto twin = on_host_.find({process, allocation->name()});
  if (allocation->owner() && twin != on_host_.end() &&
      twin->second->bytes() == allocation->bytes()) {
    buffer = buffers_.at(twin->second);
    return;
  }
  if (!allocation->owner() && !scenario_.program) {
    on_host_[{process, allocation->name()}] = allocation;
  }

  buffer = std::make_shared<Buffer>(Buffer{allocation->address.value});
  const std::uint64_t bytes = std::max<std::uint64_t>(allocation->bytes(), 1);
  if (!taken_.present(trace::PageRange::around(buffer->address, bytes)).empty()) {
    buffer->address = next_spare_ + allocation->lead();
    next_spare_ += round_up(allocation->mapped_bytes, GiB);
  }
  taken_.add(trace::PageRange::around(buffer->address, bytes));
  if (allocation->name().starts_with(trace::region_prefix))
    return;  // the program had no such buffer
  buffer->declaration = {.op = filled_.contains(allocation->name()) ? "input" : "buffer",
                         .addresses = {buffer->address},
                         .bytes = bytes,
                         .memory = memory_of(*allocation),
                         .name = allocation->name()};
}

void RecordedRows::note_free(Pasid process, const driver::AllocationPtr& allocation) {
  const auto named = on_host_.find({process, allocation->name()});
  if (named != on_host_.end() && named->second == allocation) on_host_.erase(named);
  buffers_.erase(allocation);
}

std::string RecordedRows::memory_of(const driver::Allocation& allocation) const {
  if (has_footprints_ && allocation.request.is_of_pair)
    return allocation.owner()
               ? std::string(trace::pair_prefix) + driver_.hardware.name_of(allocation.owner())
               : "";
  const auto declared = declared_.find(allocation.name());
  if (declared == declared_.end()) return driver_.hardware.memory_of(allocation);
  return declared->second == scenario::Memory::mirrored ? "mirrored" : "";
}

void RecordedRows::note_input(const driver::Place& place) {
  const auto found = buffers_.find(place.allocation);
  if (found != buffers_.end() && found->second->declaration)
    found->second->declaration->op = "input";
}

// The design decides whether what a program copies of its own memory is pinned.
void RecordedRows::note_copied(const driver::Place& place) {
  const auto found = buffers_.find(place.allocation);
  if (has_footprints_ && place.allocation->request.at && place.allocation->registered_for.empty() &&
      found != buffers_.end() && found->second->declaration)
    found->second->declaration->memory =
        std::string(trace::pair_prefix) + driver_.hardware.name_of(std::nullopt);
}

std::uint64_t RecordedRows::address_of(const driver::Place& place) {
  const auto found = buffers_.find(place.allocation);
  if (found == buffers_.end()) return place.on(std::nullopt).value;
  Buffer& buffer = *found->second;
  if (buffer.declaration) add(*std::exchange(buffer.declaration, std::nullopt));
  return buffer.address + place.offset;
}

std::uint64_t RecordedRows::address_of(Pasid process, driver::Pointer pointer) {
  const auto place = driver_.processes[process].memory.spaces().find(pointer);
  return place ? address_of(*place) : pointer.address.value;
}

}  // namespace uvasim::frontend
