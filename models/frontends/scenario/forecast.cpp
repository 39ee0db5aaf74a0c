#include "models/frontends/scenario/forecast.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "models/frontends/scenario/series.hpp"
#include "sim/formats/scenario/fill.hpp"
#include "sim/ptx/module.hpp"

namespace uvasim::frontend {
namespace {

using scenario::BufferIndex;

/// Follows one thread's steps.
class ThreadForecast {
 public:
  ThreadForecast(const scenario::Scenario& scenario, std::vector<Forecast>& all) : all_(all) {
    for (const scenario::Buffer& buffer : scenario.buffers) {
      sizes_.push_back(buffer.bytes);
      if (!buffer.made_by_step) note_pointers_of(buffer.fill.get());
    }
  }

  void operator()(const scenario::Launch& launch) {
    const ptx::PointerUses& uses = launch.kernel->pointer_uses;
    for (const scenario::PointerArgument& argument : launch.pointers) {
      const BufferIndex buffer = argument.pointer.buffer;
      note_device(buffer, launch.device);
      if (uses.may_read_through(argument.offset)) read(buffer, whole(buffer));
    }
    if (uses.may_follow_pointers()) {
      for (const BufferIndex buffer : pointed_to_) read(buffer, whole(buffer));
    }
    for (const scenario::PointerArgument& argument : launch.pointers) {
      const BufferIndex buffer = argument.pointer.buffer;
      if (uses.may_write_through(argument.offset)) write(buffer, whole(buffer));
    }
  }
  void operator()(const scenario::Touch& touch) {
    for (const scenario::Touch::Part& each : touch.parts) {
      note_device(each.at.buffer, touch.device);
      use(each.at.buffer, part(each.at, each.bytes), each.write);
    }
  }
  void operator()(const scenario::Copy& copy) {
    read(copy.from.buffer, part(copy.from, copy.bytes));
    write(copy.to.buffer, part(copy.to, copy.bytes));
  }
  void operator()(const scenario::Memset& memset) {
    write(memset.target.buffer, part(memset.target, memset.bytes));
  }
  void operator()(const scenario::HostAccess& access) {
    use(access.at.buffer, series_of(access, 0).extent(), access.write);
  }
  void operator()(const scenario::Dma& dma) {
    note_device(dma.at.buffer, dma.device);
    use(dma.at.buffer, series_of(dma, 0).extent(), dma.write);
  }
  void operator()(const scenario::Map& map) { all_[map.at.buffer].is_mapped = true; }
  void operator()(const scenario::Signal& signal) { all_[signal.flag.at.buffer].is_flag = true; }
  void operator()(const scenario::Poll& poll) { all_[poll.flag.at.buffer].is_flag = true; }
  void operator()(const scenario::Alloc& alloc) {
    written_.erase(alloc.buffer);
    sizes_[alloc.buffer] = alloc.bytes;
    note_pointers_of(alloc.fill.get());
  }
  template <class Other>
  void operator()(const Other& /*other*/) {}

  std::set<BufferIndex> consumed;  // read where it had not written
  std::set<BufferIndex> produced;  // written before that

 private:
  driver::Ranges whole(BufferIndex buffer) const { return driver::ranges_of(0, sizes_[buffer]); }
  static driver::Ranges part(const scenario::Pointer& start, std::uint64_t bytes) {
    return driver::ranges_of(offset_of(start), bytes);
  }

  void use(BufferIndex buffer, const driver::Ranges& ranges, bool is_write) {
    is_write ? write(buffer, ranges) : read(buffer, ranges);
  }
  void read(BufferIndex buffer, const driver::Ranges& ranges) {
    if (!contains(written_[buffer], ranges & whole(buffer))) consumed.insert(buffer);
  }
  void write(BufferIndex buffer, const driver::Ranges& ranges) {
    if (consumed.contains(buffer)) return;
    produced.insert(buffer);
    written_[buffer] += ranges;
  }

  void note_device(BufferIndex buffer, scenario::NodeIndex device) {
    if (!all_[buffer].first_device) all_[buffer].first_device = device;
  }
  void note_pointers_of(const scenario::Fill* fill) {
    if (fill == nullptr || fill->pointer_spacing == 0) return;
    std::array<std::byte, sizeof(std::uint64_t)> first{};
    fill->generate(0, first, [this](BufferIndex target) {
      pointed_to_.insert(target);
      return std::uint64_t{0};
    });
  }

  std::vector<Forecast>& all_;
  std::map<BufferIndex, driver::Ranges> written_;
  std::vector<std::uint64_t> sizes_;
  std::set<BufferIndex> pointed_to_;
};

bool is_worth_it(const scenario::Scenario& scenario) {
  return scenario.lifetime == scenario::Lifetime::one_shot ||
         std::ranges::any_of(scenario.buffers, [](const auto& buffer) {
           return buffer.memory == scenario::Memory::by_design ||
                  buffer.memory == scenario::Memory::mirrored;
         });
}

}  // namespace

std::vector<Forecast> forecast(const scenario::Scenario& scenario) {
  // A thread in the background is usually written to have no end.
  constexpr std::uint64_t background_steps = 1 << 16;
  std::vector<Forecast> all(scenario.buffers.size());
  std::vector<ThreadForecast> threads;
  for (const scenario::Thread& thread : scenario.threads) {
    if (!is_worth_it(scenario)) break;
    ThreadForecast& own = threads.emplace_back(scenario, all);
    scenario::StepCursor cursor(thread.steps);
    for (std::uint64_t seen = 0; !thread.background || seen < background_steps; ++seen) {
      const scenario::Step* step = cursor.next();
      if (step == nullptr) break;
      std::visit(own, step->action);
    }
  }

  for (BufferIndex buffer = 0; buffer < all.size(); ++buffer) {
    all[buffer].is_input = scenario.buffers[buffer].fill != nullptr;
  }
  // Nothing shows the order of two threads, so one that reads is taken to follow one that writes.
  for (const ThreadForecast& reader : threads) {
    for (const BufferIndex buffer : reader.consumed) {
      const auto writes_it = [&](const ThreadForecast& other) {
        return &other != &reader && other.produced.contains(buffer);
      };
      if (std::ranges::none_of(threads, writes_it)) all[buffer].is_input = true;
    }
  }
  return all;
}

}  // namespace uvasim::frontend
