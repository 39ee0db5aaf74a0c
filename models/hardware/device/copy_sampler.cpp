#include "models/hardware/device/copy_sampler.hpp"

#include <algorithm>
#include <cstring>

namespace uvasim {
namespace {

// What begins during a piece does not contend with it, so each is a small part of its copy.
constexpr std::uint64_t least_pieces = 128;
constexpr std::uint64_t largest_piece = 2 * MiB;
constexpr std::uint64_t least_sampled_copy = 16 * KiB;
constexpr std::uint64_t heads_skipped = 256;

}  // namespace

CopySampler::CopySampler(const Context& device, Parts parts)
    : events_(device.events()),
      sampling_(device.sampling()),
      wanted_error_(device.environment().sim.sampling.error),
      parts_(std::move(parts)),
      head_bytes_(std::max(4 * parts_.buffer_bytes, 4 * MiB)),
      meter_(device, [](std::string_view name) {
        const bool counts =
            Meter::is_of_links(name) || contains(name, "walk") || name.ends_with(".translating_ns");
        return counts ? Meter::Reach::far : Meter::Reach::none;
      }) {}

Task<> CopySampler::run(CopyJob& job, Flow flow, Timed timed) {
  flow_ = flow;
  const std::uint64_t bytes = job.bytes();
  const bool may_skip =
      bytes >= least_sampled_copy && std::ranges::none_of(job.segments, &CopyJob::Segment::stage);
  Task<> work = !may_skip                  ? timed(true)
                : bytes <= 2 * head_bytes_ ? run_short(job, timed)
                                           : run_long(job, timed);
  co_await work;
}

bool CopySampler::is_alone(Time since) const {
  if (flow_ != Flow::within) return sampling_.is_alone_on_links(since);
  return sampling_.kernels_under_way == 0 && sampling_.inner_copies_under_way == 1;
}

// A migration is part of a fault's service, and has none of its own.
bool CopySampler::has_faulted(std::uint64_t faults_before) const {
  return flow_ != Flow::paging &&
         (sampling_.faults_under_way > 0 || sampling_.faults_begun != faults_before);
}

CopySampler::Key CopySampler::key_of(const CopyJob& job) {
  // Whose memory it is, and in what pages.
  const auto kind_of = [&](std::uint64_t address) -> std::uint64_t {
    const auto page = job.table != nullptr ? job.table->look_up({address}) : Translation{{address}};
    return page ? page->frame.value / (256 * GiB) * 64 + page->page_bits : 1;
  };
  const CopyJob::Segment& first = job.segments.front();
  return {job.bytes(), std::bit_width(job.segments.size()), first.from ? kind_of(*first.from) : 2,
          kind_of(first.to)};
}

Task<> CopySampler::run_short(CopyJob& job, const Timed& timed) {
  const std::uint64_t bytes = job.bytes();
  RepeatedTransfer& known = short_jobs_[key_of(job)];
  const Time start = events_.now();
  const Meter::Readings before = meter_.read();
  // Links that were shared a moment ago will be again before this is over.
  if (known.is_known(wanted_error_) && is_alone(start - 4 * known.time_of(bytes))) {
    const std::uint64_t moved = move(job, bytes);
    co_await events_.sleep(known.charge(moved, meter_, before, flow_, sampling_));
    if (moved < bytes) co_await timed(moved == 0);
    co_return;
  }
  const std::uint64_t faults = sampling_.faults_begun;
  const bool was_alone = is_alone(start) && !has_faulted(faults);
  co_await timed(true);
  if (was_alone && is_alone(start) && !has_faulted(faults))
    known.add(events_.now() - start, bytes,
              meter_.since(before, static_cast<double>(bytes), flow_, true));
}

Task<> CopySampler::run_long(CopyJob& job, const Timed& timed) {
  const std::uint64_t piece = std::min(std::bit_floor(job.bytes() / least_pieces), largest_piece);
  const ScopeGuard measuring([this] { head_.reset(); });
  for (bool is_first = true; !job.segments.empty(); is_first = false) {
    head_.emplace(Head{});
    co_await timed(is_first);
    std::optional<RepeatedTransfer> rate = std::move(head_->rate);
    if (rate && !rate->is_known(wanted_error_)) rate.reset();
    const Time since = head_->since;
    for (std::uint64_t skipped = 0; rate && !job.segments.empty() &&
                                    skipped < heads_skipped * head_bytes_ && is_alone(since);) {
      const Meter::Readings before = meter_.read();
      const std::uint64_t moved = move(job, piece);
      co_await events_.sleep(rate->charge(moved, meter_, before, flow_, sampling_));
      skipped += moved;
      if (moved < piece) break;
    }
  }
}

// The rate is measured several times, from when the buffer has filled.
bool CopySampler::note_piece(std::uint64_t bytes) {
  if (!head_) return false;
  Head& head = *head_;
  if (head.rate && head.rate->is_known(wanted_error_)) return true;
  head.moved += bytes;
  if (head.moved < head.mark + head_bytes_ / 4) return false;
  if (head.mark > 0 && is_alone(head.since) && !has_faulted(head.faults)) {
    const std::uint64_t moved = head.moved - head.mark;
    if (!head.rate) head.rate.emplace();
    head.rate->add(events_.now() - head.since, moved,
                   meter_.since(head.readings, static_cast<double>(moved), flow_, true));
  } else {
    head.rate.reset();
  }
  head.mark = head.moved;
  head.since = events_.now();
  head.readings = meter_.read();
  head.faults = sampling_.faults_begun;
  return head.rate && head.rate->is_known(wanted_error_);
}

std::optional<PhysicalAddress> CopySampler::locate(const CopyJob& job, std::uint64_t address,
                                                   bool is_write, std::uint64_t& bytes) {
  PhysicalAddress found{address};
  if (job.table != nullptr) {
    const std::optional<Translation> page = parts_.translate(*job.table, {address}, is_write);
    if (!page) return std::nullopt;
    found = page->apply({address});
    bytes = std::min(bytes, found.left_in(page->page_size()));
  }
  return parts_.port.is_cached(found) ? std::nullopt : std::optional(found);
}

// Zeros that were never written stay so, and take none of the host's memory.
std::uint64_t CopySampler::move(CopyJob& job, std::uint64_t most) {
  DirectPort& port = parts_.port;
  std::uint64_t moved = 0;
  while (moved < most && !job.segments.empty()) {
    const CopyJob::Segment next = job.segments.front();
    std::uint64_t bytes = std::min(next.bytes, most - moved);
    const auto to = locate(job, next.to, true, bytes);
    const auto from = next.from ? locate(job, *next.from, false, bytes) : to;
    if (!to || !from) break;
    std::span<std::byte> source = port.find(*from, false).bytes;
    std::span<std::byte> target = port.find(*to, false).bytes;
    bytes = std::min<std::uint64_t>({bytes, source.size(), target.size()});
    if (bytes == 0) break;
    const bool is_zeros =
        next.from ? PhysicalMemory::are_unwritten(source.data()) : next.value == 0;
    if (!is_zeros || !PhysicalMemory::are_unwritten(target.data())) {
      target = port.find(*to, true, head_ || most >= MiB).bytes;
      if (target.empty()) break;
      next.from ? std::memmove(target.data(), source.data(), bytes)
                : std::memset(target.data(), next.value, bytes);
    }
    if (next.from) tell(*from, bytes, false);
    tell(*to, bytes, true);
    job.advance(bytes);
    moved += bytes;
  }
  parts_.moved_bytes += moved;
  return moved;
}

void CopySampler::tell(PhysicalAddress address, std::uint64_t bytes, bool is_write) {
  const bool is_own = parts_.port.is_own(address);
  const std::uint64_t burst = is_own ? bytes : std::min(bytes, pcie::request_boundary);
  if (is_own) parts_.recent.add(nullptr, address.value, bytes, is_write);
  parts_.port.tell(address, static_cast<std::uint32_t>(burst), is_write,
                   static_cast<std::uint32_t>(bytes / burst), flow_);
  if (bytes % burst != 0)
    parts_.port.tell(address, static_cast<std::uint32_t>(bytes % burst), is_write, 1, flow_);
}

}  // namespace uvasim
