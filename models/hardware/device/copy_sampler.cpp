#include "models/hardware/device/copy_sampler.hpp"

#include <algorithm>
#include <cstring>

namespace uvasim {
namespace {

// What begins during a piece does not contend with it, so each is a small part of its copy.
constexpr std::uint64_t least_pieces = 128;
constexpr std::uint64_t largest_piece = 2 * MiB;
constexpr std::uint64_t least_sampled_copy = 16 * KiB;

// A piece is not cut short when the company changes.
constexpr double error_in_company = 0.02;

// Links that were shared this long before a copy will be again before it is over.
Time lately_for(std::uint64_t bytes) {
  return 200us + 64us * static_cast<std::int64_t>(bytes / MiB);
}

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
  const bool is_plain =
      bytes >= least_sampled_copy && std::ranges::none_of(job.segments, &CopyJob::Segment::stage);
  if (is_plain) describe(job);
  const ScopeGuard announced = flow == Flow::within ? count_among(sampling_.inner_copies_under_way)
                               : is_plain ? sampling_.links.join(LinkUsers::Copier{this, ends_})
                                          : sampling_.links.join();
  const bool has_company = company_since(events_.now() - lately_for(bytes)) != 0;
  const bool is_long = has_company ? bytes >= head_bytes_ : bytes > 2 * head_bytes_;
  Task<> work = !is_plain ? timed(true) : is_long ? run_long(job, timed) : run_short(job, timed);
  co_await work;
}

void CopySampler::describe(const CopyJob& job) {
  // Whose memory it is, and in what pages.
  const auto kind_of = [&](std::uint64_t address) -> std::uint64_t {
    const auto page = job.table != nullptr ? job.table->look_up({address}) : Translation{{address}};
    return page ? page->frame.value / (256 * GiB) * 64 + page->page_bits : 1;
  };
  const CopyJob::Segment& first = job.segments.front();
  ends_ = split_mix(first.from ? kind_of(*first.from) : 2, kind_of(first.to));
  kind_ = split_mix(ends_, std::bit_width(job.segments.size()));
}

std::optional<std::uint64_t> CopySampler::company_since(Time time) const {
  if (flow_ != Flow::within) return sampling_.links.company_of(this, time);
  if (sampling_.kernels_under_way == 0 && sampling_.inner_copies_under_way == 1) return 0;
  return std::nullopt;
}

bool CopySampler::is_wanted_timed(Time since) const {
  return flow_ != Flow::within && sampling_.links.measuring.was_on_after(since);
}

bool CopySampler::is_fair_sample(Time since, std::uint64_t faults_before) const {
  return !has_faulted(faults_before) &&
         (flow_ == Flow::within || !sampling_.links.skipping.was_on_after(since));
}

// A migration is part of a fault's service, and has none of its own.
bool CopySampler::has_faulted(std::uint64_t faults_before) const {
  return flow_ != Flow::paging &&
         (sampling_.faults_under_way > 0 || sampling_.faults_begun != faults_before);
}

Task<std::uint64_t> CopySampler::skip(CopyJob& job, std::uint64_t most, RepeatedTransfer& rate,
                                      bool has_company) {
  ScopeGuard announced;
  if (flow_ != Flow::within) announced = sampling_.links.skipping.hold();
  const Meter::Readings before = meter_.read();
  const std::uint64_t moved = move(job, most);
  co_await events_.sleep(
      rate.charge(moved, meter_, before, flow_, sampling_, has_company ? error_in_company : 0));
  co_return moved;
}

Task<> CopySampler::run_short(CopyJob& job, const Timed& timed) {
  const std::uint64_t bytes = job.bytes();
  const Time start = events_.now();
  const Time lately = start - lately_for(bytes);
  const std::optional<std::uint64_t> company = company_since(lately);
  if (!company) co_return co_await timed(true);
  RepeatedTransfer& rate = short_rates_[{kind_, bytes, *company}];
  const bool is_known = rate.is_known(wanted_error_);
  if (is_known && !is_wanted_timed(start - 4 * rate.time_of(bytes))) {
    const std::uint64_t moved = co_await skip(job, bytes, rate, company != 0);
    if (moved < bytes) co_await timed(moved == 0);
    co_return;
  }
  ScopeGuard measuring;
  if (!is_known && company != 0) measuring = sampling_.links.measuring.hold();
  const Meter::Readings before = meter_.read();
  const std::uint64_t faults = sampling_.faults_begun;
  const bool was_faulting = has_faulted(faults);
  co_await timed(true);
  if (!was_faulting && is_fair_sample(start, faults) && company_since(lately) == company)
    rate.add(events_.now() - start, bytes,
             meter_.since(before, static_cast<double>(bytes), flow_, true));
}

Task<> CopySampler::run_long(CopyJob& job, const Timed& timed) {
  const std::uint64_t piece = std::min(std::bit_floor(job.bytes() / least_pieces), largest_piece);
  size_class_ = std::bit_width(job.bytes());
  const ScopeGuard ending([this] {
    head_.reset();
    measuring_.end();
  });
  for (bool is_first = true; !job.segments.empty(); is_first = false) {
    head_.emplace(Head{.faults = sampling_.faults_begun,
                       .is_ending = rate_to_skip_at() != nullptr && is_first});
    co_await timed(is_first);
    while (RepeatedTransfer* rate = job.segments.empty() ? nullptr : rate_to_skip_at()) {
      const std::uint64_t moved =
          co_await skip(job, piece, *rate, company_since(events_.now()) != 0);
      if (moved < piece) break;
    }
  }
}

RepeatedTransfer* CopySampler::long_rate() {
  const std::optional<std::uint64_t> company = company_since(events_.now());
  return company ? &long_rates_[{kind_, size_class_, *company}] : nullptr;
}

RepeatedTransfer* CopySampler::rate_to_skip_at() {
  RepeatedTransfer* const rate = long_rate();
  const bool is_known = rate != nullptr && rate->is_known(wanted_error_);
  if (is_known || flow_ == Flow::within) {
    measuring_.end();
  } else {
    measuring_ = sampling_.links.measuring.hold();
  }
  return is_known && !is_wanted_timed(events_.now()) ? rate : nullptr;
}

// The rate is measured again and again, from when the buffer has filled.
bool CopySampler::note_piece(std::uint64_t bytes) {
  if (!head_) return false;
  Head& head = *head_;
  if (head.is_ending) return true;
  head.moved += bytes;
  if (head.moved < head.mark + head_bytes_ / 4) return false;
  const std::uint64_t moved = head.moved - head.mark;
  const bool was_fair = is_fair_sample(head.since, head.faults) &&
                        (flow_ == Flow::within || !sampling_.links.has_changed_after(head.since));
  if (RepeatedTransfer* rate = long_rate(); rate != nullptr && head.mark > 0 && was_fair)
    rate->add(events_.now() - head.since, moved,
              meter_.since(head.readings, static_cast<double>(moved), flow_, true));
  const bool is_ending = rate_to_skip_at() != nullptr && !has_faulted(head.faults);
  head = {head.moved, head.moved, events_.now(), meter_.read(), sampling_.faults_begun, is_ending};
  return is_ending;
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
        next.from ? PhysicalMemory::are_unwritten(source.data()) : next.value.word == 0;
    if (!is_zeros || !PhysicalMemory::are_unwritten(target.data())) {
      target = port.find(*to, true, head_ || most >= MiB).bytes;
      if (target.empty()) break;
      next.from ? void(std::memmove(target.data(), source.data(), bytes))
                : next.value.write(target.first(bytes), next.to);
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
