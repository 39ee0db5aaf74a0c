#include "sim/formats/scenario/workload/step_list.hpp"

#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/workload/buffer_reader.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::uint64_t most_steps = 100'000'000;
constexpr std::uint64_t most_checked_steps = 10'000'000;

/// Works out every step that can differ from those before it, so that none can fail in a run.
class StepChecker {
 public:
  /// What some steps add up to.
  struct Tally {
    Integer steps = 0;
    std::chrono::duration<double> delays{};

    void add(const Tally& other, std::uint64_t times = 1) {
      steps += other.steps * times;
      delays += other.delays * times;
    }
  };

  explicit StepChecker(StepContext& context) : scope_(&context.scope), names_(&context.names) {}

  /// Adds the steps to `total`, which the limits apply to.
  Tally check(std::vector<WrittenStep>& steps, Tally total) {
    for (WrittenStep& step : steps) {
      ++checked_;
      const Tally tally = step.operation != nullptr ? check_action(step) : check_repeat(step);
      step.ever_runs = step.ever_runs || tally.steps > 0;
      total.add(tally);
      if (total.steps > most_steps) {
        step.op->fail("a scenario may have up to {} steps, with repeats unrolled", most_steps);
      }
      if (total.delays > longest_delays) step.op->fail("a scenario's delays may add up to 30 days");
    }
    return total;
  }

 private:
  static Tally tally_of(const Step& step) {
    const auto* delay = std::get_if<Delay>(&step.action);
    return {1, delay != nullptr ? delay->time : Time()};
  }

  std::uint64_t variable_uses() const {
    return scope_->params.index_uses() + scope_->buffers.changeable_uses();
  }

  Tally check_action(WrittenStep& written) {
    if (written.constant) return tally_of(*written.constant);
    const std::uint64_t uses_before = variable_uses();
    const Yaml& keys = written.keys_with(scope_->params);
    Step step = read_step(*written.operation, *written.op, keys, *scope_);
    if (written.has_placeholders) (*names_)[scope_->process].note(*written.op, keys);
    const Tally tally = tally_of(step);
    if (scope_->params.is_in_repeat() && variable_uses() == uses_before) {
      written.constant = std::make_unique<const Step>(std::move(step));
    }
    return tally;
  }

  Tally check_repeat(WrittenStep& repeat) {
    const std::uint64_t times = read_times(repeat, scope_->params);
    const Time period = read_period(repeat, scope_->params);
    Tally total;
    scope_->params.push_index(repeat.index_name);
    for (std::uint64_t index = 0; index < times; ++index) {
      const std::uint64_t checked_before = checked_;
      const std::uint64_t changes_before = scope_->buffers.changes();
      const Tally tally = check_repetition(repeat, index);
      total.add(tally);

      // Without the index, only the first repetition can find the buffers as no other does.
      const std::uint64_t remaining = times - index - 1;
      const bool varies = scope_->params.innermost_index_used();
      if (!varies && (index > 0 || scope_->buffers.changes() == changes_before)) {
        total.add(tally, remaining);
        break;
      }
      const std::uint64_t least_to_come =
          index == 0 && varies ? remaining * (checked_ - checked_before) : 0;
      if (checked_ + least_to_come > most_checked_steps) {
        repeat.op->fail("repeats that use their index may unroll to {} steps in all",
                        most_checked_steps);
      }
    }
    scope_->params.pop_index();
    total.delays += std::chrono::duration<double>(period) * times;
    return total;
  }

  Tally check_repetition(WrittenStep& repeat, std::uint64_t index) {
    scope_->params.set_index(index);
    try {
      return check(repeat.body, {});
    } catch (const InputError& error) {
      const bool varies = scope_->params.innermost_index_used();
      scope_->params.pop_index();
      if (!varies) throw;
      throw InputError(error.where(), "when {} is {}: {}", repeat.index_name, index,
                       error.message());
    }
  }

  Scope* scope_;
  std::vector<StepNames>* names_;
  std::uint64_t checked_ = 0;
};

/// Other threads see each `alloc` as it is in its first repetition.
void share_allocs(const std::vector<WrittenStep>& steps, Scope& scope) {
  for (const WrittenStep& step : steps) {
    if (step.op->text() == "alloc") share_alloc(step.keys_with(scope.params), scope);
    if (step.operation != nullptr || read_times(step, scope.params) == 0) continue;
    scope.params.push_index(step.index_name);
    share_allocs(step.body, scope);
    scope.params.pop_index();
  }
}

}  // namespace

void StepList::enter(Scope& scope) const {
  scope.process = process;
  scope.params.set_indices(indices);
  scope.buffers.start_thread(thread);
}

std::vector<StepList> read_step_lists(const std::vector<WrittenThread>& threads,
                                      const std::shared_ptr<StepContext>& context) {
  Scope& scope = context->scope;
  std::vector<StepList> lists = parse_threads(threads, *context);
  if (lists.size() > 1) {
    for (const StepList& list : lists) {
      list.enter(scope);
      share_allocs(list.steps, scope);
    }
  }

  StepChecker checker(*context);
  StepChecker::Tally total;
  for (StepList& list : lists) {
    const Integer earlier = total.steps;
    list.enter(scope);
    try {
      total = checker.check(list.steps, total);
    } catch (const InputError& error) {
      fail_for(list.indices, error);
    }
    list.unrolled_count = static_cast<std::uint64_t>(total.steps - earlier);
    list.context = context;
  }
  for (const StepNames& own : context->names)
    own.require_recorded(context->names.size() > 1 ? " of this process" : "");
  return lists;
}

Time read_period(const WrittenStep& repeat, const Params& params) {
  const Yaml* every = repeat.keys->find("every");
  return every != nullptr ? read_time(*every, params) : Time::zero();
}

std::uint64_t read_times(const WrittenStep& repeat, const Params& params) {
  return read_unsigned(repeat.keys->require("times"), params, 0, most_steps);
}

}  // namespace uvasim::scenario
