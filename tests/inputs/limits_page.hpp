#pragma once

#include <cstdint>
#include <string>

#include "tests/support/program.hpp"

namespace uvasim::end_to_end {

/// The number in the row of docs/limits.md that starts with `row`, in bytes if it has a unit.
std::uint64_t stated_limit(const std::string& row);

/// A shell command with 2 GiB of address space, except under a sanitizer, which needs terabytes.
ProgramOutcome with_little_memory(const User& user, const std::string& command);

/// `count` copies of `pattern`, in which "@" stands for 0, 1, 2, ... and "^" for the next number.
std::string copies_of(std::string_view pattern, std::uint64_t count);

}  // namespace uvasim::end_to_end
