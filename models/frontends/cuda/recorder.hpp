#pragma once

#include <map>
#include <set>
#include <string>

#include "models/frontends/cuda/api/refusal.hpp"
#include "sim/base/result/result.hpp"

namespace uvasim::runtime {

/// Enters in the result what a program does.
class Recorder {
 public:
  explicit Recorder(Result& result) : result_(result) {}

  Result& result() { return result_; }
  std::uint64_t buffers_made = 0;

  /// Gives the step's place. Steps of one name are counted.
  std::size_t open(StepResult step) {
    if (!step.name.empty()) step.index = repeats_[step.name]++;
    unfinished_.insert(result_.steps.size());
    result_.steps.push_back(std::move(step));
    return result_.steps.size() - 1;
  }
  void close(std::size_t place, Time start, Time end) {
    result_.steps[place].start = start;
    result_.steps[place].end = end;
    unfinished_.erase(place);
  }
  std::uint64_t steps_done() const { return result_.steps.size() - unfinished_.size(); }

  void add_fault(Fault fault) {
    result_.faults.push_back(std::move(fault));
    result_.status = Status::fault;
  }
  bool is_first_time(const std::string& subject) { return subjects_.insert(subject).second; }
  /// Many programs do not look at what calls return. Only the first of a kind is noted.
  void note_refusal(const std::string& call, Error error, const std::string& reason) {
    const std::string subject = call + " failed with " + describe(error).name;
    if (is_first_time(subject)) result_.notes.push_back(subject + ": " + reason + ".");
  }
  [[noreturn]] void refuse(const std::string& call, Error error, const std::string& reason) {
    note_refusal(call, error, reason);
    throw Refusal{error};
  }
  /// The run lacks work that another design may do, so it cannot be ranked. The first reason stays.
  void leave_unjudged(const std::string& reason) {
    if (result_.inconclusive.empty()) result_.inconclusive = reason;
  }
  void note_unmoved_pages(bool would_all_move) {
    const std::string fact =
        "kernels use the program's own heap or stack, whose pages the simulator cannot migrate";
    if (would_all_move) return leave_unjudged(fact);
    if (is_first_time(fact)) result_.notes.push_back("The time may be too long: " + fact + ".");
  }

  /// Leaves out the steps that never ended.
  void finish() {
    std::size_t place = 0;
    std::erase_if(result_.steps, [&](const StepResult&) { return unfinished_.contains(place++); });
  }

 private:
  Result& result_;
  std::map<std::string, std::uint64_t> repeats_;
  std::set<std::size_t> unfinished_;
  std::set<std::string> subjects_;
};

}  // namespace uvasim::runtime
