#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "sim/formats/trace/format.hpp"
#include "sim/formats/trace/profile/profile.hpp"
#include "sim/formats/trace/reading.hpp"

namespace uvasim::trace {

inline constexpr std::uint64_t latest_ns = 4'000'000'000'000'000'000;
inline constexpr std::uint64_t most_copied_bytes = std::uint64_t{1} << 48;

/// For a format of which is_profile holds. Throws InputError.
std::unique_ptr<Profile> read_profile(Source& source, Format format, Reading& reading);

/// These add all the events in the file. The first two say in `profile` what kind they are.
void read_kineto(Input& input, Events& events, Profile& profile);
void read_nsys_sqlite(Input& input, Events& events, Profile& profile);
void read_profile_csv(Input& input, Events& events, KernelNames& names, Reading& reading);

/// Sets a copy's ends from a name such as "Memcpy HtoD" or "memcpy Host-to-Device", and from the
/// kinds of memory, which may be empty. False if the name tells no direction.
bool set_ends(Event& copy, std::string_view name, std::string_view from, std::string_view to);

bool looks_like_kineto(std::string_view head);
std::optional<Format> format_of_profile_heading(std::string_view line);
bool is_summary_heading(std::string_view line);

}  // namespace uvasim::trace
