#include "models/hardware/gpu/untimed/footprint_skimmer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace uvasim::gpu {
namespace {

using PageState = PageDirectory::State;

constexpr std::uint64_t blocks_one_by_one = 4096;

void add_sectors(simt::Work& work, const RequestSeries& series, std::uint64_t requests,
                 double remote_share) {
  const std::uint64_t sectors = requests * series.sectors_each();
  (series.kind == simt::AccessKind::load    ? work.load_sectors
   : series.kind == simt::AccessKind::store ? work.store_sectors
                                            : work.atomic_sectors) += sectors;
  work.remote_sectors += static_cast<std::uint64_t>(static_cast<double>(sectors) * remote_share);
}

}  // namespace

simt::Work FootprintSkimmer::skim(std::uint64_t reserve, std::uint64_t most_sectors) {
  simt::Work work;
  const std::uint64_t unstarted = grid_.blocks - grid_.dispatched;
  if (unstarted <= reserve) return work;
  std::uint64_t sectors = 1;
  for (const RequestSeries& series : kernel_.series())
    sectors += series.size() * series.sectors_each();
  const std::uint64_t most =
      std::max<std::uint64_t>(most_sectors / ceil_div(sectors, grid_.blocks), 1);
  BlockRange blocks = grid_.take_unstarted(std::min(unstarted - reserve, most));
  std::vector<std::pair<const RequestSeries*, double>> there;
  std::vector<const RequestSeries*> lacking;
  for (const RequestSeries& series : kernel_.series()) {
    const std::optional<double> share = remote_share(series, blocks);
    share ? void(there.emplace_back(&series, *share)) : lacking.push_back(&series);
  }
  if (!has_waits() && lacking.empty()) {
    grid_.retired += blocks.count;
  } else {
    BlockRange rest = blocks;
    for (; rest.count > 0 && rest.first < blocks.first + blocks_one_by_one &&
           grid_.resident() - rest.count < grid_.places;
         --rest.count)
      run_block(rest.first++, lacking, work);
    grid_.return_unstarted(rest);
    blocks.count -= rest.count;
  }
  for (const auto& [series, share] : there) add(*series, blocks, share, work);
  cores_.shared.counters.blocks += blocks.count;
  return work;
}

std::optional<double> FootprintSkimmer::remote_share(const RequestSeries& series,
                                                     BlockRange blocks) {
  std::uint64_t all = 0;
  std::uint64_t remote = 0;
  const bool is_there = series.for_each_range(
      kernel_.request_at(series, blocks.first),
      kernel_.request_at(series, blocks.first + blocks.count),
      [&](VirtualAddress start, std::uint64_t bytes) {
        all += bytes;
        for (std::uint64_t done = 0; done < bytes;) {
          const auto found =
              cores_.pages.probe(*grid_.table, start + done, series.kind != simt::AccessKind::load);
          if (found.state > PageState::remote) return false;
          if (found.state == PageState::remote) remote += std::min(found.bytes, bytes - done);
          done += found.bytes;
        }
        return true;
      });
  if (!is_there) return std::nullopt;
  return static_cast<double>(remote) / static_cast<double>(std::max<std::uint64_t>(all, 1));
}

void FootprintSkimmer::add(const RequestSeries& series, BlockRange blocks, double remote_share,
                           simt::Work& work) {
  const std::uint64_t first = kernel_.request_at(series, blocks.first);
  const std::uint64_t end = kernel_.request_at(series, blocks.first + blocks.count);
  add_sectors(work, series, end - first, remote_share);
  if (!series.is_dense) return;
  series.for_each_range(first, end, [&](VirtualAddress start, std::uint64_t bytes) {
    cores_.recent.add(grid_.table, start.value, bytes, series.kind != simt::AccessKind::load);
    return true;
  });
}

void FootprintSkimmer::run_block(std::uint64_t block, std::span<const RequestSeries* const> lacking,
                                 simt::Work& work) {
  const Waiting::Index index = waiting_.take();
  waiting_[index] = 1;
  for (const RequestSeries* each : lacking) {
    const RequestSeries& series = *each;
    const std::uint64_t end = kernel_.request_at(series, block + 1);
    for (std::uint64_t first = kernel_.request_at(series, block), next = 0; first < end;
         first = next) {
      const VirtualAddress address = series.address_of(first);
      const auto is_in_page = [&](std::uint64_t request) {
        return series.address_of(request).page_start(base_page_size) ==
               address.page_start(base_page_size);
      };
      next = !series.is_random && is_in_page(end - 1) ? end : first + 1;
      while (next < end && !series.is_random && is_in_page(next)) ++next;
      const PageState state =
          cores_.pages.probe(*grid_.table, address, series.kind != simt::AccessKind::load).state;
      add_sectors(work, series, next - first,
                  state == PageState::own || state == PageState::unmapped ? 0 : 1);
      if (state == PageState::counted)
        cores_.shared.mmu.count_remote_accesses(*grid_.table, address,
                                                static_cast<std::uint32_t>(next - first));
      if (state > PageState::counted) await(index, series, address, state);
    }
  }
  end_wait(index);
}

void FootprintSkimmer::await(Waiting::Index block, const RequestSeries& series,
                             VirtualAddress address, PageState state) {
  ++waiting_[block];
  const bool is_write = series.kind != simt::AccessKind::load;
  const auto fail = [this, address](const FarAccesses::Outcome::Failure& failure) {
    grid_.fail(
        {.kind = failure.kind,
         .address = address.value,
         .message = fmt::format("a footprint has {:#x}, but {}", address.value, failure.reason)});
  };
  if (state == PageState::unmapped) {
    return cores_.far.await_page({grid_.table, address, is_write},
                                 [this, block, fail](std::optional<Translation> page) {
                                   if (!page) fail({});
                                   end_wait(block);
                                   on_answer_();
                                 });
  }
  simt::MemoryAccess access{.kind = is_write ? simt::AccessKind::store : simt::AccessKind::load,
                            .keeps_bytes = is_write,
                            .lanes = 1};
  access.addresses = {address.value};
  cores_.far.start(
      *grid_.table, 0, access,
      [this, block, fail](const simt::MemoryAccess& /*done*/, const FarAccesses::Outcome& outcome) {
        if (outcome.failure) fail(*outcome.failure);
        end_wait(block);
        on_answer_();
      });
}

void FootprintSkimmer::end_wait(Waiting::Index block) {
  if (--waiting_[block] > 0) return;
  waiting_.give_back(block);
  ++grid_.retired;
}

}  // namespace uvasim::gpu
