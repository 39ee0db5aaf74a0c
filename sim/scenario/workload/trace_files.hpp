#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/scenario/input/yaml.hpp"
#include "sim/scenario/steps.hpp"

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

  /// Sets the step's source, and its format unless that is given.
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
};
Identified identify(const std::string& path, const SourceLocation& named_at);

/// The scenario that replays one trace. Takes each "trace.KEY=VALUE" out of `settings`.
SourceFile scenario_for_trace(const std::string& path, std::vector<std::string>& settings);

}  // namespace uvasim::scenario
