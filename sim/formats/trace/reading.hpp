#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/trace/input/input.hpp"

namespace uvasim::trace {

/// Which of a trace's records to replay.
struct Selection {
  std::uint64_t skip = 0;
  std::optional<std::uint64_t> limit;
};

/// Counts the records as a reader finds them, and gathers what it has to tell.
class Reading {
 public:
  explicit Reading(Selection selection = {}, OnProgress on_progress = {})
      : selection_(selection), on_progress_(std::move(on_progress)) {}

  const OnProgress& on_progress() const { return on_progress_; }

  /// Whether the next record lies past those that are skipped, or past the limit.
  bool has_begun() const { return seen_ >= selection_.skip; }
  bool is_full() const { return selection_.limit && taken() >= *selection_.limit; }
  /// Counts a record, and says whether it is to be replayed.
  bool take() { return ++seen_ > selection_.skip; }
  std::uint64_t taken() const { return has_begun() ? seen_ - selection_.skip : 0; }

  /// A sentence on what the trace lacks, and what was assumed in its place.
  void note(std::string sentence);
  /// The same, after "N nouns", if there were any.
  void note_count(std::uint64_t count, std::string_view noun, std::string_view what);
  const std::vector<std::string>& notes() const { return notes_; }

  /// Throws if there was nothing to replay. `noun` is what a record is, such as "kernel".
  void finish(const Input& input, std::string_view noun);
  /// Such as "100 records, after skipping 20".
  const std::string& extent() const { return extent_; }

 private:
  Selection selection_;
  OnProgress on_progress_;
  std::uint64_t seen_ = 0;
  std::string extent_;
  std::vector<std::string> notes_;
};

}  // namespace uvasim::trace
