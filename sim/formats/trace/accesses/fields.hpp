#pragma once

#include <cstdint>
#include <string_view>

#include "sim/formats/trace/input/input.hpp"

// The numbers and addresses in the current line of a trace.
namespace uvasim::trace {

/// Throws an InputError that says `what` was expected.
std::uint64_t read_decimal(const Input& input, std::string_view word, std::string_view what,
                           std::uint64_t most = ~std::uint64_t{0});
std::uint64_t read_hex(const Input& input, std::string_view word, std::string_view what);
/// Throws if the bytes are more than any memory has, or run past the last address.
void require_addressable(const Input& input, std::uint64_t address, std::uint64_t bytes);

}  // namespace uvasim::trace
