#include "tools/analysis/sweep/store/inputs.hpp"

#include <sys/stat.h>

#include <utility>

#include "sim/base/units.hpp"
#include "tools/analysis/sweep/store/fingerprint.hpp"
#include "tools/analysis/sweep/store/json_file.hpp"

namespace uvasim::sweep {
namespace {

constexpr std::size_t largest_copy = 16 * MiB;

/// Empty for anything but a plain file.
std::string stamp_of(const std::string& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return {};
  return fmt::format("{} {}.{:09}", file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}

Inputs inputs_in(const json& root) {
  Inputs inputs;
  for (const json& entry : root.at("inputs")) {
    Input& input = inputs[entry.at("path").get<std::string>()];
    entry.at("fingerprint").get_to(input.fingerprint);
    if (!entry.contains("stamp")) continue;
    input.use = Input::Use::in_place;
    entry["stamp"].get_to(input.stamp);
  }
  return inputs;
}

}  // namespace

std::string identity_of(const Inputs& inputs, const std::filesystem::path& base) {
  std::vector<std::string> lines;
  for (const auto& [path, input] : inputs) {
    if (input.use == Input::Use::derived) continue;
    const auto whole = std::filesystem::absolute(path).lexically_normal();
    lines.push_back(input.fingerprint + whole.lexically_relative(base).string());
  }
  std::ranges::sort(lines);
  return fmt::format("{}", fmt::join(lines, "\n"));
}

Inputs InputRecorder::take() { return std::exchange(noted_, {}); }

std::string InputRecorder::list(const Inputs& inputs) {
  json root{{"version", format_version}, {"inputs", json::array()}};
  for (const auto& [path, input] : inputs) {
    if (input.use == Input::Use::ingredient) continue;
    json& entry = root["inputs"].emplace_back();
    entry = {{"path", path}, {"fingerprint", input.fingerprint}};
    if (input.use == Input::Use::in_place) entry["stamp"] = input.stamp;
  }
  return copy(dump(root, 2) + "\n");
}

void InputRecorder::on_read(const std::string& path, std::string_view bytes) {
  if (bytes.size() > largest_copy && !stamp_of(path).empty()) return on_streamed(path);
  noted_[path] = {Input::Use::copied, copy(bytes)};
}

void InputRecorder::on_streamed(const std::string& path) {
  const Input& input = look_at(path);
  if (input.fingerprint.empty()) {
    throw InputError({},
                     "every point must read '{}', so it has to be a plain file "
                     "that can be read",
                     path);
  }
  noted_[path] = input;
}

void InputRecorder::on_ingredient(const std::string& path) {
  noted_.try_emplace(path, Input{Input::Use::ingredient, look_at(path).fingerprint});
}

void InputRecorder::on_derived(const std::string& name, std::string_view text) {
  noted_[name] = {Input::Use::derived, copy(text)};
}

std::string InputRecorder::copy(std::string_view bytes) {
  return files_.try_emplace(fingerprint(bytes), bytes).first->first;
}

const Input& InputRecorder::look_at(const std::string& path) {
  const auto [entry, is_new] = looked_at_.try_emplace(path, Input{Input::Use::in_place});
  if (is_new) {
    entry->second.stamp = stamp_of(path);  // first, so that a change meanwhile shows later
    entry->second.fingerprint = fingerprint_of_file(path);
  }
  return entry->second;
}

KeptInputs::KeptInputs(std::filesystem::path folder, const std::string& list)
    : folder_(std::move(folder)) {
  inputs_ = read_json(folder_ / list, {}, "a list of inputs", inputs_in);
}

void KeptInputs::require_unchanged() const {
  for (const auto& [path, input] : inputs_) {
    const bool is_in_place = input.use == Input::Use::in_place;
    if (is_in_place && stamp_of(path) == input.stamp) continue;
    const std::string file = is_in_place ? path : (folder_ / input.fingerprint).string();
    if (fingerprint_of_file(file) == input.fingerprint) continue;
    throw InputError({}, "'{}' has changed or gone since the sweep began", file);
  }
}

std::optional<std::string> KeptInputs::stand_in(const std::string& path) {
  const auto found = inputs_.find(path);
  if (found == inputs_.end() || found->second.use == Input::Use::in_place) return std::nullopt;
  return folder_ / found->second.fingerprint;
}

}  // namespace uvasim::sweep
