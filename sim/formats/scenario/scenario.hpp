#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/formats/scenario/platform.hpp"
#include "sim/formats/scenario/steps.hpp"

namespace uvasim::ptx {
class Module;
}

namespace uvasim::scenario {

struct Fill;
class StepList;
class TraceFiles;

enum class Memory : std::uint8_t {
  by_design,
  pageable,
  pinned,
  managed,
  mirrored,
  device,
  symbol,
  expander
};

struct Buffer {
  std::string name;
  std::uint64_t bytes = 0;
  Memory memory = Memory::by_design;
  NodeIndex device = 0;  // for Memory::device and Memory::expander
  std::optional<std::uint64_t> page_size;
  std::shared_ptr<const Fill> fill;  // null without a `fill` key
  bool made_by_step = false;         // exists only between its `alloc` and its `free`
  std::size_t module = 0;            // for Memory::symbol, a module's variable of this name
  std::size_t process = 0;           // into Scenario::processes
  SourceLocation where;
  std::string_view dtype;  // of its elements, as NumPy names them
};

/// Works out a scenario's steps one at a time, so that a long `repeat` takes no memory.
class StepCursor {
 public:
  explicit StepCursor(std::shared_ptr<const StepList> steps);
  ~StepCursor();

  /// Null after the last step. The step lives until the next call.
  const Step* next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A host thread. A scenario with `steps` has one.
struct Thread {
  std::size_t process = 0;
  bool background = false;
  std::shared_ptr<const StepList> steps;
};

/// A CUDA program, which takes the place of modules, buffers and steps.
struct Program {
  std::vector<std::string> command;  // the program and its arguments
  SourceLocation where;
};

/// Pairs the nth start of one named step with the nth end of another.
struct LatencyProbe {
  std::string name;
  std::string from;
  std::string to;
};

/// How much of the life of a scenario's declared buffers is simulated.
enum class Lifetime : std::uint8_t {
  steady,    // they are in place at time zero, and stay
  one_shot,  // they are allocated and written first, and at the end read and freed
};

/// A scenario that has passed every check that needs no machine.
struct Scenario {
  std::string name;
  std::string design;
  std::vector<std::string> design_needs;  // features of the hardware
  Platform platform;                      // with the design and all overrides applied
  std::vector<ResolvedSetting> config;    // every setting, parent and param
  std::vector<std::string>
      unused_params;  // the paths of those that were set, and that nothing uses
  std::vector<std::shared_ptr<const ptx::Module>> modules;
  std::vector<Buffer> buffers;
  std::vector<std::string> processes;  // at least one, and at most 64
  std::vector<Thread> threads;         // at least one in the foreground
  std::uint64_t step_count = 0;        // with repeats unrolled
  Lifetime lifetime = Lifetime::steady;
  std::vector<LatencyProbe> latencies;
  std::optional<Program> program;
  std::vector<Trace> traces;  // each `trace` step, as it is the first time
};

/// What the command line adds to a scenario.
struct LoadOptions {
  std::optional<std::string> platform;  // a preset or a file
  std::optional<std::string> design;
  std::vector<std::string> settings;                // each "PATH=VALUE"
  std::shared_ptr<const SourceFile> platform_text;  // takes the place of `platform`
  Lifetime lifetime = Lifetime::steady;
  std::vector<std::string> fills;  // each "BUFFER=FILE"
};

/// A scenario's file, a trace, or a shipped workload by name, to be loaded with several sets of
/// options. Its text, modules and data files are read, and compiled, only once. For a trace, the
/// setting "trace.KEY=VALUE" gives its step a key.
class ScenarioFile {
 public:
  /// All throw InputError.
  explicit ScenarioFile(const std::string& file_or_name);
  explicit ScenarioFile(Program program);
  Scenario load(const LoadOptions& options, const SettingsCatalogue& catalogue);

 private:
  std::optional<Program> program_;
  SourceFile source_;
  std::shared_ptr<const TraceFiles> trace_;  // if source_ only names one
  bool is_of_pages_ = false;
  std::shared_ptr<const StepList> earlier_;  // of the last load, for the files that it holds
};

/// Loads a file, or a shipped workload by name. Throws InputError.
Scenario load_scenario(const std::string& file_or_name, const LoadOptions& options,
                       const SettingsCatalogue& catalogue);
/// The same from text; other files are found relative to the source's name.
Scenario load_scenario(SourceFile source, const LoadOptions& options,
                       const SettingsCatalogue& catalogue);
/// The machine that the options describe, with no workload.
Scenario load_machine(const LoadOptions& options, const SettingsCatalogue& catalogue);

}  // namespace uvasim::scenario
