#include "tools/uvasim/sweep/point_draft.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/documents.hpp"
#include "sim/host/files.hpp"
#include "tools/uvasim/common.hpp"

namespace uvasim::cli {
namespace {

/// As seen from the plan file, if that is where it was written.
std::string path_of(const Word& name) { return resolve_path(name.text, name.where.file->name); }

std::string preset_or_path(const Word& name, scenario::PresetKind kind) {
  return scenario::preset_file(kind, name.text) ? name.text : path_of(name);
}

std::string workload_or_path(const Word& name) {
  const bool is_path = name.text.find_first_of("/.") != std::string::npos;
  return is_path || file_exists(path_of(name)) ? path_of(name) : name.text;
}

std::string option_text(const sweep::Setting& setting) {
  return setting.path.text + "=" + setting.value.text;
}

/// Where the user wrote what the loader took for an option or an operand of its own.
std::optional<SourceLocation> origin_of(const SourceLocation& where, const PointDraft& point) {
  if (!where.file) return point.program.empty() ? where : point.program.front().where;
  const SourceFile& source = *where.file;
  if (source.name == platform_option.name && point.platform) return point.platform->where;
  if (source.name == design_option.name && point.design) return point.design->where;
  // A place further on is within a trace, whose text is not kept either.
  const bool is_name_alone = source.text.empty() && where.line <= 1 && where.column <= 1;
  if (point.workload && is_name_alone && source.name == workload_or_path(*point.workload)) {
    return point.workload->where;
  }
  if (source.name != set_option.name) return std::nullopt;
  for (auto setting = point.settings.rbegin(); setting != point.settings.rend(); ++setting) {
    if (option_text(*setting) != source.text) continue;
    return where.column > setting->path.text.size() ? setting->value.where : setting->path.where;
  }
  return std::nullopt;
}

}  // namespace

PointDraft::PointDraft(const SweepRequest& request, const sweep::Choices& choices)
    : RunWords(request) {
  for (std::size_t axis = 0; axis < choices.size(); ++axis) {
    const Word& path = request.plan.axes[axis].path;
    const Word& value = request.plan.axes[axis].values[choices[axis]];
    varied.push_back({path, value});
    if (path.text == "workload") {
      workload = value;
    } else if (path.text == "platform") {
      platform = value;
    } else if (path.text == "design") {
      design = value;
    } else if (path.text.starts_with(sweep::argument_prefix)) {
      const std::string mark = "{" + path.text.substr(sweep::argument_prefix.size()) + "}";
      for (Word& word : program) boost::replace_all(word.text, mark, value.text);
    } else {
      settings.push_back({path, value});
    }
  }
}

sweep::Recipe PointDraft::recipe() const {
  sweep::Recipe made{.functional = functional};
  made.options.lifetime = lifetime;
  if (workload) made.workload = workload_or_path(*workload);
  for (const Word& word : program) {
    const bool is_programs_path = made.program.empty() && contains(word.text, "/");
    made.program.push_back(is_programs_path ? path_of(word) : word.text);
  }
  if (platform) made.options.platform = preset_or_path(*platform, scenario::PresetKind::platform);
  if (design) made.options.design = preset_or_path(*design, scenario::PresetKind::design);
  for (const sweep::Setting& it : settings) made.options.settings.push_back(option_text(it));
  return made;
}

InputError PointDraft::explain(const InputError& error) const {
  std::vector<std::string> place;
  for (const sweep::Setting& setting : varied) place.push_back(option_text(setting));
  return {origin_of(error.where(), *this).value_or(error.where()),
          fmt::format("{} (at the point {})", error.message(), fmt::join(place, ","))};
}

}  // namespace uvasim::cli
