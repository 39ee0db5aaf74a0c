#include "sim/formats/scenario/scenario.hpp"

#include <filesystem>
#include <limits>

#include "sim/formats/scenario/input/expression.hpp"
#include "sim/formats/scenario/input/names.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/machine/configuration.hpp"
#include "sim/formats/scenario/workload/buffer_reader.hpp"
#include "sim/formats/scenario/workload/step_list.hpp"
#include "sim/host/files.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::string_view params_prefix = "params.";

ResolvedSetting as_setting(const std::string& name, const Yaml& value, const Quantity& quantity,
                           const Params& params) {
  const std::string path = std::string(params_prefix) + name;
  const double amount = quantity.amount.to_double();
  if (quantity.is_time() && amount >= 0) return {path, SettingKind::time, read_time(value, params)};
  if (quantity.is_cycles()) return {path, SettingKind::latency, Latency::of_cycles(amount)};
  if (quantity.is_frequency()) return {path, SettingKind::frequency, Frequency{amount}};
  if (quantity.is_bandwidth()) return {path, SettingKind::bandwidth, Bandwidth{amount}};

  const std::optional<Integer> whole = quantity.amount.to_integer();
  if (!whole || quantity.has_point || *whole < 0 ||
      *whole > std::numeric_limits<std::uint64_t>::max()) {
    return {path, SettingKind::real, amount};
  }
  return {path, quantity.bytes == 1 ? SettingKind::size : SettingKind::count,
          static_cast<std::uint64_t>(*whole)};
}

/// Takes the "params.NAME" out of `overrides`, and gives the last value for each of `declared`.
std::map<std::string, const Yaml*> take_param_overrides(Assignments& overrides,
                                                        const std::vector<Yaml::Entry>& declared) {
  std::map<std::string, const Yaml*> values;
  for (const Yaml::Entry& param : declared)
    values[std::string(params_prefix) + param.key->text()] = param.value;

  const auto is_param = [](const Assignment& assignment) {
    return assignment.path.starts_with(params_prefix);
  };
  for (const Assignment& assignment : overrides) {
    if (!is_param(assignment)) continue;
    if (!values.contains(assignment.path)) {
      assignment.key->fail("the scenario has no '{}'{}", assignment.path,
                           suggest_one_of(assignment.path, names_in(values)));
    }
    values[assignment.path] = assignment.value;
  }
  std::erase_if(overrides, is_param);
  return values;
}

/// `step` is the one that was given `keys`.
void add_trace_settings(std::vector<ResolvedSetting>& config, const TraceKeys& keys,
                        const Trace& step) {
  for (const auto& [key, text] : keys) {
    const std::string path = std::string(trace_prefix) + key;
    if (key == "skip") {
      config.push_back({path, SettingKind::count, step.skip});
    } else if (key == "limit" && step.limit) {
      config.push_back({path, SettingKind::count, *step.limit});
    } else {
      config.push_back({path, SettingKind::choice, text});
    }
  }
}

class ScenarioLoader {
 public:
  ScenarioLoader(SourceFile source, const LoadOptions& options, const SettingsCatalogue& catalogue)
      : options_(&options),
        catalogue_(&catalogue),
        root_(&documents_->parse(std::make_shared<SourceFile>(std::move(source)))) {}

  /// `earlier` is the scope of another load of the same source, or null.
  Scenario load(const Scope* earlier = nullptr, const TraceFiles* opened = nullptr) {
    read_heading();
    read_machine();
    if (opened != nullptr) scope_.traces = *opened;
    if (earlier != nullptr) {
      scope_.traces = earlier->traces.for_another_load();
      scope_.modules = earlier->modules;
      scope_.arrays = earlier->arrays;
    } else if (const Yaml* modules = root_->find("modules")) {
      scope_.modules.load(*modules);
    }
    const WrittenThreads written = read_threads(*root_, scope_.params);
    scenario_.processes = scope_.processes = written.processes;
    declare_buffers(root_->has("buffers") ? root_->require("buffers") : root_->no_value(),
                    given_fills(), scope_);
    read_steps(written.threads);
    if (const Yaml* latencies = root_->find("latencies"))
      scenario_.latencies = read_latencies(*latencies, *scenario_.threads.front().steps->context);
    scenario_.lifetime = options_->lifetime;
    return std::move(scenario_);
  }

 private:
  void read_heading() {
    require_known_version(*root_, "scenario");
    root_->allow_keys("scenario",
                      {"version", "name", "description", "platform", "design", "set", "params",
                       "modules", "buffers", "steps", "threads", "latencies"});
    const Yaml* name = root_->find("name");
    scenario_.name = name != nullptr
                         ? name->text()
                         : std::filesystem::path(root_->where().file->name).stem().string();
    root_->text_of("description");  // only for people, but it has to be text
  }

  std::vector<Yaml::Entry> given_fills() {
    std::vector<Yaml::Entry> fills;
    for (const std::string& argument : options_->fills) {
      YamlDocument& document = documents_->argument("--load", argument);
      const std::size_t equals = argument.find('=');
      if (equals == std::string::npos)
        document.scalar().fail("expected BUFFER=FILE, such as a=a.npy");
      fills.push_back({&document.scalar(0, equals), &document.scalar(equals + 1)});
    }
    return fills;
  }

  /// What the command line gives for `key`, or else the scenario, or else the default.
  const Yaml& choose(const std::string& key, const std::optional<std::string>& option,
                     const std::string& otherwise) {
    const Yaml* written = root_->find(key);
    if (!option && written != nullptr) return *written;
    return documents_->argument("--" + key, option.value_or(otherwise)).scalar();
  }

