#include "tools/analysis/sweep/plan/plan_file.hpp"

#include <filesystem>

#include "sim/base/lookup.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/machine/assignments.hpp"
#include "sim/host/files.hpp"

namespace uvasim::sweep {
namespace {

using scenario::Yaml;

Text text_of(const Yaml& scalar) { return {scalar.text(), scalar.where()}; }

std::vector<Text> texts_of(const Yaml& value) {
  std::vector<Text> texts;
  for (const Yaml* item : scenario::one_or_many(value)) texts.push_back(text_of(*item));
  return texts;
}

scenario::Assignments assignments_in(const Yaml& mapping) {
  scenario::Assignments assignments;
  scenario::append_assignments(assignments, mapping);
  return assignments;
}

std::vector<Axis> axes_in(const Yaml& mapping) {
  std::vector<Axis> axes;
  for (const scenario::Assignment& assignment : assignments_in(mapping)) {
    Axis axis{{assignment.path, assignment.key->where()}};
    if (assignment.value->is_scalar()) {
      axis.add_list(text_of(*assignment.value));
    } else {
      for (const Yaml* item : assignment.value->items()) axis.add(text_of(*item));
    }
    if (axis.values.empty()) axis.path.fail("'{}' has no values", assignment.path);
    axes.push_back(std::move(axis));
  }
  if (axes.empty()) mapping.fail("expected paths and their values, such as 'design: [uva, svm]'");
  return axes;
}

/// One list of paths, or a list of such lists.
std::vector<std::vector<Text>> pairs_in(const Yaml& list) {
  if (list.items().empty()) return {};
  if (list.items().front()->is_scalar()) return {texts_of(list)};
  std::vector<std::vector<Text>> pairs;
  for (const Yaml* paths : list.items()) {
    if (paths->items().empty()) paths->fail("a pair needs at least two paths");
    pairs.push_back(texts_of(*paths));
  }
  return pairs;
}

void read_option(PlanFile& file, const Yaml::Entry& entry) {
  const Text key = text_of(*entry.key);
  const bool may_repeat = is_among(key.text, std::array{"input", "sbatch", "minimize", "require"});
  const bool is_path = key.text == "input" || key.text == "out";
  for (const Yaml* value :
       may_repeat ? scenario::one_or_many(*entry.value) : std::vector{entry.value}) {
    file.options.push_back({key, {is_path ? value->path() : value->text(), value->where()}});
  }
}

void read_entry(PlanFile& file, const Yaml::Entry& entry) {
  const std::string& key = entry.key->text();
  const Yaml& value = *entry.value;
  if (key == "version") return;
  if (key == "name") {
    file.name = value.text();
  } else if (key == "workload") {
    file.workload = text_of(value);
  } else if (key == "program") {
    file.program = texts_of(value);
  } else if (key == "set") {
    for (const scenario::Assignment& it : assignments_in(value)) {
      file.settings.push_back({{it.path, it.key->where()}, text_of(*it.value)});
    }
  } else if (key == "functional") {
    if (scenario::read_flag(value)) read_option(file, entry);
  } else if (key == "vary") {
    file.plan.axes = axes_in(value);
  } else if (key == "pair") {
    file.plan.pairs = pairs_in(value);
  } else if (key == "exclude") {
    for (const Yaml* item : scenario::one_or_many(value)) {
      file.plan.exclusions.push_back(axes_in(*item));
    }
  } else {
    read_option(file, entry);
  }
}

}  // namespace

std::optional<PlanFile> read_plan_file(const Text& path) {
  const std::filesystem::path name = path.text;
  std::error_code ignored;
  if (!has_extension(path.text, {".yaml", ".yml"}) ||
      !std::filesystem::is_regular_file(name, ignored)) {
    return std::nullopt;
  }
  scenario::YamlDocument document(read_source(path.text, path.where));
  const Yaml& root = document.parse();
  if (!root.is_mapping() || (root.find("vary") == nullptr && root.find("workload") == nullptr))
    return std::nullopt;

  scenario::require_known_version(root, "plan");
  root.allow_keys("plan",
                  {"version",    "name",     "workload", "program",  "platform",  "design",
                   "set",        "vary",     "pair",     "exclude",  "sample",    "seed",
                   "functional", "input",    "out",      "timeout",  "partition", "time",
                   "mem",        "per-task", "sbatch",   "lifetime", "minimize",  "require"});
  root.require("vary");
  if (root.find("workload") != nullptr) root.one_of({"workload", "program"});
  PlanFile file{.name = name.stem()};
  for (const Yaml::Entry& entry : root.entries()) read_entry(file, entry);
  return file;
}

}  // namespace uvasim::sweep
