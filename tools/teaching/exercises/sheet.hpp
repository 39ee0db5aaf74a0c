#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/random.hpp"
#include "sim/base/result/view.hpp"

/// Pencil-and-paper problems whose answers come from the machine's own page table and TLB.
namespace uvasim::exercises {

struct Question {
  std::string text;
  std::string answer;   // a number or a word
  std::string hint;     // for a wrong answer; gives nothing away
  std::string working;  // the way to the answer

  /// A number may be in decimal or in hexadecimal, and a word in either case.
  bool accepts(std::string_view given) const;
};

struct Sheet {
  view::Section given;
  std::vector<Question> questions;
};

struct Topic {
  std::string_view name;
  std::string_view title;
  Sheet (*make)(Random& random);

  /// Students hold on to their seeds, so a seed must keep giving the same sheet.
  Sheet sheet_for(std::string_view seed) const;
};

std::span<const Topic> topics();

Sheet walk_sheet(Random& random);
Sheet iommu_sheet(Random& random);
Sheet tlb_sheet(Random& random);

/// std::shuffle differs from library to library.
template <class Item>
void shuffle(std::vector<Item>& items, Random& random) {
  for (std::size_t left = items.size(); left > 1; --left) {
    std::swap(items[left - 1], items[random.below(left)]);
  }
}

}  // namespace uvasim::exercises
