#include "sim/formats/trace/input/layers.hpp"

#include <algorithm>
#include <cstring>

#include "sim/base/text.hpp"
#include "sim/base/units.hpp"

namespace uvasim::trace {
namespace {

constexpr std::size_t piece_bytes = 64 * KiB;
constexpr int most_packings = 3;

class StoredLayer final : public Layer {
 public:
  explicit StoredLayer(Source& source) : source_(source) {}

  std::uint64_t position() const override { return offset_ - held().size(); }

 private:
  std::size_t produce(std::span<char> out) override {
    const std::size_t count = source_.read(offset_, out);
    offset_ += count;
    return count;
  }

  Source& source_;
  std::uint64_t offset_ = 0;
};

class DecodedLayer final : public Layer {
 public:
  explicit DecodedLayer(Decoder decoder) : decoder_(std::move(decoder)) {}

 private:
  std::size_t produce(std::span<char> out) override {
    for (;;) {
      const std::string_view bytes = below->peek(1).substr(0, out.size() / 4);
      const std::optional<std::string> text = decoder_.decode(bytes, bytes.empty());
      below->consume(bytes.size());
      if (!text) damage_ = "this file starts as UTF-16, but is damaged or cut; save it as UTF-8";
      if (!text || !text->empty() || bytes.empty())
        return text ? text->copy(out.data(), out.size()) : 0;
    }
  }

  Decoder decoder_;
};

}  // namespace

std::string_view Layer::peek(std::size_t bytes) {
  if (end_ - begin_ >= bytes || has_ended_) return held();
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  while (end_ < bytes && !has_ended_) {
    // A list may name thousands of small files.
    const std::size_t piece = std::clamp(buffer_.size(), KiB, piece_bytes);
    buffer_.resize(std::max(buffer_.size(), end_ + piece));
    const std::size_t count = produce(std::span(buffer_).subspan(end_, piece));
    end_ += count;
    has_ended_ = count == 0;
  }
  return held();
}

std::unique_ptr<Layer> open_contents(Source& source) {
  std::unique_ptr<Layer> top = std::make_unique<StoredLayer>(source);
  if (auto text = open_tracez(source, top->peek(piece_bytes))) return text;
  const auto add = [&top](std::unique_ptr<Layer> layer) {
    layer->below = std::move(top);
    top = std::move(layer);
  };
  for (int depth = 0; depth < most_packings; ++depth) {
    if (auto unpacker = unpacker_for(top->peek(512))) add(std::move(unpacker));
  }
  // A binary trace may start like a byte-order mark, but text has no two zero characters in a row.
  const std::string_view start = top->peek(64).substr(0, 64);
  if (contains(start, {"\0\0\0", 3})) return top;
  Decoder decoder(start);
  top->consume(decoder.mark_bytes());
  if (!decoder.is_plain()) add(std::make_unique<DecodedLayer>(std::move(decoder)));
  return top;
}

}  // namespace uvasim::trace
