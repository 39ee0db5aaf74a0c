#include "models/frontends/cuda/quiet_watch.hpp"

#include <algorithm>

namespace uvasim::runtime {
namespace {

constexpr auto shortest_pause = 2ms;
constexpr std::chrono::microseconds longest_pause = 128ms;
// A program that computes for less than these is never taken to be waiting.
constexpr auto before_first_poll = 100ms;
constexpr auto before_spinning = 1s;
// Linux maps the 16 pages around each that is read.
constexpr std::size_t most_polled_pages = 64;
constexpr int samples_of_polling = 3;

std::vector<std::byte> contents_of(Runtime& runtime, const std::vector<std::uint64_t>& pages) {
  std::vector<std::byte> contents(pages.size() * base_page_size);
  std::byte* next = contents.data();
  for (const std::uint64_t page : pages) {
    if (const auto place = runtime.process.find({std::nullopt, {page}})) {
      runtime.process.read(*place, {next, base_page_size});
    }
    next += base_page_size;
  }
  return contents;
}

}  // namespace

void QuietWatch::restart() {
  pause_ = shortest_pause;
  quiet_for_ = {};
  is_sampling_ = false;
  repeats_ = 0;
}

QuietWatch::Condition QuietWatch::look(Runtime& runtime, const Server& server) {
  quiet_for_ += pause_;
  const HostFunctions& functions = runtime.host_functions;
  const bool awaits_function =
      functions.unfinished > 0 && !functions.is_running() &&
      (quiet_for_ >= before_spinning || server.are_all_calling_or_asleep());
  if (awaits_function) {
    pages_.clear();
  } else if (!is_polling(runtime)) {
    if (repeats_ < 2) pause_ = std::min(2 * pause_, longest_pause);
    return nullptr;
  }
  runtime.memory.view().hold(pages_, true);
  return [&runtime, pages = pages_, before = contents_of(runtime, pages_),
          started = functions.started(), changes = runtime.memory.view().changes()] {
    return runtime.host_functions.started() != started ||
           runtime.memory.view().changes() != changes || contents_of(runtime, pages) != before;
  };
}

bool QuietWatch::is_polling(Runtime& runtime) {
  if (!has_polled_ && quiet_for_ < before_first_poll) return false;
  Orders forgetting;
  std::vector<std::uint64_t> touched;
  for (const auto& [start, allocation] : runtime.memory.view().allocations()) {
    forgetting.push_back({link::Order::Kind::forget, start.value, allocation->mapped_bytes});
    if (is_sampling_ &&
        !runtime.remote->add_present_pages(start.value, allocation->mapped_bytes, touched)) {
      pages_.clear();  // blind, so all of the work is let end
      return quiet_for_ >= before_spinning;
    }
  }
  if (is_sampling_ && touched.empty()) return false;  // it may not have had the CPU
  if (is_sampling_) {
    repeats_ = touched == pages_ && touched.size() <= most_polled_pages ? repeats_ + 1 : 1;
    pages_ = std::move(touched);
  }
  if (repeats_ == samples_of_polling) return has_polled_ = true;
  is_sampling_ = runtime.remote->obey(forgetting);
  return false;
}

}  // namespace uvasim::runtime
