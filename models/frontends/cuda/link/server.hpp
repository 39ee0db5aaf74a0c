#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "models/frontends/cuda/link/child_process.hpp"
#include "models/frontends/cuda/link/remote_process.hpp"
#include "sim/formats/cuda/shared_clock.hpp"

namespace uvasim::runtime {

/// Starts the program, and takes the calls of its processes' threads.
class Server {
 public:
  struct Request {
    int thread = 0;
    std::shared_ptr<RemoteProcess> process;
    link::Call call;
  };

  Server(const scenario::Program& program, std::uint64_t memory_bytes, int output);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  int memory_file() const { return *memory_file_; }
  std::optional<int> exit_status() const { return exit_status_; }
  /// For the program's clocks.
  void show_time(Time now) { clock_->simulated = now / 1ns; }

  /// Takes in what has come, or waits so long for something. True if anything did.
  bool receive(std::chrono::microseconds timeout);
  bool has_requests() const { return !requests_.empty(); }
  /// Whether one of them is more than a fault.
  bool has_api_requests() const;
  /// In the order of the threads' creation.
  std::vector<Request> take_requests();
  std::vector<int> take_ended_threads() { return std::exchange(ended_, {}); }
  void reply(int thread, link::Reply reply, const std::string& body);

  /// Whether every thread waits for an answer.
  bool are_all_calling() const;
  bool are_all_calling_or_asleep() const;
  /// The same, but a thread that has been computing for long is not waited for.
  bool is_still();
  /// Whether a GPU has memory that processes which we do not know may write.
  bool shares_memory() const;

  void pass_on_interruption() const {
    if (child_) child_->pass_on_interruption();
  }

 private:
  struct Thread {
    FileDescriptor socket;
    std::shared_ptr<RemoteProcess> process;
    bool is_calling = false;
    bool stops_clock = false;
  };

  void accept();
  void read_from(int thread);
  bool is_calling(int thread) const;
  std::vector<RemoteProcess::ThreadState> all_threads() const;

  FileDescriptor memory_file_;
  std::uint64_t memory_bytes_;
  link::SharedClock* clock_ = nullptr;
  std::optional<ChildProcess> child_;  // before the sockets, so that they close first
  FileDescriptor control_;
  std::vector<std::shared_ptr<RemoteProcess>> processes_;  // that are alive
  std::map<int, Thread> threads_;
  std::map<int, std::uint64_t> running_since_;  // by thread, in ticks of its CPU time
  std::vector<Request> requests_;
  std::vector<int> ended_;
  std::optional<int> exit_status_;
};

}  // namespace uvasim::runtime
