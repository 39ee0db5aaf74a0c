#include <fmt/format.h>

#include "models/frontends/scenario/series.hpp"
#include "models/frontends/scenario/thread_runner.hpp"

namespace uvasim::frontend {

Task<> ThreadRunner::perform(const scenario::Signal& signal) {
  return use_flag(signal.flag, std::nullopt);
}

Task<> ThreadRunner::perform(const scenario::Poll& poll) {
  return use_flag(poll.flag, driver::FlagRequest::Polling{poll.takes_more, poll.interval});
}

Task<> ThreadRunner::use_flag(const scenario::Flag& flag,
                              std::optional<driver::FlagRequest::Polling> polling) {
  const Side side = buffers_.side_of(flag.device);
  driver::Use use{buffers_[flag.at.buffer], side};
  (polling ? use.needs : use.writes) = driver::ranges_of(offset_of(flag.at), sizeof flag.value);
  driver::Operands operands = operands_in(flag.stream);
  const driver::Pointer start = co_await operands.add(use);

  open(fmt::format("{} {} {} on {}", buffers_.name(flag.at.buffer),
                   !polling              ? "to"
                   : polling->takes_more ? "for at least"
                                         : "for",
                   flag.value, buffers_.name_of(side)));
  Task call =
      host_.use_flag({side, start + offset_of(flag.at), flag.value, polling}, operands.queueing());
  const driver::CommandPtr command = co_await call;
  // What comes later must not wait for a poll: it may be the write that ends it.
  if (!polling) operands.finish(command);
  follow(command);
}

Task<> ThreadRunner::perform(const scenario::ResetStats& /*reset*/) {
  host_.process().end_warm_up([this] { workload_.statistics.reset(); });
  workload_.latencies.reset();
  co_return;
}

Task<> ThreadRunner::perform(const scenario::Pace& pace) {
  is_handed_on_ = true;
  if (pace.repetition == 0) repeat_starts_[pace.depth] = events_.now();
  const Time due =
      repeat_starts_[pace.depth] + pace.period * static_cast<std::int64_t>(pace.repetition);
  if (due > events_.now()) co_await host_.idle_until(due);
  if (pace.depth == repeat_starts_.begin()->first &&
      !workload_.scenario.threads[thread_].background)
    log_.begin_round(thread_, workload_.latencies.begin_round(thread_, pace.repetition > 0));
}

}  // namespace uvasim::frontend
