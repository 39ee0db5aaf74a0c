#include "tools/teaching/litmus/paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tools/teaching/litmus/budget.hpp"
#include "tools/teaching/litmus/path_builder.hpp"

namespace uvasim::litmus {
namespace {

constexpr std::size_t longest_path = 2'000;  // instructions
constexpr std::size_t most_forks = 20'000;
constexpr std::size_t most_terms = 4'000'000;  // of all paths, which are kept in memory

/// The registers whose values may still matter, for a thread that is about to run `start`.
std::vector<std::size_t> live_registers(const Test& test, std::size_t thread, std::size_t start) {
  const std::vector<Instruction>& code = test.threads[thread].code;
  const auto is_live = [&](std::size_t index) {
    std::vector<bool> seen(code.size() + 1);
    for (std::vector<std::size_t> waiting{start}; !waiting.empty();) {
      const std::size_t at = waiting.back();
      waiting.pop_back();
      if (seen[at]) continue;
      seen[at] = true;
      if (at == code.size()) continue;
      for (const Operand& operand : code[at].operands) {
        if (operand.register_index == index) return true;
      }
      if (code[at].result == index) continue;
      const bool is_jump = code[at].kind == Instruction::Kind::jump;
      if (is_jump || code[at].kind == Instruction::Kind::branch) waiting.push_back(code[at].target);
      if (!is_jump) waiting.push_back(at + 1);
    }
    return seen.back() && std::ranges::any_of(test.observed, [&](auto& each) {
             return each.thread == thread && each.index == index;
           });
  };
  std::vector<std::size_t> live;
  for (std::size_t index = 0; index < test.threads[thread].registers.size(); ++index) {
    if (is_live(index)) live.push_back(index);
  }
  return live;
}

class Unroller {
 public:
  Unroller(const Test& test, std::size_t thread, unsigned most_repeats)
      : thread_(test.threads[thread]), most_repeats_(most_repeats) {
    for (std::size_t at = 0; at < thread_.code.size(); ++at) {
      const Instruction& each = thread_.code[at];
      const bool jumps =
          each.kind == Instruction::Kind::jump || each.kind == Instruction::Kind::branch;
      if (jumps && each.target <= at && !live_at_head_.contains(each.target)) {
        live_at_head_[each.target] = live_registers(test, thread, each.target);
      }
    }
    waiting_.push_back({PathBuilder(test, thread)});
  }

  void add_paths_to(Unrolled& unrolled, std::size_t& terms) {
    std::vector<Path>& paths = unrolled.threads.emplace_back();
    for (std::size_t forks = 0; !waiting_.empty(); ++forks) {
      if (forks > most_forks || terms > most_terms) {
        throw TooLarge(thread_.name + " can branch in too many ways");
      }
      Walk walk = std::move(waiting_.back());
      waiting_.pop_back();
      if (reaches_end(walk)) paths.push_back(walk.builder.path());
      terms += walk.builder.path().terms.size();
    }
    std::ranges::stable_sort(
        paths, [](const Path& a, const Path& b) { return a.events.size() < b.events.size(); });
    unrolled.is_bounded |= is_bounded_;
  }

 private:
  /// How things stood when a walk was last at the head of a loop.
  struct Visit {
    std::vector<std::size_t> live_terms;
    std::size_t effects = 0;
    std::size_t known_branches = 0;
    unsigned repeats = 0;
  };

  struct Walk {
    PathBuilder builder;
    std::size_t at = 0;
    std::size_t length = 0;
    std::size_t known_branches = 0;  // that depended on no load
    std::map<std::size_t, Visit> visits;
  };

  bool reaches_end(Walk& walk) {
    while (walk.at < thread_.code.size()) {
      if (++walk.length > longest_path) {
        throw TooLarge(
            fmt::format("{} runs more than {} instructions", thread_.name, longest_path));
      }
      if (live_at_head_.contains(walk.at) && !enters_loop(walk)) return false;
      step(walk, thread_.code[walk.at++]);
    }
    return true;
  }

  void step(Walk& walk, const Instruction& instruction) {
    if (instruction.kind == Instruction::Kind::jump) walk.at = instruction.target;
    const std::optional<std::size_t> choice = walk.builder.start(instruction);
    if (!choice) return;
    if (const std::optional<Value> is_taken = walk.builder.constant_of(*choice)) {
      if (*is_taken != 0) walk.at = instruction.target;
      ++walk.known_branches;
      return;
    }
    const auto go = [&](Walk& each, bool is_true) {
      each.builder.assume(instruction, *choice, is_true);
      if (is_true && instruction.kind == Instruction::Kind::branch) each.at = instruction.target;
    };
    const std::optional<bool> implied = walk.builder.implied(*choice);
    if (!implied) go(waiting_.emplace_back(walk), true);
    go(walk, implied.value_or(false));
  }

  bool enters_loop(Walk& walk) {
    Visit now{{}, walk.builder.effects(), walk.known_branches};
    for (const std::size_t index : live_at_head_.at(walk.at)) {
      now.live_terms.push_back(walk.builder.path().registers[index]);
    }
    if (const auto found = walk.visits.find(walk.at); found != walk.visits.end()) {
      const Visit& last = found->second;
      const bool has_changed = now.live_terms != last.live_terms;
      if (!has_changed && now.effects == last.effects) return false;
      const bool is_counting = has_changed && now.known_branches != last.known_branches;
      now.repeats = last.repeats + (is_counting ? 0 : 1);
      if (now.repeats > most_repeats_) {
        is_bounded_ = true;
        return false;
      }
    }
    walk.visits[walk.at] = std::move(now);
    return true;
  }

  const Thread& thread_;
  unsigned most_repeats_;
  std::map<std::size_t, std::vector<std::size_t>> live_at_head_;
  std::vector<Walk> waiting_;
  bool is_bounded_ = false;
};

}  // namespace

Unrolled unroll(const Test& test, unsigned most_repeats) {
  Unrolled unrolled;
  std::size_t terms = 0;
  for (std::size_t thread = 0; thread < test.threads.size(); ++thread) {
    Unroller(test, thread, most_repeats).add_paths_to(unrolled, terms);
  }
  return unrolled;
}

}  // namespace uvasim::litmus
