#include <fnmatch.h>

#include <algorithm>

#include "models/machine/simulation.hpp"
#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/documents.hpp"
#include "sim/host/embedded_files.hpp"
#include "sim/host/files.hpp"
#include "tools/analysis/report/json.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/describe.hpp"
#include "tools/uvasim/outputs.hpp"
#include "tools/uvasim/preset_groups.hpp"

namespace uvasim::cli {
namespace {

using scenario::PresetKind;

/// As --source takes it.
std::string short_name_of(const EmbeddedFile& file) {
  const std::filesystem::path path(file.path);
  return path.extension() == ".yaml" ? path.stem() : path.filename();
}

Suggestions suggest_sources(const Arguments& /*earlier*/, const std::string& /*typed*/) {
  Suggestions names;
  for (const EmbeddedFile& file : embedded_files()) names.push_back({short_name_of(file)});
  return names;
}

Suggestions suggest_subjects(const Arguments& earlier, const std::string& typed) {
  Suggestions subjects = suggest_setting_paths(earlier, typed);
  for (const PresetGroup& group : preset_groups) add_presets(subjects, group.kind);
  return subjects;
}

const Option source_option{"--source", "NAME",
                           "Print a built-in file to copy and edit, such as sort or sort.cu",
                           PathUse::none, suggest_sources};
const Option reference_option{"--reference", "", "Print every setting and statistic as Markdown"};
const Option man_page_option{"--man-page", "", "Print the manual page, for 'man -l -'"};

std::string_view builtin_source(const Word& name) {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    names.push_back(short_name_of(file));
    if (name.text == names.back() || name.text == std::filesystem::path(file.path).filename())
      return file.text;
  }
  name.fail("nothing built in is called '{}'{}", name.text, did_you_mean(name.text, names));
}

bool names_scenario(const std::string& text) {
  return file_exists(text) || preset_file(PresetKind::workload, text) ||
         has_extension(text, {".yaml", ".yml"}) || contains(text, "/");
}

/// Loads the machine of the scenario or platform that `operands` starts with, if it does, and
/// takes that operand away.
scenario::Scenario take_subject(std::span<const Word>& operands, const Arguments& arguments) {
  scenario::LoadOptions options = load_options(arguments);
  if (!operands.empty()) {
    const Word& subject = operands.front();
    if (names_scenario(subject.text)) {
      operands = operands.subspan(1);
      return load(arguments);
    }
    if (preset_file(PresetKind::platform, subject.text)) {
      operands = operands.subspan(1);
      options.platform = subject.text;
    }
  }
  return scenario::load_machine(options, settings_catalogue());
}

/// Everything that `show` takes: each preset, and each path with the groups above it.
std::vector<std::string> showable_names(std::span<const ResolvedSetting> config) {
  std::vector<std::string> names;
  for (const PresetGroup& group : preset_groups) {
    for (const scenario::Preset& preset : scenario::presets(group.kind)) {
      names.push_back(preset.name);
    }
  }
  for (const ResolvedSetting& setting : config) {
    for (std::size_t end = 0; end != std::string::npos;) {
      end = setting.path.find('.', end + 1);
      names.push_back(setting.path.substr(0, end));
    }
  }
  return names;
}

std::vector<ResolvedSetting> settings_under(const Word& path,
                                            std::span<const ResolvedSetting> config) {
  const std::string group = path.text + ".*";
  std::vector<ResolvedSetting> found;
  std::ranges::copy_if(config, std::back_inserter(found), [&](const auto& setting) {
    return fnmatch(path.text.c_str(), setting.path.c_str(), 0) == 0 ||
           fnmatch(group.c_str(), setting.path.c_str(), 0) == 0;
  });
  if (!found.empty()) return found;
  path.fail("no preset, node or setting is called '{}'{}", path.text,
            did_you_mean(path.text, showable_names(config)));
}

void show_machine(const Arguments& arguments) {
  const Outputs outputs(arguments);
  std::span<const Word> operands = arguments.operands;
  const scenario::Scenario scenario = take_subject(operands, arguments);
  check(scenario);

  const bool whole = operands.empty();
  const std::vector<ResolvedSetting> settings =
      whole ? scenario.config : settings_under(operands.front(), scenario.config);
  if (operands.size() > 1) {
    operands[1].fail("unexpected argument '{}'", operands[1].text);
  }
  outputs.write(
      (whole ? describe_topology(scenario) + "\n" : "") +
          describe_settings(scenario.platform, settings),
      {{json_option, [&](std::ostream& out) { report::write_config_json(out, settings); }}});
}

/// The built-in file that was asked for. A design or a part is no machine, and shows as its text.
std::optional<Word> wanted_source(const Arguments& arguments) {
  if (arguments.operands.size() == 1) {
    const Word& name = arguments.operands.front();
    if (preset_file(PresetKind::design, name.text) || preset_file(PresetKind::part, name.text)) {
      return name;
    }
  }
  return arguments.last(source_option);
}

ExitStatus show_subject(const Arguments& arguments) {
  const std::optional<Word> source = wanted_source(arguments);
  std::optional<Word> fixed_text = source ? source : arguments.last(reference_option);
  if (!fixed_text) fixed_text = arguments.last(man_page_option);
  if (!fixed_text) {
    show_machine(arguments);
  } else if (arguments.operands.size() + arguments.options.size() > 1) {
    fixed_text->fail("this prints fixed text, and goes with no other argument");
  } else if (source) {
    print(builtin_source(*source));
  } else {
    print(arguments.has(reference_option) ? reference_page() : man_page(all_commands()));
  }
  return ExitStatus::done;
}

const CommandRegistration show_registration(
    Purpose::look_up,
    {"show",
     "Show a machine and its settings, or a built-in file",
     {{"SUBJECT", "a scenario, workload or preset; otherwise the default platform", false,
       PathUse::read, suggest_subjects},
      {"PATH", "only these settings, such as gpu0.link or '*.clock'", false, PathUse::none,
       suggest_setting_paths}},
     {platform_option, design_option, set_option, json_option, source_option, reference_option,
      man_page_option},
     show_subject});

}  // namespace
}  // namespace uvasim::cli
