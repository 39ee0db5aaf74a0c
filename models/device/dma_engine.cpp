#include "models/device/dma_engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "models/common/machine_fault.hpp"
#include "models/device/shared_address.hpp"

namespace uvasim {

DmaEngine::DmaEngine(const Context& device, const Parts& parts)
    : events_(device.events()),
      mmu_(parts.mmu),
      buffer_bytes_(parts.buffer_bytes),
      start_latency_(parts.start_latency),
      port_(events_, parts.memory, parts.bus, parts.timing),
      piece_bytes_(std::max(parts.bus.burst_bytes(false), parts.bus.burst_bytes(true))),
      turn_(events_, 1) {
  device.add_statistic("dma_bytes", moved_bytes_, "Copied, filled or transferred by its engines");
}

Task<> DmaEngine::run(CopyJob job) {
  std::erase_if(job.segments, [](const CopyJob::Segment& segment) { return segment.bytes == 0; });
  std::uint64_t pieces = 0;
  for (const CopyJob::Segment& segment : job.segments)
    pieces += ceil_div(segment.bytes, piece_bytes_);
  Task<> work = take_turn(std::min(pieces, ceil_div(buffer_bytes_, piece_bytes_)),
                          [&] { return copy_pieces(job); });
  co_await work;
}

Task<> DmaEngine::run(TrafficJob job) {
  // Only a chase looks at what it reads, so all transfers share these bytes.
  std::vector<std::byte> data(std::min(job.size, buffer_bytes_), std::byte{job.value});
  Task<> work = take_turn(std::min<std::uint64_t>(job.count, job.chases ? 1 : job.outstanding),
                          [&] { return make_transfers(job, data); });
  co_await work;
}

Task<> DmaEngine::take_turn(std::uint64_t workers, std::function<Task<>()> work) {
  co_await turn_.acquire();
  const SemaphoreGuard guard(turn_);
  co_await events_.sleep(start_latency_);

  failed_ = false;
  std::vector<Task<>> tasks;
  while (tasks.size() < workers) tasks.push_back(stop_others_on_fault(work()));
  Task<> all = when_all(std::move(tasks));
  co_await all;
}

Task<> DmaEngine::stop_others_on_fault(Task<> worker) {
  try {
    co_await worker;
  } catch (const MachineFault&) {
    failed_ = true;
    throw;
  }
}

Task<> DmaEngine::copy_pieces(CopyJob& job) {
  std::vector<std::byte> buffer(piece_bytes_);
  while (!job.segments.empty() && !failed_) {
    CopyJob::Segment& rest = job.segments.front();
    CopyJob::Segment piece = rest;
    piece.bytes = std::min({rest.bytes, piece_bytes_ - rest.to % piece_bytes_,
                            base_page_size - rest.from.value_or(rest.to) % base_page_size});
    if (rest.from) *rest.from += piece.bytes;
    rest.to += piece.bytes;
    rest.bytes -= piece.bytes;
    if (rest.bytes == 0) job.segments.pop_front();

    const std::span data(buffer.data(), piece.bytes);
    if (piece.from) {
      co_await move(job.table, false, *piece.from, data);
    } else {
      std::fill(data.begin(), data.end(), std::byte{piece.value});
    }
    if (piece.stage != nullptr)
      co_await events_.until(piece.stage->pass(piece.bytes, events_.now()));
    co_await move(job.table, true, piece.to, data);
    moved_bytes_ += piece.bytes;
  }
}

Task<> DmaEngine::move(const PageTable* table, bool is_write, std::uint64_t address,
                       std::span<std::byte> data) {
  PhysicalAddress target{address};
  TranslationUses::Ticket ticket = 0;
  if (table != nullptr) {
    target = co_await mmu_->translate(*table, {address}, is_write);
    ticket = mmu_->uses().begin();
  }
  const pcie::BusStatus status = co_await port_.transfer(is_write, target, data);
  if (table != nullptr) mmu_->uses().end(ticket);
  if (status == pcie::BusStatus::done) co_return;

  const std::uint64_t shown = without_pasid({address}).value;
  throw MachineFault(
      pcie::fault_kind_of(status), "",
      fmt::format("a DMA {} at {}{:#x}, but {}", is_write ? "write" : "read",
                  table != nullptr ? "" : "bus address ", shown, pcie::reason_for(status)),
      shown);
}

Task<> DmaEngine::make_transfers(TrafficJob& job, std::span<std::byte> data) {
  VirtualAddress address = job.start;
  while (job.count > 0 && !failed_) {
    --job.count;
    if (!job.chases) address = job.start + job.offsets.next();
    const TrafficJob::Transfer next =
        job.listed ? job.listed() : TrafficJob::Transfer{address, job.size, job.is_write};
    const Time start = std::max(job.next_start, events_.now());
    job.next_start = start + job.interval;
    co_await events_.until(start);
    co_await transfer(job, next, data);
    if (job.on_transfer) job.on_transfer(events_.now() - start);
    if (!job.chases) continue;
    std::memcpy(&address.value, data.data(), sizeof address.value);
    if (address.value == 0 || (job.ends_at_start && address == job.start)) break;
  }
}

Task<> DmaEngine::transfer(const TrafficJob& job, TrafficJob::Transfer what,
                           std::span<std::byte> data) {
  std::vector<std::byte> beyond;  // for what does not fit, so that the first bytes are kept
  for (std::uint64_t done = 0; done < what.size;) {
    const TrafficJob::Target target = job.locate(what.address + done);
    const Extent& extent = target.extent;
    if (done >= data.size() && beyond.empty()) beyond.assign(data.size(), std::byte{job.value});
    const std::span<std::byte> room = done < data.size() ? data.subspan(done) : beyond;
    const std::span piece = room.first(std::min({what.size - done, extent.bytes, room.size()}));
    co_await move(target.table, what.is_write, extent.address.value, piece);
    done += piece.size();
    moved_bytes_ += piece.size();
  }
}

}  // namespace uvasim
