#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace uvasim::trace {

/// Undoes one member of a compressed file, or an encoding.
class Codec {
 public:
  enum class State : std::uint8_t {
    unfinished,
    may_end,  // the input could stop here
    ended,    // another member may follow
    damaged,
    too_large,  // its window does not fit in memory
  };
  struct Step {
    std::size_t consumed = 0;
    std::size_t produced = 0;
    State state = State::unfinished;
  };

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  virtual Step decode(std::string_view in, std::span<char> out) = 0;
};

struct CodecKind {
  std::string_view name;
  std::string_view magic;
  std::unique_ptr<Codec> (*make)();
};

inline constexpr std::size_t longest_magic = 6;

/// For gzip, xz, bzip2, zstd and UTF-16; otherwise null.
const CodecKind* codec_for(std::string_view first_bytes);

}  // namespace uvasim::trace
