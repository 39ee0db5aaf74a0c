#include "models/hardware/device/dma_engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "models/hardware/common/machine_fault.hpp"
#include "models/hardware/device/shared_address.hpp"

namespace uvasim {

DmaEngine::DmaEngine(const sc_core::sc_module_name& name, const Context& device, const Parts& parts,
                     bool is_for_paging)
    : sc_module(name),
      context_(device),
      events_(device.events()),
      parts_(parts),
      node_users_(device.node_users()),
      is_for_paging_(is_for_paging),
      port_(events_, parts.memory, parts.bus, parts.timing),
      piece_bytes_(parts.bus.to_host().piece_bytes(parts.buffer_bytes)),
      turn_(events_, 1) {
  device.add_statistic("dma_bytes", moved_bytes_, "Copied, filled or transferred by its engines");
}

// With its first job, since most engines of a large machine never have one.
void DmaEngine::add_holdups() {
  const auto add = [this](Limit limit, std::string description, const auto& clock) {
    context_.add_wait(limit, std::move(description), users_, clock);
  };
  add(Limit::engine_buffer, "the buffer of " + context_.own("DMA engine"), buffer_full_);
  add(Limit::outstanding, "the step's outstanding transfers", all_outstanding_);
  add(Limit::engine_latency, "the latency of " + context_.own("DMA engine and memory"), working_);
  if (parts_.mmu != nullptr)
    add(Limit::tlb_misses, context_.own("TLB misses and their walks"), missing_);
  context_.add_holdup(Limit::engine_start, "the latency of starting " + context_.own("DMA engine"),
                      users_, [this] { return starting_; });
  context_.add_holdup(Limit::pacing, "the step's own rate", users_, [this] { return pacing_; });
  context_.add_holdup(Limit::dma_channel, context_.own("DMA channel"), users_,
                      [this] { return port_.busy(); });
}

Flow DmaEngine::flow_of(const CopyJob& job) const {
  if (is_for_paging_) return Flow::paging;
  if (job.segments.empty()) return Flow::within;
  const auto is_own = [&](std::uint64_t address) {
    if (job.table == nullptr) return port_.is_own({address});
    const auto page = job.table->look_up({address});
    return page && port_.is_own(page->frame);
  };
  const CopyJob::Segment& first = job.segments.front();
  if (!is_own(first.to)) return Flow::outward;
  return first.from && !is_own(*first.from) ? Flow::inward : Flow::within;
}

Task<> DmaEngine::run(CopyJob job) {
  std::erase_if(job.segments, [](const CopyJob::Segment& segment) { return segment.bytes == 0; });
  const Flow flow = flow_of(job);
  const ScopeGuard turn = co_await take_turn();
  ScopeGuard announced;
  if (!sampler_) announced = announce(flow);

  Task<> work =
      sampler_ ? sampler_->run(job, flow,
                               std::bind_front(&DmaEngine::time_copy, this, std::ref(job), flow))
               : time_copy(job, flow, true);
  co_await work;
}

Task<> DmaEngine::time_copy(CopyJob& job, Flow flow, bool is_first) {
  std::uint64_t pieces = 0;
  for (const CopyJob::Segment& segment : job.segments)
    pieces += ceil_div(segment.bytes, piece_bytes_);
  if (sampler_ && sampler_->needs_one_piece()) pieces = 1;
  return work_on({std::min(pieces, ceil_div(parts_.buffer_bytes, piece_bytes_)), flow, is_first,
                  &buffer_full_},
                 [this, &job] { return copy_pieces(job); });
}

Task<> DmaEngine::run(TrafficJob job) {
  // Only a chase looks at what it reads, so all transfers share these bytes.
  std::vector<std::byte> data(std::min(job.size, parts_.buffer_bytes), std::byte{job.value});
  Turn turn{std::min<std::uint64_t>(job.count, job.chases ? 1 : job.outstanding),
            job.is_write ? Flow::outward : Flow::inward};
  pcie::BusMaster& master = parts_.bus.to_host();
  // Transfers that go one at a time wait for latency, and not for room.
  if (turn.workers > 1)
    turn.window = job.outstanding == master.tags() ? &master.tag_waits() : &all_outstanding_;
  const Time arrival = events_.now();
  const ScopeGuard guard = co_await take_turn();
  job.delay = events_.now() - arrival;
  const ScopeGuard announced = announce(turn.flow);
  Task<> work = work_on(turn, [&] { return make_transfers(job, data); });
  co_await work;
}

Task<ScopeGuard> DmaEngine::take_turn() {
  ScopeGuard guard = co_await turn_.hold();
  if (std::exchange(has_worked_, true)) co_return guard;
  add_holdups();
  if (!context_.sampled()) co_return guard;
  CopySampler::Parts parts{parts_.direct, parts_.recent, parts_.buffer_bytes, moved_bytes_};
  if (parts_.mmu != nullptr)
    parts.translate = std::bind_front(&EngineMmu::translate_at_once, parts_.mmu);
  sampler_.emplace(context_, std::move(parts));
  co_return guard;
}

ScopeGuard DmaEngine::announce(Flow flow) const {
  Sampling& sampling = context_.sampling();
  return flow == Flow::within ? count_among(sampling.inner_copies_under_way)
                              : sampling.links.join();
}

Task<> DmaEngine::work_on(Turn turn, std::function<Task<>()> work) {
  context_.note_new_phase();
  users_.note(port_.flow = turn.flow);
  if (turn.is_start) {
    starting_ += parts_.start_latency;
    co_await events_.sleep(parts_.start_latency);
  }
  const ScopeGuard working = working_.wait(events_);
  current_ = turn;
  port_.sharers = turn.workers;
  if (turn.window != nullptr) turn.window->begin(events_.now());
  is_stopping_ = false;
  translating_workers_ = 0;
  std::vector<Task<>> tasks;
  while (tasks.size() < turn.workers) tasks.push_back(stop_others_on_fault(work()));
  Task<> all = when_all(std::move(tasks));
  co_await all;
  note_all_started();
  context_.note_new_phase();
}

void DmaEngine::note_all_started() {
  if (WaitClock* window = std::exchange(current_.window, nullptr)) window->end(events_.now());
}

Task<> DmaEngine::stop_others_on_fault(Task<> worker) {
  try {
    co_await worker;
  } catch (const MachineFault&) {
    is_stopping_ = true;
    note_all_started();
    missing_.set(0, 0, events_.now());
    throw;
  }
}

Task<> DmaEngine::copy_pieces(CopyJob& job) {
  std::vector<std::byte> buffer(piece_bytes_);
  while (!job.segments.empty() && !is_stopping_) {
    const CopyJob::Segment& rest = job.segments.front();
    CopyJob::Segment piece = rest;
    piece.bytes = std::min({rest.bytes, piece_bytes_ - rest.to % piece_bytes_,
                            base_page_size - rest.from.value_or(rest.to) % base_page_size});
    job.advance(piece.bytes);
    if (job.segments.empty()) note_all_started();

    const std::span data(buffer.data(), piece.bytes);
    if (piece.from) {
      co_await move(job.table, false, *piece.from, data);
    } else {
      piece.value.write(data, piece.to);
    }
    if (piece.stage != nullptr)
      co_await events_.until(piece.stage->pass(piece.bytes, events_.now(), port_.flow));
    co_await move(job.table, true, piece.to, data);
    moved_bytes_ += piece.bytes;
    if (sampler_ && sampler_->note_piece(piece.bytes)) is_stopping_ = true;
  }
}

Task<> DmaEngine::move(const PageTable* table, bool is_write, std::uint64_t address,
                       std::span<std::byte> data) {
  PhysicalAddress target{address};
  TranslationUses::Ticket ticket = 0;
  if (table != nullptr) {
    node_users_.note(port_.flow);
    missing_.set(++translating_workers_, current_.workers, events_.now());
    target = co_await parts_.mmu->translate(*table, {address}, is_write);
    missing_.set(--translating_workers_, current_.workers, events_.now());
    ticket = parts_.mmu->uses().begin();
  }
  const pcie::BusStatus status = co_await port_.transfer(is_write, target, data);
  if (table != nullptr) parts_.mmu->uses().end(ticket);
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
  Time delay = job.delay;
  while (job.count > 0 && !is_stopping_) {
    if (--job.count == 0) note_all_started();
    pacing_ += job.interval;
    if (!job.chases) address = job.start + job.offsets.next();
    const TrafficJob::Transfer next =
        job.listed ? job.listed() : TrafficJob::Transfer{address, job.size, job.is_write};
    const Time start = std::max(job.next_start, events_.now());
    job.next_start = start + job.interval;
    co_await events_.until(start);
    co_await transfer(job, next, data);
    if (job.on_transfer) job.on_transfer(events_.now() - start + delay);
    if (job.interval == Time::zero())
      delay = {};  // without a rate, it has no time at which it is due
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
