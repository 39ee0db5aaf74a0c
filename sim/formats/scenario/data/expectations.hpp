#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "sim/formats/scenario/data/elements.hpp"
#include "sim/formats/scenario/expectation.hpp"

namespace uvasim::scenario {

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// Compares the first `bytes` of a buffer, element by element.
struct Comparison {
  std::string buffer;  // names, for the message
  std::string source;
  ElementType type = ElementType::u8;
  std::uint64_t bytes = 0;
  std::shared_ptr<const std::string> wanted;  // null for the other buffer's contents
  std::optional<Tolerance> tolerance;         // none for bit for bit
};

std::shared_ptr<const Expectation> expect_elements(Comparison comparison);
std::shared_ptr<const Expectation> expect_crc32(std::string buffer, std::uint64_t bytes,
                                                std::uint32_t crc);

}  // namespace uvasim::scenario
