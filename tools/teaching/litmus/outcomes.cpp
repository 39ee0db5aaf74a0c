#include "tools/teaching/litmus/outcomes.hpp"

#include "tools/teaching/litmus/candidates.hpp"

namespace uvasim::litmus {
namespace {

class OutcomeCollector : public CandidateJudge {
 public:
  OutcomeCollector(Model model, const Test& test, Budget& budget)
      : model_(model), test_(test), budget_(budget) {}

  bool admits(Execution& execution) override {
    const Values outcome = execution.outcome();
    if (allowed.outcomes.contains(outcome) || test_.filter.evaluate(outcome) == false) return false;
    return settle(execution).has_value();
  }

  void take(const Execution& execution) override {
    std::optional<Execution> whole = complete(execution);
    if (!whole) return;
    const Values outcome = whole->outcome();
    allowed.outcomes.insert(outcome);
    if (!allowed.example && test_.asks_about(outcome) == true) allowed.example = std::move(whole);
  }

  bool has_enough() const override { return test_.observed.empty() && !allowed.outcomes.empty(); }

  Allowed allowed;

 private:
  /// Orders the writes that have no choice. Gives nothing if a rule is broken.
  std::optional<Orders> settle(Execution& execution) {
    while (true) {
      budget_.spend(work_of_orders(*execution.graph));
      const Orders orders(execution, model_);
      if (first_violation(execution, orders, model_)) return std::nullopt;
      const Relation forced = forced_pairs(execution, orders);
      if (forced.is_empty()) return orders;
      execution.write_order |= forced;
    }
  }

  /// Finds an order for the remaining writes and fences that breaks no rule.
  std::optional<Execution> complete(Execution execution) {
    const std::optional<Orders> orders = settle(execution);
    if (!orders) return std::nullopt;
    const std::optional<EventPair> pair = open_pairs(execution, *orders, model_).first_pair();
    if (!pair) return execution;
    for (const EventPair& way : {*pair, EventPair{pair->second, pair->first}}) {
      if (std::optional<Execution> whole = complete(with_order(execution, way))) return whole;
    }
    return std::nullopt;
  }

  Model model_;
  const Test& test_;
  Budget& budget_;
};

}  // namespace

Allowed allowed_by(Model model, const Test& test, const Unrolled& unrolled, Budget& budget) {
  OutcomeCollector collector(model, test, budget);
  search_candidates(test, unrolled, budget, collector);
  return std::move(collector.allowed);
}

}  // namespace uvasim::litmus
