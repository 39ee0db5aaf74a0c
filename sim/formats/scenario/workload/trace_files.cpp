#include "sim/formats/scenario/workload/trace_files.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <filesystem>

#include "sim/base/text.hpp"
#include "sim/formats/trace/accesses/footprint_row.hpp"
#include "sim/formats/trace/accesses/readers.hpp"
#include "sim/formats/trace/input/text.hpp"
#include "sim/host/files.hpp"
#include "sim/host/input_watcher.hpp"

namespace uvasim::scenario {
namespace {

/// Sorted. None unless it is a folder.
std::vector<std::string> files_like(const std::filesystem::path& folder, const char* pattern) {
  std::vector<std::string> found;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (fnmatch(pattern, entry.path().filename().c_str(), 0) == 0) found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

/// Accel-Sim's traces are a folder, which its list stands for.
std::string list_if_folder(const std::string& path, const SourceLocation& named_at) {
  for (const char* pattern :
       {"kernelslist.g", "kernelslist_ctx_*.g", "kernelslist", "kernelslist_ctx_*"}) {
    const std::vector<std::string> lists = files_like(path, pattern);
    if (lists.size() > 1)
      throw InputError(named_at,
                       "this folder has a list for each of {} contexts; name one, such as '{}'",
                       lists.size(), lists.front());
    if (!lists.empty()) return lists.front();
  }
  return path;
}

/// DynamoRIO's traces are a folder with a file for each thread. Any other path stands for itself.
std::vector<std::string> files_of_threads(const std::string& path) {
  for (const char* below : {"", "trace"}) {
    std::vector<std::string> files =
        files_like(std::filesystem::path(path) / below, "drmemtrace.*.trace*");
    if (!files.empty()) return files;
  }
  return {path};
}

bool looks_like_scenario(std::string_view head) {
  return trace::any_line(lower_case(head), [](std::string_view line) {
    for (const std::string_view key : {"steps", "threads", "buffers", "platform", "design"}) {
      if (contains(line, key) && contains(line, ":")) return true;
    }
    return line.starts_with("name:") || line == "{}";
  });
}

std::string read_piped_scenario(trace::Input& input) {
  std::string text;
  for (std::string_view piece; !(piece = input.peek(1)).empty(); input.consume(piece.size())) {
    if (text.size() + piece.size() > longest_text) {
      input.fail_file(
          fmt::format("this is longer than a scenario's limit of {}", format_bytes(longest_text)));
    }
    text += piece;
  }
  return plain_text(text).value_or("");
}

std::string yaml_string(std::string_view text) {
  std::string quoted = "!!str \"";  // the tag admits a name that is not UTF-8
  for (const char letter : text) {
    const bool is_plain =
        letter != '"' && letter != '\\' && static_cast<unsigned char>(letter) >= ' ';
    quoted += is_plain ? std::string(1, letter) : fmt::format("\\x{:02x}", letter);
  }
  return quoted + '"';
}

}  // namespace

TraceFiles TraceFiles::for_another_load() const {
  TraceFiles next;
  next.files_ = files_;
  for (const auto& entry : files_) entry.second.source->keep_all();
  return next;
}

void TraceFiles::open(const Yaml& file, std::optional<trace::Format> format, Trace& step) {
  const std::string path = file.text() == "-" ? "-" : file.path();
  File& entry = files_[path];
  if (!entry.source) {
    entry.source =
        std::make_shared<trace::Source>(list_if_folder(path, file.where()), file.where());
  }
  if (!entry.parts || (!format && !entry.format)) {
    trace::Input input(*entry.source);
    trace::refuse_non_traces(input);
    if (!format && !entry.format) entry.format = trace::detect_format(input);
    if (!format && !entry.format) trace::refuse_unknown_format(input);
  }
  step.source = entry.source;
  step.format = format ? *format : *entry.format;
  if (!entry.parts) {
    entry.parts = step.format == trace::Format::accelsim ? trace::files_named_by(*entry.source)
                                                         : std::vector<std::string>();
  }
  if (replayed_.contains(entry.source.get())) return;
  if (!builtin_text(path)) note_streamed_input(entry.source->name());
  for (const std::string& part : *entry.parts) note_streamed_input(part);
}

void TraceFiles::note(const Yaml& keys, const Trace& step) {
  if (!written_.insert(&keys).second) return;
  if (!replayed_.insert(step.source.get()).second) step.source->keep_all();
  steps_.push_back(step);
}

Identified identify(const std::string& path, const SourceLocation& named_at) {
  const std::string file = list_if_folder(files_of_threads(path).front(), named_at);
  std::error_code error;
  const bool is_there = file == "-" || (std::filesystem::exists(file, error) && file_exists(file));
  if (!is_there || has_extension(file, {".yaml", ".yml"})) return {};

  if (has_extension(file, {".cu", ".ptx"})) {
    throw InputError(named_at,
                     "a kernel is not a workload: name it under 'modules' in a scenario, or build "
                     "a program and use 'uvasim exec'");
  }

  const auto source = std::make_shared<trace::Source>(file, named_at);
  trace::Input input(*source);
  const bool is_of_pages = contains(input.head().substr(0, KiB), trace::pages_line);
  if (const auto format = trace::detect_format(input)) return {{}, {{source, format}}, is_of_pages};
  if (!looks_like_scenario(input.head())) {
    input.fail_at(
        1, 1, fmt::format("this is neither a scenario nor a trace of {}", trace::known_tracers));
  }
  if (!source->is_pipe() && file != "-") return {};
  source->stop_keeping();
  return {SourceFile{source->name(), read_piped_scenario(input)}};
}

TraceKeys take_trace_keys(std::vector<std::string>& settings) {
  TraceKeys keys;
  for (std::string_view setting : settings) {
    if (!setting.starts_with(trace_prefix)) continue;
    setting.remove_prefix(trace_prefix.size());
    const std::string key(trimmed(take_until(setting, "=")));
    keys[key] = trimmed(setting);
  }
  std::erase_if(settings,
                [](const std::string& setting) { return setting.starts_with(trace_prefix); });
  return keys;
}

SourceFile scenario_for_trace(const std::string& path, const TraceKeys& keys, bool is_of_pages) {
  std::string text = fmt::format("name: {}\nthreads:\n",
                                 yaml_string(std::filesystem::path(path).filename().string()));
  for (const std::string& file : files_of_threads(path)) {
    text += fmt::format("- steps:\n  - trace:\n      file: {}\n", yaml_string(file));
    for (const auto& [key, value] : keys)
      text += fmt::format("      {}: {}\n", yaml_string(key), yaml_string(value));
  }
  if (is_of_pages) text += "set: {sim.fidelity: sampled}\n";
  return {"<trace step>", std::move(text)};
}

}  // namespace uvasim::scenario
