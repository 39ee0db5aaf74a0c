#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "sim/formats/scenario/input/yaml.hpp"
#include "sim/formats/scenario/presets.hpp"

namespace uvasim::scenario {

/// The name by which read_source finds a preset, if there is such a preset. A study is a workload.
std::optional<std::string> preset_file(PresetKind kind, const std::string& name);

/// For a name that is neither a preset nor a file: throws an InputError that suggests a preset.
/// Returns if the name looks like a path, so that reading it can tell what is wrong.
void refuse_unknown_preset(PresetKind kind, const std::string& name, const SourceLocation& where);

/// Keeps all the YAML that one load reads, and parses each file once.
class Documents {
 public:
  const Yaml& parse(std::shared_ptr<const SourceFile> source);
  /// The preset or the file that `reference` names, or `reference` itself if it is a mapping.
  const Yaml& follow(const Yaml& reference, PresetKind kind);
  /// A command-line argument, as a source named after its option.
  YamlDocument& argument(std::string option, std::string text);

 private:
  std::deque<YamlDocument> documents_;
  std::map<std::string, const Yaml*> files_;
};

}  // namespace uvasim::scenario
