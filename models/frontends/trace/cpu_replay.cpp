#include "models/frontends/trace/cpu_replay.hpp"

#include <fmt/format.h>

#include <array>

#include "sim/formats/trace/accesses/script.hpp"
#include "sim/formats/trace/cpu/readers.hpp"

namespace uvasim::frontend {
namespace {

class TracedAccesses final : public cpu::AccessStream {
 public:
  TracedAccesses(trace::CpuReader& reader, HostWindows& windows, const driver::HostProcess& process)
      : reader_(reader), windows_(windows), process_(process) {}

  bool next(cpu::Access& access) override {
    while (rest_.empty()) {
      const std::vector<trace::CpuAccess>* batch = reader_.next_batch();
      if (batch == nullptr) return false;
      rest_ = *batch;
    }
    const trace::CpuAccess& traced = rest_.front();
    rest_ = rest_.subspan(1);
    access = {traced.bytes > 0 ? windows_.place(process_, traced.address) : VirtualAddress{},
              traced.bytes,
              traced.is_write,
              false,
              traced.is_write ? zeros_.data() : nullptr,
              traced.instructions,
              traced.needs_last_load};
    return true;
  }

 private:
  trace::CpuReader& reader_;
  HostWindows& windows_;
  const driver::HostProcess& process_;
  std::span<const trace::CpuAccess> rest_;
  std::array<std::byte, trace::CpuAccess::most_bytes> zeros_{};  // which take no memory to store
};

}  // namespace

// Twice the size leaves room to align the window, and for an access that runs over its end.
HostWindows::Recent HostWindows::find(const driver::HostProcess& process, std::uint64_t number) {
  VirtualAddress& start = starts_[number];
  if (start == VirtualAddress{}) {
    const driver::AllocationPtr allocation = process.assume(
        {fmt::format("{}{:#x}", trace::region_prefix, number * window_bytes), 2 * window_bytes});
    start = {round_up(allocation->address.value, window_bytes)};
  }
  return {number, start};
}

Task<> CpuReplay::issue() {
  const driver::Commands earlier = work_.last();
  co_await host_.wait_for(earlier);
  const auto reader = trace::open_cpu_trace(open_source(), step_.format, reading_);
  TracedAccesses accesses(*reader, windows_, process_);
  co_await host_.execute(accesses);
}

}  // namespace uvasim::frontend
