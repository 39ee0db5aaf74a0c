#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/diagnostics.hpp"
#include "tools/teaching/litmus/formula.hpp"

namespace uvasim::litmus {

enum class Scope : std::uint8_t { cta, cluster, gpu, sys };
enum class Ordering : std::uint8_t { weak, relaxed, acquire, release, acq_rel, sc };
enum class Proxy : std::uint8_t { generic, surface, texture, constant };

struct Operand {
  std::optional<std::size_t> register_index;
  Value constant = 0;
};

struct Instruction {
  enum class Kind : std::uint8_t {
    load,
    store,
    atomic,
    reduction,
    compare_and_swap,
    fence,
    proxy_fence,  // that of the generic proxy is the alias fence
    barrier_sync,
    barrier_arrive,
    compute,
    branch,
    jump,
  };

  Kind kind = Kind::compute;
  Ordering ordering = Ordering::weak;
  Scope scope = Scope::sys;
  Proxy proxy = Proxy::generic;
  Operation operation = Operation::replace;
  std::optional<std::size_t> result;  // a register
  std::size_t name = 0;               // into Test::names
  std::vector<Operand> operands;      // a barrier's are its number, its name and its quorum
  std::size_t target = 0;             // an instruction, or one past the last
  std::string mnemonic;
};

/// Where a thread runs. Blocks and clusters are numbered within their GPU.
struct Place {
  bool is_cpu = false;
  Value gpu = 0;
  std::optional<Value> cluster;
  Value cta = 0;
};

struct Register {
  std::string name;
  Value initial = 0;
};

struct Thread {
  std::string name;
  Place place;
  std::vector<Register> registers;
  std::vector<Instruction> code;
  std::vector<std::string> column;  // as the file has it, for people
};

/// A name for memory. Aliases share a location, and a surface shares its target's address too.
struct Name {
  std::string text;
  std::size_t address = 0;   // the name that introduced it
  std::size_t location = 0;  // likewise
  Value initial = 0;
};

/// A register or a location whose final value is part of an outcome.
struct Observed {
  std::string text;
  std::optional<std::size_t> thread;
  std::size_t index = 0;  // of the thread's register, or of the location
};

enum class Quantifier : std::uint8_t { exists, not_exists, forall };

struct Test {
  SourceLocation where;
  std::string name;
  std::string description;
  std::vector<Name> names;
  std::vector<Thread> threads;
  std::vector<Observed> observed;
  Formula filter;
  Quantifier quantifier = Quantifier::forall;
  Formula condition;
  std::string condition_text;  // with its quantifier; empty if the test has none

  /// Whether these final values are what the test asks about: an example of `exists` or `~exists`,
  /// or a counterexample of `forall`. Unknown if that depends on an unknown value.
  std::optional<bool> asks_about(std::span<const std::optional<Value>> values) const;
};

/// Whether the thread `other` is within `scope` of the thread `own`.
bool in_scope(const Test& test, std::size_t own, Scope scope, std::size_t other);

}  // namespace uvasim::litmus
