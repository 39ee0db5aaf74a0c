#include "sim/host/input_watcher.hpp"

#include <limits>
#include <utility>

#include "sim/host/files.hpp"

namespace uvasim {
namespace {

InputWatcher* newest_watcher = nullptr;

}  // namespace

InputWatcher::InputWatcher() : outer_(std::exchange(newest_watcher, this)) {}

InputWatcher::~InputWatcher() { newest_watcher = outer_; }

InputWatcher* InputWatcher::current() { return newest_watcher; }

void note_streamed_input(const std::string& path) {
  if (newest_watcher != nullptr && !builtin_text(path)) newest_watcher->on_streamed(path);
}

std::string derived_input(const std::string& name, const std::function<std::string()>& make) {
  if (newest_watcher == nullptr) return make();
  if (const auto kept = newest_watcher->stand_in(name)) {
    return read_bytes(*kept, {}, std::numeric_limits<std::uint64_t>::max());
  }
  std::string text = make();
  newest_watcher->on_derived(name, text);
  return text;
}

void note_ingredient(const std::string& path) {
  if (newest_watcher != nullptr) newest_watcher->on_ingredient(path);
}

}  // namespace uvasim
