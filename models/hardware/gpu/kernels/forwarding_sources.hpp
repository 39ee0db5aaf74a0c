#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "models/hardware/gpu/kernels/kernel_source.hpp"

/// Stand-ins that pass everything on, for whatever watches a kernel to override in part.
namespace uvasim::gpu {

class ForwardingWarp : public WarpSource {
 public:
  explicit ForwardingWarp(WarpSource& inner) : inner_(inner) {}

  TimedRun next_run() override { return inner_.next_run(); }
  bool begin_access(simt::MemoryAccess& access) override { return inner_.begin_access(access); }
  void defer(const simt::MemoryAccess& access) override { inner_.defer(access); }
  void finish_access(const simt::MemoryAccess& access) override { inner_.finish_access(access); }
  std::uint32_t synchronize() override { return inner_.synchronize(); }
  std::optional<simt::Scope> fence_scope() const override { return inner_.fence_scope(); }
  void read_clock(std::uint64_t cycle, std::uint64_t nanoseconds) override {
    inner_.read_clock(cycle, nanoseconds);
  }
  std::uint32_t sleep_nanoseconds() const override { return inner_.sleep_nanoseconds(); }
  simt::Signal signal(simt::Moment moment) override { return inner_.signal(moment); }
  bool begin_bulk_access(simt::MemoryAccess& access) override {
    return inner_.begin_bulk_access(access);
  }
  void end_bulk_access(std::uint32_t copy, simt::TimeStamp time) override {
    inner_.end_bulk_access(copy, time);
  }

  Fault fault() const override { return inner_.fault(); }
  std::string locate(std::uint32_t instruction, unsigned lane) const override {
    return inner_.locate(instruction, lane);
  }
  ptx::Warp* interpreter() const override { return inner_.interpreter(); }
  void add_observer(ptx::SharedObserver& observer) override { inner_.add_observer(observer); }

 protected:
  WarpSource& inner_;
};

class ForwardingBlock : public BlockSource {
 public:
  explicit ForwardingBlock(std::unique_ptr<BlockSource> inner) : inner_(std::move(inner)) {}

  void start(std::uint64_t index, unsigned sm) override { inner_->start(index, sm); }
  WarpSource& warp(unsigned index) override {
    return index < warps_.size() ? *warps_[index] : inner_->warp(index);
  }
  InstructionCounts take_counts() override { return inner_->take_counts(); }
  std::string describe_wait() const override { return inner_->describe_wait(); }
  const ptx::Block* interpreter() const override { return inner_->interpreter(); }

 protected:
  /// Puts the std::unique_ptr that `make(inner_warp, index)` gives in place of each warp.
  template <class Make>
  void wrap_warps(const KernelShape& shape, Make make) {
    for (unsigned index = 0; index * simt::warp_size < shape.block_threads; ++index) {
      warps_.push_back(make(inner_->warp(index), index));
    }
  }

 private:
  std::unique_ptr<BlockSource> inner_;
  std::vector<std::unique_ptr<WarpSource>> warps_;
};

class ForwardingKernel : public KernelSource {
 public:
  explicit ForwardingKernel(KernelSource& inner) : inner_(inner) {}

  const KernelShape& shape() const override { return inner_.shape(); }
  std::unique_ptr<BlockSource> make_block() override { return inner_.make_block(); }
  void add_watchers(std::vector<RequestWatcher*>& watchers) override {
    inner_.add_watchers(watchers);
  }
  const FootprintKernel* footprint() const override { return inner_.footprint(); }

 private:
  KernelSource& inner_;
};

/// A stand-in with the same blocks, whose requests go to take().
class WatchingKernel : public ForwardingKernel, public RequestWatcher {
 public:
  explicit WatchingKernel(KernelSource& inner)
      : ForwardingKernel(inner), allows_threads_(inner.allows_threads()) {}

  bool allows_threads() const override { return allows_threads_; }
  void add_watchers(std::vector<RequestWatcher*>& watchers) override {
    ForwardingKernel::add_watchers(watchers);
    watchers.push_back(this);
  }

 private:
  bool allows_threads_;
};

/// A stand-in whose blocks are what `wrap(inner_block, shape)` gives. `wrap` lives as long as they
/// do, and so may hold what they share.
template <class Wrap>
std::unique_ptr<KernelSource> wrap_blocks(KernelSource& kernel, Wrap wrap) {
  class Wrapping final : public ForwardingKernel {
   public:
    Wrapping(KernelSource& inner, Wrap&& each) : ForwardingKernel(inner), wrap_(std::move(each)) {}

    std::unique_ptr<BlockSource> make_block() override {
      return wrap_(ForwardingKernel::make_block(), shape());
    }

   private:
    Wrap wrap_;
  };
  return std::make_unique<Wrapping>(kernel, std::move(wrap));
}

}  // namespace uvasim::gpu
