#include "sim/host/thread_team.hpp"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <system_error>
#include <utility>

namespace uvasim {
namespace {

/// The next loop mostly comes sooner than a thread would wake.
void await_change(const std::atomic<std::uint32_t>& value, std::uint32_t old) {
  const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (value.load(std::memory_order_acquire) == old) {
    if (std::chrono::steady_clock::now() > patience) return value.wait(old);
  }
}

}  // namespace

ThreadTeam::~ThreadTeam() {
  is_ending_ = true;
  ++loops_;
  loops_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadTeam::for_each(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (size_ == 1 || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) work(index);
    return;
  }
  if (shares_.empty()) {
    shares_ = std::vector<Share>(size_);
    try {
      while (helpers_.size() + 1 < size_)
        helpers_.emplace_back(&ThreadTeam::serve, this, helpers_.size() + 1);
    } catch (
        const std::system_error&) {  // the others take the shares of those that the host refuses
    }
  }
  work_ = &work;
  unfinished_ = static_cast<std::uint32_t>(count);
  for (std::size_t own = 0; own < size_; ++own)
    shares_[own].left = (count * (own + 1) / size_) << 32 | count * own / size_;
  ++loops_;
  loops_.notify_all();
  take_work(0);
  while (const std::uint32_t left = unfinished_) await_change(unfinished_, left);
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void ThreadTeam::serve(unsigned own) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  for (std::uint32_t seen = loops_; !is_ending_; seen = loops_) {
    take_work(own);
    await_change(loops_, seen);
  }
}

// A thread takes its own share from the front, and those of others from the back.
void ThreadTeam::take_work(unsigned own) {
  std::uint32_t done = 0;
  for (unsigned step = 0; step < size_; ++step) {
    std::atomic<std::uint64_t>& share = shares_[(own + step) % size_].left;
    for (std::uint64_t left = share; (left & 0xFFFF'FFFF) < left >> 32;) {
      if (!share.compare_exchange_weak(left,
                                       step == 0 ? left + 1 : left - (std::uint64_t{1} << 32)))
        continue;
      const std::size_t index = step == 0 ? left & 0xFFFF'FFFF : (left >> 32) - 1;
      try {
        (*work_)(index);
      } catch (...) {
        const std::scoped_lock lock(error_lock_);
        if (!error_ || index < error_index_) {
          error_ = std::current_exception();
          error_index_ = index;
        }
      }
      ++done;
      left = share;
    }
  }
  if (done > 0 && (unfinished_ -= done) == 0) unfinished_.notify_one();
}

std::size_t usable_processors() {
  cpu_set_t usable{};
  if (sched_getaffinity(0, sizeof usable, &usable) != 0) {  // more than a cpu_set_t holds
    return std::max(std::thread::hardware_concurrency(), 1U);
  }
  return static_cast<std::size_t>(CPU_COUNT(&usable));
}

}  // namespace uvasim
