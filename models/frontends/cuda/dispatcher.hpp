#pragma once

#include <deque>
#include <map>

#include "models/frontends/cuda/caller.hpp"
#include "models/frontends/cuda/link/server.hpp"

namespace uvasim::runtime {

/// Gives each call to its handler, and answers it. Each process of the program is one of the
/// simulated machine, with tables and addresses of its own.
class Dispatcher {
 public:
  Dispatcher(Server& server, const driver::HostProcess& first, Recorder& recorder,
             std::string program)
      : server_(server),
        first_(first),
        idle_{first},
        recorder_(recorder),
        program_(std::move(program)) {}

  /// Of the processes that have called and not been cleared up after, the oldest first.
  const std::vector<Runtime*>& runtimes() const { return running_; }
  bool has_had_calls() const { return !runtimes_.empty(); }
  /// Null if no process has left work to the devices.
  Runtime* first_with_work() const;
  bool runs_host_function() const;

  Task<> serve(Server::Request request);
  /// Takes note of the threads and the processes that have ended.
  void tidy();
  /// Charges a process that has ended for the host's memory that it has not paid for yet.
  Task<> settle(Runtime& ended);

  std::function<void()> before_reply;

 private:
  Task<> clear_up_after_the_ended();
  Runtime& runtime_of(const std::shared_ptr<RemoteProcess>& process);
  Task<Error> perform(Caller& caller, std::string name, const link::Call& call);

  Server& server_;
  const driver::HostProcess& first_;
  std::vector<driver::HostProcess> idle_;
  Recorder& recorder_;
  std::string program_;
  Exports exports_;
  std::deque<Runtime> runtimes_;
  std::vector<Runtime*> running_;
  std::map<int, std::shared_ptr<ThreadState>> threads_;
  Cores cores_;
};

}  // namespace uvasim::runtime
