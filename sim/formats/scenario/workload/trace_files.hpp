#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/scenario/input/yaml.hpp"
#include "sim/formats/scenario/steps.hpp"

namespace uvasim::scenario {

/// The traces that a scenario names. Each is opened once, however often the scenario is loaded.
class TraceFiles {
 public:
  struct File {
    std::shared_ptr<trace::Source> source;
    std::optional<trace::Format> format;  // once it has been detected
    std::optional<std::vector<std::string>> parts;
  };

  /// For a file that was opened to see what it is.
  void add(const std::string& path, File file) { files_[path] = std::move(file); }
  /// What another load may start from. A pipe is read to its end, for both to replay.
  TraceFiles for_another_load() const;

  /// Sets the step's source, and its format, which is detected unless it is given.
  void open(const Yaml& file, std::optional<trace::Format> format, Trace& step);
  /// Keeps a written step as it is the first time.
  void note(const Yaml& keys, const Trace& step);

  const std::vector<Trace>& steps() const { return steps_; }

 private:
  std::map<std::string, File> files_;
  std::set<const Yaml*> written_;
  std::set<const trace::Source*> replayed_;
  std::vector<Trace> steps_;
};

/// A file that the command line names, which may be a scenario or a trace.
struct Identified {
  std::optional<SourceFile> scenario;  // if it is one, and came through a pipe
  std::optional<TraceFiles::File> trace;
  bool is_of_pages = false;
};
Identified identify(const std::string& path, const SourceLocation& named_at);

inline constexpr std::string_view trace_prefix = "trace.";
using TraceKeys = std::map<std::string, std::string>;

/// Takes each "trace.KEY=VALUE" out of `settings`, and gives each key's last value.
TraceKeys take_trace_keys(std::vector<std::string>& settings);

/// The scenario that replays one trace, in a step with these keys.
SourceFile scenario_for_trace(const std::string& path, const TraceKeys& keys, bool is_of_pages);

}  // namespace uvasim::scenario
