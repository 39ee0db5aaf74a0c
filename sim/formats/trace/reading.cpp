#include "sim/formats/trace/reading.hpp"

#include <fmt/format.h>

#include "sim/base/lookup.hpp"
#include "sim/base/text.hpp"

namespace uvasim::trace {

void Reading::note(std::string sentence) {
  if (!is_among(sentence, notes_)) notes_.push_back(std::move(sentence));
}

void Reading::note_count(std::uint64_t count, std::string_view noun, std::string_view what) {
  if (count > 0) note(fmt::format("{} {}", count_of(count, noun), what));
}

void Reading::finish(const Input& input, std::string_view noun) {
  if (seen_ == 0) input.fail_file(fmt::format("this trace has no {} to replay", noun));
  if (taken() == 0) {
    input.fail_file(fmt::format("'skip' is {}, but the trace has only {}", selection_.skip,
                                count_of(seen_, noun)));
  }
  extent_ = count_of(taken(), noun);
  if (selection_.skip > 0) extent_ += fmt::format(", after skipping {}", selection_.skip);
  if (selection_.limit && !is_full()) {
    note(fmt::format("The trace ended before the limit of {}, and was not looped.",
                     *selection_.limit));
  }
}

}  // namespace uvasim::trace
