#pragma once

#include <deque>
#include <map>
#include <memory>

#include "models/frontends/cuda/caller.hpp"
#include "models/frontends/cuda/link/server.hpp"

namespace uvasim::runtime {

/// Gives each call to its handler, and answers it.
class Dispatcher {
 public:
  Dispatcher(Server& server, const driver::HostProcess& process, Recorder& recorder,
             std::string program)
      : server_(server), process_(process), recorder_(recorder), program_(std::move(program)) {}

  /// That of the latest process that has called, or null.
  Runtime* runtime() { return runtimes_.empty() ? nullptr : &runtimes_.back(); }
  Task<> serve(Server::Request request);
  /// Takes note of the threads and the process that have ended.
  void tidy();

  /// Charges a process that has ended for the host's memory that it has not paid for yet.
  Task<> settle(Runtime& ended);

  std::function<void()> before_reply;

 private:
  Task<> clear_up_after(Runtime& ended);
  Task<Error> perform(Caller& caller, std::string name, const link::Call& call);

  Server& server_;
  const driver::HostProcess& process_;
  Recorder& recorder_;
  std::string program_;
  std::deque<Runtime> runtimes_;
  std::map<int, std::shared_ptr<ThreadState>> threads_;
  Cores cores_;
};

}  // namespace uvasim::runtime
