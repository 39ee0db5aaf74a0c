#pragma once

#include "tools/teaching/litmus/paths.hpp"

namespace uvasim::litmus {

/// Adds a thread's instructions to a path, computing with terms in place of values.
class PathBuilder {
 public:
  PathBuilder(const Test& test, std::size_t thread);

  const Path& path() const { return path_; }
  /// The writes and barriers so far: what another thread could notice.
  std::size_t effects() const { return effects_; }
  std::optional<Value> constant_of(std::size_t term) const;

  /// Does all of an instruction that comes before a choice, and gives the term that decides the
  /// choice: whether a branch is taken, or a compare-and-swap succeeds.
  std::optional<std::size_t> start(const Instruction& instruction);
  /// Which way a choice must go, if an earlier one compared the same value.
  std::optional<bool> implied(std::size_t term) const;
  /// Does the rest, assuming that the choice goes this way.
  void assume(const Instruction& instruction, std::size_t term, bool is_true);

 private:
  std::size_t add_term(const Term& term);
  std::size_t term_of(const Instruction& instruction, std::size_t operand);
  std::size_t compute(Operation operation, std::size_t left, std::size_t right);
  Event& add_event(Event::Kind kind, const Instruction& instruction);
  std::size_t read(const Instruction& instruction);
  Event& write(const Instruction& instruction, std::size_t value);
  void arrive(const Instruction& instruction);

  const Test* test_;
  std::size_t thread_;
  Path path_;
  EventSet controlling_reads_ = 0;
  std::size_t swapped_in_ = 0;  // the term that a compare-and-swap under way would write
  std::size_t effects_ = 0;
};

}  // namespace uvasim::litmus
