#include "models/frontends/trace/issued_work.hpp"

#include <utility>

#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::frontend {

void IssuedWork::begin(driver::Commands earlier) {
  earlier_ = std::move(earlier);
  last_.clear();
}

driver::Queueing IssuedWork::queueing(const std::string& stream, driver::Commands after) {
  driver::StreamPtr& own = streams_[stream];
  if (!own) own = driver::make_stream(name_ + ": " + stream);
  if (!last_.contains(stream)) after.insert(after.begin(), earlier_.begin(), earlier_.end());
  return {own, std::move(after)};
}

void IssuedWork::add(const std::string& stream, const driver::CommandPtr& command, OnEnd on_end) {
  if (!command) return;
  last_[stream] = command;
  ++issued_;
  tasks_.spawn(follow(command, std::move(on_end)));
}

Task<> IssuedWork::follow(driver::CommandPtr command, OnEnd on_end) {
  co_await command->done.wait();
  ++ended_;
  last_end_ = std::max(last_end_, command->end);
  if (!fault_) fault_ = command->fault;
  if (on_end) on_end(command->end - command->start);
}

driver::Commands IssuedWork::last_of(const std::string& stream) const {
  const auto found = last_.find(stream);
  return found != last_.end() ? driver::Commands{found->second} : earlier_;
}

driver::Commands IssuedWork::last() const {
  driver::Commands all = earlier_;
  for (const auto& entry : last_) all.push_back(entry.second);
  return all;
}

void IssuedWork::throw_any_fault() {
  if (const auto fault = std::exchange(fault_, std::nullopt)) throw MachineFault(*fault);
}

}  // namespace uvasim::frontend