  void read_machine() {
    Design design = read_design(choose("design", options_->design, "uva"), *documents_);
    scenario_.design = std::move(design.name);
    scenario_.design_needs = std::move(design.needs);

    Assignments overrides = std::move(design.assignments);
    if (const Yaml* set = root_->find("set")) append_assignments(overrides, *set);
    for (const std::string& argument : options_->settings)
      overrides.push_back(read_set_option(argument, *documents_));

    const std::vector<ResolvedSetting> params = read_params(overrides);
    PlatformDraft draft = read_platform(options_->platform_text
                                            ? documents_->parse(options_->platform_text)
                                            : choose("platform", options_->platform, "h100-pcie5"),
                                        *documents_, *catalogue_, scope_.params);
    scenario_.platform = configure(std::move(draft), overrides, scope_.params, *catalogue_);
    scenario_.config = resolved_settings(scenario_.platform, *catalogue_);
    scenario_.config.insert(scenario_.config.end(), params.begin(), params.end());
    scope_.platform = scenario_.platform;
  }

  /// Overrides come first, so that the params that depend on one follow it.
  std::vector<ResolvedSetting> read_params(Assignments& overrides) {
    const Yaml* mapping = root_->find("params");
    const std::vector<Yaml::Entry> declared =
        mapping != nullptr ? mapping->entries() : std::vector<Yaml::Entry>();
    const auto values = take_param_overrides(overrides, declared);

    std::vector<ResolvedSetting> resolved;
    for (const Yaml::Entry& param : declared) {
      const std::string& name = read_name(*param.key, "param");
      const Yaml& value = *values.at(std::string(params_prefix) + name);
      if (&value != param.value && !value.where().file->name.starts_with(builtin_prefix)) {
        given_params_.push_back(name);
      }
      const Quantity quantity = evaluate(value, scope_.params);
      resolved.push_back(as_setting(name, value, quantity, scope_.params));
      scope_.params.define(name, quantity);
    }
    return resolved;
  }

  /// Comes last, since the threads take over the documents and the scope.
  void read_steps(const std::vector<WrittenThread>& threads) {
    const auto context =
        std::make_shared<StepContext>(StepContext{std::move(documents_), std::move(scope_)});
    for (StepList& list : read_step_lists(threads, context)) {
      const WrittenThread& thread = threads[list.thread];
      scenario_.step_count += list.unrolled_count;
      scenario_.threads.push_back(
          {thread.process, thread.background, std::make_shared<const StepList>(std::move(list))});
    }
    scenario_.modules = context->scope.modules.all();
    scenario_.traces = context->scope.traces.steps();
    scenario_.buffers = context->scope.buffers.all();
    for (const std::string& name : given_params_) {
      if (context->scope.params.is_used(name)) continue;
      scenario_.unused_params.push_back(std::string(params_prefix) + name);
    }
  }

  const LoadOptions* options_;
  const SettingsCatalogue* catalogue_;
  std::unique_ptr<Documents> documents_ = std::make_unique<Documents>();
  const Yaml* root_;
  Scope scope_;
  std::vector<std::string> given_params_;  // in place of their declared values
  Scenario scenario_;
};

}  // namespace

ScenarioFile::ScenarioFile(const std::string& file_or_name) {
  const SourceLocation named_at{std::make_shared<SourceFile>(SourceFile{file_or_name, {}}), 1, 1};
  Identified identified = identify(file_or_name, named_at);
  if (identified.trace) {
    auto files = std::make_shared<TraceFiles>();
    files->add(file_or_name, std::move(*identified.trace));
    trace_ = std::move(files);
    is_of_pages_ = identified.is_of_pages;
    source_.name = file_or_name;
    return;
  }
  if (identified.scenario) {
    source_ = std::move(*identified.scenario);
    return;
  }
  std::string file = file_or_name;
  if (!file_exists(file)) {
    const std::optional<std::string> shipped = preset_file(PresetKind::workload, file);
    if (!shipped) refuse_unknown_preset(PresetKind::workload, file, named_at);
    file = shipped.value_or(file);
  }
  source_ = *read_source(file, named_at);
}

ScenarioFile::ScenarioFile(Program program)
    : program_(std::move(program)), source_{program_->command.front(), "{}"} {}

Scenario ScenarioFile::load(const LoadOptions& options, const SettingsCatalogue& catalogue) {
  LoadOptions rest = options;
  const TraceKeys keys = trace_ ? take_trace_keys(rest.settings) : TraceKeys();
  SourceFile source = trace_ ? scenario_for_trace(source_.name, keys, is_of_pages_) : source_;
  Scenario scenario = ScenarioLoader(std::move(source), rest, catalogue)
                          .load(earlier_ ? &earlier_->context->scope : nullptr, trace_.get());
  earlier_ = scenario.threads.front().steps;
  scenario.program = program_;
  if (trace_) add_trace_settings(scenario.config, keys, scenario.traces.at(0));
  return scenario;
}

Scenario load_scenario(const std::string& file_or_name, const LoadOptions& options,
                       const SettingsCatalogue& catalogue) {
  return ScenarioFile(file_or_name).load(options, catalogue);
}

Scenario load_scenario(SourceFile source, const LoadOptions& options,
                       const SettingsCatalogue& catalogue) {
  source.text = plain_text(source.text).value_or(source.text);
  return ScenarioLoader(std::move(source), options, catalogue).load();
}

Scenario load_machine(const LoadOptions& options, const SettingsCatalogue& catalogue) {
  return load_scenario(SourceFile{"machine", "{}"}, options, catalogue);
}

}  // namespace uvasim::scenario
