#include "sim/formats/trace/accesses/warp_records.hpp"

namespace uvasim::trace {
namespace {

// A record starts with its instruction's number times four, plus these.
constexpr std::uint64_t has_partial_mask = 1;
constexpr std::uint64_t has_addresses = 2;

void append_number(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

/// Small whether it is negative or not.
void append_difference(std::string& bytes, std::uint64_t difference) {
  append_number(bytes, difference << 1 ^ (0 - (difference >> 63)));
}

void append_addresses(std::string& bytes, const WarpRecord& record) {
  simt::PerLane<std::uint64_t> steps{};
  unsigned count = 0;
  std::uint64_t last = 0;
  for_each_bit(record.accessing, [&](unsigned lane) {
    steps[count++] = record.addresses[lane] - last;
    last = record.addresses[lane];
  });
  const bool has_stride =
      count > 2 && std::equal(steps.begin() + 2, steps.begin() + count, steps.begin() + 1);
  append_number(bytes, record.lanes ^ record.accessing);
  append_number(bytes, static_cast<unsigned>(record.space) << 1 | (has_stride ? 1 : 0));
  for (unsigned each = 0; each < (has_stride ? 2 : count); ++each) {
    append_difference(bytes, steps[each]);
  }
}

}  // namespace

void append_record(std::string& bytes, const WarpRecord& record) {
  const bool is_partial = record.lanes != simt::all_lanes;
  append_number(bytes, std::uint64_t{record.instruction} << 2 |
                           (is_partial ? has_partial_mask : 0) |
                           (record.accessing != 0 ? has_addresses : 0));
  if (is_partial) append_number(bytes, record.lanes);
  if (record.accessing != 0) append_addresses(bytes, record);
}

void append_run(std::string& bytes, const AccessRun& run) {
  for (const std::uint64_t value :
       {run.address, run.bytes, run.count, run.stride, std::uint64_t{run.is_write}}) {
    append_number(bytes, value);
  }
}

void ChunkCursor::clear() {
  chunks_.clear();
  held_.clear();
  chunk_ = at_ = 0;
}

bool ChunkCursor::next(WarpRecord& record) {
  if (!has_more()) return false;
  const std::uint64_t lead = take_number();
  record.instruction = static_cast<std::uint32_t>(lead >> 2);
  record.lanes =
      (lead & has_partial_mask) != 0 ? static_cast<simt::LaneMask>(take_number()) : simt::all_lanes;
  record.accessing = 0;
  if ((lead & has_addresses) == 0) return true;

  record.accessing = record.lanes ^ static_cast<simt::LaneMask>(take_number());
  const std::uint64_t form = take_number();
  record.space = static_cast<simt::Space>(form >> 1);
  unsigned written_steps = (form & 1) != 0 ? 2 : simt::warp_size;
  std::uint64_t address = 0;
  std::uint64_t step = 0;
  for_each_bit(record.accessing, [&](unsigned lane) {
    if (written_steps > 0) {
      --written_steps;
      step = take_difference();
    }
    record.addresses[lane] = address += step;
  });
  return true;
}

bool ChunkCursor::next(AccessRun& run) {
  if (!has_more()) return false;
  run = {take_number(), take_number(), take_number(), take_number(), take_number() != 0};
  return true;
}

bool ChunkCursor::refill() {
  constexpr std::uint64_t piece = 1024;
  while (chunk_ < chunks_.size() && chunks_[chunk_].count == 0) ++chunk_;
  if (chunk_ == chunks_.size()) return false;
  Stored<char>& rest = chunks_[chunk_];
  held_.resize(std::min(piece, rest.count));
  spool_->read(rest.offset, held_);
  rest = rest.part(held_.size(), rest.count - held_.size());
  at_ = 0;
  return true;
}

std::uint64_t ChunkCursor::take_number() {
  std::uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = static_cast<unsigned char>(take_byte());
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
}

std::uint64_t ChunkCursor::take_difference() {
  const std::uint64_t folded = take_number();
  return folded >> 1 ^ (0 - (folded & 1));
}

}  // namespace uvasim::trace
