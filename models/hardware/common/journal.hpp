#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "models/hardware/common/context.hpp"

namespace uvasim {

/// What one part did for an access, and how long that took.
struct Hop {
  std::string part;
  std::string event;
  Time time{};
};

/// The way of a single access through an otherwise idle machine.
struct Journal {
  std::vector<Hop> hops;
};

/// A model's pen for the journal. Ordinary runs keep none, so test it before working out a note.
class Witness {
 public:
  Witness() = default;
  explicit Witness(const Context& context)
      : journal_(context.journal()), part_(journal_ != nullptr ? context.name() : "") {}

  explicit operator bool() const { return journal_ != nullptr; }

  template <class... Values>
  void note(Time time, fmt::format_string<Values...> event, Values&&... values) const {
    if (journal_ != nullptr) [[unlikely]]
      add(time, event, fmt::make_format_args(values...));
  }

  std::size_t mark() const { return journal_ != nullptr ? journal_->hops.size() : 0; }
  /// Removes the hops since a mark, which are to be told as one, and gives the last one's part.
  std::string take_back(std::size_t mark) const {
    if (journal_ == nullptr || journal_->hops.size() <= mark) return "";
    std::string last = std::move(journal_->hops.back().part);
    journal_->hops.resize(mark);
    return last;
  }

 private:
  [[gnu::cold, gnu::noinline]] void add(Time time, fmt::string_view event,
                                        fmt::format_args values) const {
    journal_->hops.push_back({part_, fmt::vformat(event, values), time});
  }

  Journal* journal_ = nullptr;
  std::string part_;
};

}  // namespace uvasim
