#include "tools/fuzz/kernel_runner.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "sim/ptx/block.hpp"
#include "sim/ptx/device_services.hpp"
#include "sim/ptx/inspect/barriers.hpp"
#include "tools/fuzz/harness.hpp"

namespace uvasim::fuzz {
namespace {

using simt::Stop;

constexpr std::uint64_t memory_bytes = 4096;
constexpr unsigned most_turns = 300;

/// Nearly any handle is a texture, and says of what kind.
class Services : public ptx::DeviceServices {
 public:
  void print(std::string /*text*/) override {}
  void report_assertion(std::string /*text*/) override {}
  std::optional<std::uint64_t> allocate(std::uint64_t /*bytes*/) override { return memory_bytes; }
  bool release(std::uint64_t address) override { return address == memory_bytes; }

  const ptx::Texture* find_texture(std::uint64_t handle) const override {
    if (handle >> 32 == 1) return nullptr;
    const auto mode = static_cast<ptx::Texture::AddressMode>(handle % 4);
    texture_ = {
        .levels = {{memory_bytes, 64, 4, 3, 7}, {2 * memory_bytes, 16}},
        .kind = static_cast<ptx::Texture::Kind>(handle % 3),
        .channels = static_cast<std::uint8_t>(1 << handle / 3 % 3),
        .channel_bytes = static_cast<std::uint8_t>(handle % 5 == 0 ? 4 : 2 - handle % 3 % 2),
        .address_modes = {mode, mode, mode},
        .normalised_coordinates = (handle & 4) != 0,
        .normalised_reads = (handle & 8) != 0,
        .srgb = handle % 7 == 0,
        .linear_filter = (handle & 16) == 0,
        .linear_between_levels = true,
        .max_level = 5};
    return &texture_;
  }

 private:
  mutable ptx::Texture texture_;
};

class Runner : private ptx::SharedObserver {
 public:
  explicit Runner(const ptx::Launch& launch)
      : kernel_(*launch.kernel), block_(launch), late_(block_.warp_count()) {
    constexpr std::string_view format = "%d %s %*.*f %c %%";
    std::memcpy(memory_.data(), format.data(), format.size());
    for (std::size_t at = 32; at < memory_bytes; at += 4) memory_[at] = std::byte(at % 61);
  }

  void run() {
    block_.start(0, 0);
    for (unsigned turn = 0; turn < most_turns && !block_.finished() && !is_cut_short_; ++turn) {
      if (!take_turn(turn % block_.warp_count())) return;
    }
    block_.describe_wait();
  }

 private:
  /// False at a fault.
  bool take_turn(unsigned index) {
    ptx::Warp& warp = block_.warp(index);
    passes_ = 0;
    const ptx::Run run = warp.run(this);
    if (run.stop != Stop::fault) check_timing(run);
    switch (run.stop) {
      case Stop::memory: return access(index) || locate_fault(warp);
      case Stop::fault: return locate_fault(warp);
      case Stop::barrier:
      case Stop::exit: warp.synchronize(); break;
      case Stop::signal: return signal(warp) || locate_fault(warp);
      case Stop::clock: warp.read_clock(1, 1); break;
      case Stop::sleep: warp.sleep_nanoseconds(); break;
      case Stop::awaiting_data:
        insist(!late_[index].empty(), "a warp waits only for data that is due");
        for (const simt::MemoryAccess& late : std::exchange(late_[index], {})) {
          warp.finish_access(late);
        }
        break;
      default: break;
    }
    return true;
  }

  bool locate_fault(const ptx::Warp& warp) const {
    insist(warp.fault().lane < simt::warp_size, "a fault is a lane's");
    kernel_.line_of(warp.fault().instruction);
    return false;
  }

