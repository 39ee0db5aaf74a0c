#include "sim/formats/scenario/input/documents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "sim/host/embedded_files.hpp"
#include "sim/host/files.hpp"

namespace uvasim::scenario {
namespace {

std::string embedded_path(PresetKind kind, std::string_view name) {
  if (kind == PresetKind::workload) return fmt::format("workloads/{0}/{0}.yaml", name);
  if (kind == PresetKind::study) return fmt::format("workloads/studies/{0}/{0}.yaml", name);
  return fmt::format("configs/{}s/{}.yaml", name_of(kind), name);
}

std::vector<std::string> preset_names(PresetKind kind) {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    std::string name = std::filesystem::path(file.path).stem().string();
    if (file.path == embedded_path(kind, name)) names.push_back(std::move(name));
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

std::optional<std::string> preset_file(PresetKind kind, const std::string& name) {
  std::string file = std::string(builtin_prefix) + embedded_path(kind, name);
  if (builtin_text(file)) return file;
  return kind == PresetKind::workload ? preset_file(PresetKind::study, name) : std::nullopt;
}

void refuse_unknown_preset(PresetKind kind, const std::string& name, const SourceLocation& where) {
  if (name.find_first_of("/.") != std::string::npos) return;
  std::vector<std::string> names = preset_names(kind);
  if (kind == PresetKind::workload) {
    for (std::string& study : preset_names(PresetKind::study)) names.push_back(std::move(study));
  }
  throw InputError(where, "'{}' is neither a built-in {} nor a file{}", name, name_of(kind),
                   suggest_one_of(name, names));
}

std::vector<Preset> presets(PresetKind kind) {
  std::vector<Preset> found;
  for (const std::string& name : preset_names(kind)) {
    YamlDocument document(read_source(*preset_file(kind, name), {}));
    const Yaml& root = document.parse();
    found.push_back({name, root.text_of(root.has("description") ? "description" : "name")});
  }
  return found;
}

const Yaml& Documents::parse(std::shared_ptr<const SourceFile> source) {
  const Yaml& root = documents_.emplace_back(std::move(source)).parse();
  if (root.is_null()) root.fail("this file is empty");
  return root;
}

const Yaml& Documents::follow(const Yaml& reference, PresetKind kind) {
  if (reference.is_mapping()) return reference;
  const std::string file = preset_file(kind, reference.text()).value_or(reference.path());
  // Parsing the presets is most of a load, and a sweep loads each of its points.
  static Documents presets;
  if (this != &presets && builtin_text(file)) return presets.follow(reference, kind);
  const Yaml*& root = files_[file];
  if (root == nullptr) {
    if (!file_exists(file)) refuse_unknown_preset(kind, reference.text(), reference.where());
    root = &parse(read_source(file, reference.where()));
  }
  return *root;
}

YamlDocument& Documents::argument(std::string option, std::string text) {
  return documents_.emplace_back(
      std::make_shared<SourceFile>(SourceFile{std::move(option), std::move(text)}));
}

}  // namespace uvasim::scenario
