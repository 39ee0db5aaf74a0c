#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/trace/input/source.hpp"

namespace uvasim::trace {

/// A window that moves over a stream of bytes.
class Layer {
 public:
  virtual ~Layer() = default;

  std::string_view held() const { return {buffer_.data() + begin_, end_ - begin_}; }
  /// Holds at least `bytes`, unless the stream ends first.
  std::string_view peek(std::size_t bytes);
  void consume(std::size_t bytes) { begin_ += bytes; }

  /// Why the stream ended early, if it did.
  const std::string& damage() const {
    return below && !below->damage().empty() ? below->damage() : damage_;
  }
  /// How much of the source has been used.
  virtual std::uint64_t position() const { return below->position(); }

  std::unique_ptr<Layer> below;  // what it is made from, if it is not the source itself

 protected:
  /// Gives 0 only at the end.
  virtual std::size_t produce(std::span<char> out) = 0;

  std::string damage_;

 private:
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool has_ended_ = false;
};

/// Undoes the compression or the archive that `start` is the start of. Null if there is none.
std::unique_ptr<Layer> unpacker_for(std::string_view start);

/// Gives Accel-Sim's .tracez as the text that it stands for. Null if `start` is no such file's.
std::unique_ptr<Layer> open_tracez(Source& source, std::string_view start);

/// A source's contents from their start: unpacked, as UTF-8, and with no byte-order mark.
std::unique_ptr<Layer> open_contents(Source& source);

}  // namespace uvasim::trace
