#pragma once

#include <cstdint>
#include <optional>

#include "sim/formats/scenario/input/documents.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "tools/uvasim/command.hpp"

namespace uvasim::cli {

/// A count or a size within inclusive bounds, written as in a scenario.
inline std::uint64_t read_count(const Word& word, std::uint64_t min, std::uint64_t max) {
  try {
    scenario::Documents documents;
    return read_unsigned(documents.argument("", word.text).scalar(), scenario::Params(), min, max);
  } catch (const InputError& error) {
    word.fail(error.message());
  }
}

inline std::optional<std::uint64_t> read_count(const Arguments& arguments, const Option& option,
                                               std::uint64_t min, std::uint64_t max) {
  const std::optional<Word> word = arguments.last(option);
  if (!word) return std::nullopt;
  return read_count(*word, min, max);
}

}  // namespace uvasim::cli
