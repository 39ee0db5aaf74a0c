// Holds the search, with all its shortcuts, to plain interleaving and to its own explanations.

#include <catch2/catch.hpp>
#include <set>

#include "sim/base/random.hpp"
#include "tests/tools/litmus/columns.hpp"
#include "tools/analysis/report/view_text.hpp"
#include "tools/teaching/litmus/presentation.hpp"

namespace uvasim::litmus {
namespace {

/// Up to seven accesses to two locations. With `is_fenced`, each is strong and behind a fence.sc.
Columns random_columns(Random random, bool is_fenced) {
  const auto pick = [&](const Columns& words) { return words[random.below(words.size())]; };
  Columns columns(2 + random.below(2));
  for (int access = 0; access < 7; ++access) {
    const std::string scope = is_fenced ? "gpu" : pick({"gpu", "gpu", "cta"});
    const std::string relaxed = "relaxed." + scope;
    const std::string load = is_fenced ? relaxed : pick({"weak", relaxed, "acquire." + scope});
    const std::string store = is_fenced ? relaxed : pick({"weak", relaxed, "release." + scope});
    const std::string where = pick({"x", "y"});
    const std::string result = pick({"r0", "r1"});
    const std::string value = pick({"1", "2", "r0"});
    const std::string loads = fmt::format("ld.{} {}, {};", load, result, where);
    const std::string stores = fmt::format("st.{} {}, {};", store, where, value);
    std::string& code = columns[random.below(columns.size())];
    code += is_fenced ? "fence.sc.gpu;" : pick({"", "", "", "fence.sc." + scope + ";"});
    code += pick({loads, loads, stores, stores,
                  fmt::format("atom.{}.add {}, {}, 1;", relaxed, result, where),
                  fmt::format("atom.{}.cas {}, {}, 0, 2;", relaxed, result, where)});
  }
  return columns;
}

struct Interleaving {
  std::vector<Thread> threads;  // with the code that is left, and current values as initial ones
  std::vector<Name> memory;

  void run_next(Thread& thread) {
    const Instruction next = thread.code.front();
    thread.code.erase(thread.code.begin());
    const auto operand = [&](std::size_t index) {
      const Operand& given = next.operands[index];
      return given.register_index ? thread.registers[*given.register_index].initial
                                  : given.constant;
    };
    Value& cell = memory[next.name].initial;
    const Value old = cell;
    if (next.kind == Instruction::Kind::compare_and_swap) {
      if (old == operand(0)) cell = operand(1);
    } else if (next.kind != Instruction::Kind::load) {
      cell = apply(next.operation, old, operand(0));
    }
    if (next.result) thread.registers[*next.result].initial = old;
  }

  void collect(const Test& test, std::set<Values>& outcomes) const {
    bool has_ended = true;
    for (std::size_t thread = 0; thread < threads.size(); ++thread) {
      if (threads[thread].code.empty()) continue;
      has_ended = false;
      Interleaving next = *this;
      next.run_next(next.threads[thread]);
      next.collect(test, outcomes);
    }
    if (!has_ended) return;
    Values values;
    for (const Observed& each : test.observed) {
      values.emplace_back(each.thread ? threads[*each.thread].registers[each.index].initial
                                      : memory[each.index].initial);
    }
    outcomes.insert(values);
  }
};

std::set<Values> interleaved_outcomes(const Test& test) {
  Interleaving start{test.threads, test.names};
  for (Thread& thread : start.threads) {
    thread.column.clear();
    std::erase_if(thread.code,
                  [](const Instruction& each) { return each.kind == Instruction::Kind::fence; });
  }
  std::set<Values> outcomes;
  start.collect(test, outcomes);
  return outcomes;
}

TEST_CASE("the sequential outcomes are those of interleaving, and fences leave no others") {
  const int seed = GENERATE(range(0, 60));
  const bool is_fenced = GENERATE(false, true);
  const Columns columns = random_columns(Random(seed), is_fenced);
  CAPTURE(columns);
  const Test test = test_of(columns, "");
  std::set<Values> sequential;
  for (const Outcome& outcome : analyse(test).outcomes) {
    if (outcome.is_sequential || is_fenced) sequential.insert(outcome.values);
  }
  CHECK(sequential == interleaved_outcomes(test));
}

TEST_CASE("whatever the search leaves out has a cycle that forbids it") {
  const Columns columns = random_columns(Random(GENERATE(range(100, 160))), false);
  CAPTURE(columns);
  const Test open = test_of(columns, "");
  Columns allowed;
  for (const Outcome& outcome : analyse(open).outcomes) {
    Columns parts;
    for (std::size_t index = 0; index < open.observed.size(); ++index) {
      parts.push_back(fmt::format("{}={}", open.observed[index].text, *outcome.values[index]));
    }
    allowed.push_back(fmt::format("{}", fmt::join(parts, R"(/\)")));
  }
  const Test test = test_of(columns, fmt::format("forall {}", fmt::join(allowed, R"(\/)")));
  const Analysis analysis = analyse(test);
  REQUIRE(analysis.holds);
  for (const Refutation::Case& each : analysis.refutation.cases) {
    REQUIRE(!each.cycle.empty());
    for (std::size_t index = 0; index < each.cycle.size(); ++index) {
      CHECK(each.cycle[index].to == each.cycle[(index + 1) % each.cycle.size()].from);
    }
  }
  CHECK_THAT(report::format_page(page_of(test, analysis)), Catch::Contains("Why it is forbidden"));
}

}  // namespace
}  // namespace uvasim::litmus