  void check_timing(const ptx::Run& run) const {
    const std::span<const simt::TimingOp> ops = kernel_.timing().ops(run.begin, run.end);
    const auto count = [&](simt::OpClass op_class) {
      return std::ranges::count(ops, op_class, &simt::TimingOp::op_class);
    };
    const bool has_event = run.stop != Stop::branch && run.stop < Stop::awaiting_data;
    insist(count(simt::OpClass::shared_memory) == passes_, "each shared operation has its passes");
    insist(count(simt::OpClass::event) == (has_event ? 1 : 0), "an event has one operation");
    insist(!has_event || ops.back().op_class == simt::OpClass::event, "an event comes last");
  }

  void on_shared_access(const ptx::SharedAccess& access) override {
    passes_ +=
        kernel_.timing().shared_form(access.instruction) == simt::AtomicForm::retried ? 2 : 1;
  }

  bool signal(ptx::Warp& warp) {
    const simt::Signal outcome = warp.signal({});
    std::uint32_t copies = outcome.kind == simt::Signal::Kind::copies ? outcome.count : 0;
    // A prefetch may be of gigabytes.
    for (unsigned left = 1000; copies > 0; copies -= access_.bulk.is_last ? 1 : 0) {
      access_.clear_notes();
      if (left-- == 0) return is_cut_short_ = true;
      if (!warp.begin_bulk_access(access_)) return false;
      if (access_.space == simt::Space::global)
        for_each_bit(access_.lanes, [this](unsigned lane) { serve(lane); });
      if (access_.returns_data()) warp.finish_access(access_);
      warp.end_bulk_access(access_.bulk.copy, 0);
    }
    return outcome.kind != simt::Signal::Kind::fault;
  }

  /// Every other load gets its data only when the warp can go no further.
  bool access(unsigned index) {
    ptx::Warp& warp = block_.warp(index);
    access_.clear_notes();
    if (!warp.begin_access(access_)) return false;
    if (access_.space != simt::Space::global) return true;
    for_each_bit(access_.lanes, [this](unsigned lane) { serve(lane); });
    if (!access_.returns_data()) return true;
    if (++loads_ % 2 == 0) {
      warp.finish_access(access_);
    } else {
      warp.defer(access_);
      late_[index].push_back(access_);
    }
    return true;
  }

  void serve(unsigned lane) {
    const unsigned bytes = access_.lane_bytes;
    insist(std::has_single_bit(bytes) && bytes <= simt::MemoryAccess::max_lane_bytes &&
               access_.addresses[lane] % bytes == 0,
           "a lane's access is aligned, and so within one line");
    std::byte* const place = &memory_[access_.addresses[lane] % memory_bytes];
    std::byte* const data = access_.data_of(lane);
    switch (access_.kind) {
      case simt::AccessKind::load: std::memcpy(data, place, bytes); break;
      case simt::AccessKind::store: std::memcpy(place, data, bytes); break;
      case simt::AccessKind::prefetch: break;
      default: simt::apply(access_.atomic, place, data, access_.expected_of(lane));
    }
  }

  const ptx::Kernel& kernel_;
  ptx::Block block_;
  std::vector<std::vector<simt::MemoryAccess>> late_;  // by warp
  std::vector<std::byte> memory_ = std::vector<std::byte>(memory_bytes);
  simt::MemoryAccess access_{};
  std::ptrdiff_t passes_ = 0;
  unsigned loads_ = 0;
  bool is_cut_short_ = false;
};

}  // namespace

void run_kernel(const ptx::Module& module, const ptx::Kernel& kernel) {
  Services services;
  ptx::Launch launch{.kernel = &kernel,
                     .block = {40},
                     .dynamic_shared = 256,
                     .parameters = std::vector<std::byte>(kernel.parameter_bytes),
                     .constants = module.initial_image(memory_bytes),
                     .image_address = memory_bytes,
                     .services = &services};
  launch.constants.resize(module.constant_bytes());
  for (const ptx::Parameter& parameter : kernel.parameters) {
    if (parameter.bytes != 0) launch.parameters[parameter.offset] = std::byte{64};
  }
  ptx::barriers_used(kernel);
  Runner(launch).run();
}

}  // namespace uvasim::fuzz
