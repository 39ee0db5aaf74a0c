#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "sim/formats/scenario/input/documents.hpp"
#include "sim/formats/scenario/input/instances.hpp"
#include "sim/formats/scenario/workload/actions.hpp"
#include "sim/formats/scenario/workload/thread_reader.hpp"

namespace uvasim::scenario {

/// A step as it is written, which may stand for many.
struct WrittenStep {
  const Yaml* op = nullptr;
  const Yaml* keys = nullptr;
  const Operation* operation = nullptr;  // null for a repeat
  std::size_t number = 0;                // among all the written steps
  bool ever_runs = false;                // false if it, or all inside it, is repeated zero times
  bool has_placeholders = false;
  std::unique_ptr<const Step> constant;  // if it is repeated, and the same each time

  std::string index_name;  // of a repeat
  std::vector<WrittenStep> body;

  const Yaml& keys_with(const Params& params) const {
    return has_placeholders ? with_values(*keys, params) : *keys;
  }
};

/// The names by which the steps of one process refer to each other.
struct StepNames {
  std::map<std::string, bool> steps;  // whether any of that name is a `dma`
  std::set<std::string> recorded;
  std::map<std::string, const Yaml*> awaited;

  void note(const Yaml& op, const Yaml& keys);
  /// CUDA lets a stream wait for an event that was never recorded, but here it is a misspelling.
  void require_recorded(std::string_view where) const;
};

/// What all the threads of a scenario need to work their steps out again.
struct StepContext {
  std::unique_ptr<const Documents> documents;  // which written steps point into
  Scope scope;
  std::vector<StepNames> names;  // by process
};

/// One thread's steps, checked.
class StepList {
 public:
  std::shared_ptr<const StepContext> context;
  std::size_t thread = 0;
  std::size_t process = 0;
  Params::Indices indices;
  std::vector<WrittenStep> steps;
  std::size_t written_count = 0;
  std::uint64_t unrolled_count = 0;

  /// Makes `scope` as it is before the first of these steps.
  void enter(Scope& scope) const;
};

/// Each thread's steps as they are written, with no expression worked out yet.
std::vector<StepList> parse_threads(const std::vector<WrittenThread>& threads,
                                    StepContext& context);
/// Reads and checks each thread's steps, which may add buffers to the context's scope.
std::vector<StepList> read_step_lists(const std::vector<WrittenThread>& threads,
                                      const std::shared_ptr<StepContext>& context);

std::vector<LatencyProbe> read_latencies(const Yaml& mapping, const StepContext& context);

/// A repeat's `every`, or zero.
Time read_period(const WrittenStep& repeat, const Params& params);
/// A repeat's `times`.
std::uint64_t read_times(const WrittenStep& repeat, const Params& params);

}  // namespace uvasim::scenario
