#include <span>
#include <utility>

#include "sim/formats/scenario/scenario.hpp"
#include "sim/formats/scenario/workload/step_list.hpp"

namespace uvasim::scenario {

struct StepCursor::State {
  /// The place in a repeat's steps, or in the thread's own.
  struct Frame {
    std::span<const WrittenStep> steps;
    std::uint64_t times = 1;
    Time period{};
    bool is_paced = false;  // in this repetition
    std::uint64_t repetition = 0;
    std::size_t next = 0;
  };

  std::shared_ptr<const StepList> list;
  Scope scope;
  std::vector<Frame> frames;
  std::vector<std::uint64_t> runs;  // of each written step
  Step step;

  void enter(const WrittenStep& repeat) {
    const std::uint64_t times = read_times(repeat, scope.params);
    if (times == 0) return;
    frames.push_back({repeat.body, times, read_period(repeat, scope.params)});
    scope.params.push_index(repeat.index_name);
  }

  void end_repetition() {
    Frame& frame = frames.back();
    if (++frame.repetition < frame.times) {
      frame.next = 0;
      frame.is_paced = false;
      scope.params.set_index(frame.repetition);
      return;
    }
    frames.pop_back();
    if (!frames.empty()) scope.params.pop_index();
  }

  const Step& work_out(const WrittenStep& written) {
    if (written.constant) {
      step = *written.constant;
    } else {
      step = read_step(*written.operation, *written.op, written.keys_with(scope.params), scope);
    }
    step.index = runs[written.number]++;
    return step;
  }
};

StepCursor::StepCursor(std::shared_ptr<const StepList> steps) : state_(std::make_unique<State>()) {
  state_->scope = steps->context->scope;
  steps->enter(state_->scope);
  state_->frames.push_back({steps->steps});
  state_->runs.resize(steps->written_count);
  state_->list = std::move(steps);
}

StepCursor::~StepCursor() = default;

const Step* StepCursor::next() {
  while (!state_->frames.empty()) {
    State::Frame& frame = state_->frames.back();
    if (frame.period > Time::zero() && !std::exchange(frame.is_paced, true)) {
      state_->step = {.action = Pace{state_->frames.size(), frame.repetition, frame.period}};
      return &state_->step;
    }
    if (frame.next == frame.steps.size()) {
      state_->end_repetition();
      continue;
    }
    const WrittenStep& written = frame.steps[frame.next++];
    if (!written.ever_runs) continue;
    if (written.operation != nullptr) return &state_->work_out(written);
    state_->enter(written);
  }
  return nullptr;
}

}  // namespace uvasim::scenario
