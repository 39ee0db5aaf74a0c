#include "tools/teaching/litmus/analysis.hpp"

#include "tools/teaching/litmus/outcomes.hpp"

namespace uvasim::litmus {

Analysis analyse(const Test& test, const Limits& limits) try {
  const Unrolled unrolled = unroll(test, limits.repeats);
  const std::uint64_t work = limits.effort * limits.work_per_effort;
  Budget budget(work);
  Allowed allowed = allowed_by(Model::ptx, test, unrolled, budget);
  const Allowed sequential = allowed_by(Model::sequential, test, unrolled, budget);

  Analysis analysis;
  analysis.holds = allowed.example.has_value() == (test.quantifier == Quantifier::exists);
  for (const Values& values : allowed.outcomes) {
    analysis.outcomes.push_back({values, sequential.outcomes.contains(values)});
  }
  if (unrolled.is_bounded) analysis.bound = limits.repeats;
  // An interleaving is the simplest explanation, where there is one.
  analysis.example = sequential.example ? sequential.example : std::move(allowed.example);
  if (!analysis.example) analysis.refutation = refute(test, unrolled, Budget(work / 8));
  return analysis;
} catch (const TooLarge& reason) {
  throw InputError(test.where,
                   std::string("this test is too large to enumerate: ") + reason.what());
}

}  // namespace uvasim::litmus
