#include "tools/teaching/litmus/execution.hpp"

#include <algorithm>

namespace uvasim::litmus {

Execution::Execution(std::shared_ptr<const EventGraph> of) : graph(std::move(of)) {
  for (const Term& term : graph->terms) {
    values.push_back(term.kind == Term::Kind::constant ? std::optional(term.constant)
                                                       : std::nullopt);
  }
}

std::optional<Value> Execution::evaluate(const Term& term) const {
  if (term.kind == Term::Kind::loaded) {
    const EventSet source = sources.after_any(term.reads);
    return source == 0 ? std::nullopt : value_of(first_of(source));
  }
  if (!values[term.left] || !values[term.right]) return std::nullopt;
  return apply(term.operation, *values[term.left], *values[term.right]);
}

bool Execution::read_from(std::size_t read, std::size_t write) {
  sources.add(read, write);
  for (bool has_learnt = value_of(write).has_value(); has_learnt;) {
    has_learnt = false;
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (values[index]) continue;
      values[index] = evaluate(graph->terms[index]);
      has_learnt |= values[index].has_value();
    }
  }
  return std::ranges::none_of(graph->guards, [&](const Guard& guard) {
    return values[guard.term] == (guard.is_true ? 0 : 1);
  });
}

Values Execution::outcome() const {
  const std::vector<Observed>& observed = graph->test.observed;
  Values found(observed.size());
  for (std::size_t index = 0; index < observed.size(); ++index) {
    if (observed[index].thread) {
      found[index] = values[graph->observed_terms[index]];
    } else if (const EventSet last = final_writes & graph->writes_to(observed[index].index)) {
      found[index] = value_of(first_of(last));
    }
  }
  return found;
}

}  // namespace uvasim::litmus
