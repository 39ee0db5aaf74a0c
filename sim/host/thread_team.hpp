#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace uvasim {

/// Host threads that help with loops of a few microseconds or more. They start at the first.
class ThreadTeam {
 public:
  /// The caller's thread is among them.
  explicit ThreadTeam(unsigned threads = 1) : size_(threads) {}
  ~ThreadTeam();
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;

  unsigned size() const { return size_; }
  /// Calls `work` with each index, and then throws the exception of the lowest that had one. A
  /// thread gets the same indices each time, unless it has run out and helps another.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& work);

 private:
  struct alignas(64) Share {
    std::atomic<std::uint64_t> left;  // the next index, with the end in the upper half
  };

  void serve(unsigned own);
  void take_work(unsigned own);

  unsigned size_;
  std::vector<std::thread> helpers_;
  std::vector<Share> shares_;
  const std::function<void(std::size_t)>* work_ = nullptr;
  alignas(64) std::atomic<std::uint32_t> loops_ = 0;
  alignas(64) std::atomic<std::uint32_t> unfinished_ = 0;
  std::atomic<bool> is_ending_ = false;
  std::mutex error_lock_;
  std::exception_ptr error_;
  std::size_t error_index_ = 0;
};

/// Those on which this process may run.
std::size_t usable_processors();

}  // namespace uvasim
