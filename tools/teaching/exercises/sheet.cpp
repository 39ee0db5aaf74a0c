#include "tools/teaching/exercises/sheet.hpp"

#include <array>
#include <cctype>
#include "sim/base/text.hpp"

namespace uvasim::exercises {
namespace {

/// In lower case, without spaces and underscores, and in decimal if it is a number.
std::string plain_form(std::string_view answer) {
  std::string text;
  for (const unsigned char c : answer) {
    if (std::isspace(c) == 0 && c != '_') text += static_cast<char>(std::tolower(c));
  }
  const auto number = has_hex_prefix(text) ? to_number(text.substr(2), 16) : to_number(text);
  return number ? std::to_string(*number) : text;
}

}  // namespace

bool Question::accepts(std::string_view given) const {
  return plain_form(given) == plain_form(answer);
}

Sheet Topic::sheet_for(std::string_view seed) const {
  std::uint64_t mixed = 0;
  for (const std::string_view text : {name, seed}) {
    for (const unsigned char c : text) mixed = split_mix(mixed, c);
  }
  Random random(mixed);
  return make(random);
}

std::span<const Topic> topics() {
  static constexpr std::array<Topic, 3> all{{
      {"walk", "Walk a page table", walk_sheet},
      {"tlb", "Follow a TLB", tlb_sheet},
      {"iommu", "Follow an address through a GPU's table and the IOMMU's", iommu_sheet},
  }};
  return all;
}

}  // namespace uvasim::exercises
