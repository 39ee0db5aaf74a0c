#include "sim/formats/trace/profile/readers.hpp"

#include <chrono>

#include "sim/base/text.hpp"

namespace uvasim::trace {
namespace {

constexpr std::int64_t longest_profile_ns =
    std::chrono::nanoseconds(std::chrono::hours(30 * 24)).count();

Event::Memory memory_of(char side, std::string_view kind) {
  const std::string word = lower_case(kind);
  if (word == "pageable") return Event::Memory::pageable;
  if (word == "pinned") return Event::Memory::pinned;
  if (side != 'h') return Event::Memory::device;
  return word.starts_with("managed") ? Event::Memory::pinned : Event::Memory::unknown_host;
}

/// Keeps the selected work, and the waits among it.
void select_events(Events& all, Profile& profile, Reading& reading) {
  std::uint64_t unsized = 0;
  for (Events::Cursor cursor = all.cursor(); const std::optional<Event> event = cursor.next();) {
    if (event->is_work() && reading.is_full()) break;
    if (event->is_work() ? !reading.take() : reading.taken() == 0) continue;
    if (reading.taken() == 1 && event->is_work()) profile.start = profile.end = event->call_start;
    profile.end = std::max({profile.end, event->end, event->call_end});
    profile.start = std::min(profile.start, event->start);
    profile.events.add(*event);
    if (!event->is_work()) continue;

    profile.devices.insert(event->device.value_or(0));
    const std::uint64_t bytes = event->address ? 0 : event->bytes.value_or(event->sent_bytes);
    profile.largest_transfer = std::max(profile.largest_transfer, bytes);
    profile.transferred = std::min(profile.transferred + bytes, most_copied_bytes);
    if (!event->bytes && event->kind != Event::Kind::kernel) ++unsized;
  }
  reading.note_count(unsized, "transfer", "had no size, and kept the recorded time.");
}

}  // namespace

std::unique_ptr<Profile> read_profile(Source& source, Format format, Reading& reading) {
  Input input(source, reading.on_progress());
  auto profile = std::make_unique<Profile>();
  Events all;
  if (format == Format::kineto) {
    read_kineto(input, all, *profile);
  } else if (format == Format::nsys_sqlite) {
    read_nsys_sqlite(input, all, *profile);
  } else {
    read_profile_csv(input, all, profile->kernel_names, reading);
  }
  reading.note(profile->managed.ranges().empty()
                   ? "A profile has no addresses. Kernels keep their recorded time, and copies go "
                     "between buffers that stand in for the program's."
                   : "A kernel reads once the pages that migrated while it ran, and keeps the rest "
                     "of its recorded time. Those show only what missed, and what the driver "
                     "fetched ahead, so a design that reads in place may look too fast.");
  select_events(all, *profile, reading);
  reading.finish(input, "GPU event");
  if (profile->end - profile->start > longest_profile_ns) {
    input.fail_file("this profile spans more than 30 days; some of its times must be wrong");
  }
  if (!profile->has_calls) {
    reading.note(
        "The host's calls are not recorded. Work waits for all that had ended when it began, and "
        "the time since then is the host's.");
  } else if (profile->follows_ended_work) {
    reading.note(
        "The profile does not say what its streams waited for, so work waits for all that had "
        "ended when it began.");
  }
  return profile;
}

bool set_ends(Event& copy, std::string_view name, std::string_view from, std::string_view to) {
  std::string letters = lower_case(name);
  std::erase(letters, '-');
  for (const std::string_view word : {"host", "device", "array", "peer"}) {
    for (std::size_t at = 0; (at = letters.find(word, at)) != std::string::npos; ++at) {
      letters.replace(at, word.size(), word.substr(0, 1));
    }
  }
  for (std::size_t at = 1; (at = letters.find("to", at)) != std::string::npos; ++at) {
    const auto is_side = [](char letter) { return letter != 0 && contains("hdap", {&letter, 1}); };
    char source = letters[at - 1];
    char target = letters[at + 2];
    if (!is_side(source) || !is_side(target)) continue;
    // Confidential computing passes the host's copies through managed memory.
    if (lower_case(from).starts_with("managed") && lower_case(to) == "device") source = 'h';
    if (lower_case(to).starts_with("managed") && lower_case(from) == "device") target = 'h';
    copy.from = memory_of(source, from);
    copy.to = memory_of(target, to);
    return true;
  }
  return false;
}

}  // namespace uvasim::trace
