#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "models/driver/terms/command.hpp"
#include "sim/transport/task_group.hpp"

namespace uvasim::frontend {

/// The commands of one replay, in streams of its own.
class IssuedWork {
 public:
  using OnEnd = std::function<void(Time duration)>;

  IssuedWork(EventQueue& events, std::string name) : name_(std::move(name)), tasks_(events) {}

  /// From now on, each stream's next command also waits for these.
  void begin(driver::Commands earlier);
  /// For the next command in a stream, which waits for `after` too.
  driver::Queueing queueing(const std::string& stream, driver::Commands after = {});
  void add(const std::string& stream, const driver::CommandPtr& command, OnEnd on_end = {});

  /// What must end before a stream's work has, or all of it.
  driver::Commands last_of(const std::string& stream) const;
  driver::Commands last() const;

  std::uint64_t issued() const { return issued_; }
  std::uint64_t ended() const { return ended_; }
  Time last_end() const { return last_end_; }
  /// Throws the first MachineFault of a command that has ended.
  void throw_any_fault();

 private:
  Task<> follow(driver::CommandPtr command, OnEnd on_end);

  std::string name_;
  driver::Commands earlier_;
  std::map<std::string, driver::StreamPtr> streams_;
  std::map<std::string, driver::CommandPtr> last_;  // by stream
  std::uint64_t issued_ = 0;
  std::uint64_t ended_ = 0;
  Time last_end_{};
  std::optional<Fault> fault_;
  TaskGroup tasks_;
};

}  // namespace uvasim::frontend
