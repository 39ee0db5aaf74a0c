#include "sim/formats/trace/input/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "sim/base/units.hpp"
#include "sim/formats/trace/input/codecs.hpp"

namespace uvasim::trace {
namespace {

constexpr std::size_t piece_bytes = 64 * KiB;
constexpr int most_codecs = 3;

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
  DecodedLayer(std::unique_ptr<Layer> below, const CodecKind& kind)
      : below_(std::move(below)), kind_(kind) {}

  std::uint64_t position() const override { return below_->position(); }

 private:
  std::size_t produce(std::span<char> out) override {
    while (damage_.empty() && (codec_ || start_member())) {
      const Codec::Step step = codec_->decode(below_->peek(longest_magic), out);
      below_->consume(step.consumed);
      if (step.state == Codec::State::ended) codec_.reset();
      if (step.state == Codec::State::damaged) note_damage("is damaged");
      if (step.state == Codec::State::too_large) {
        note_damage("needs too much memory to unpack; pack it with a smaller window");
      }
      if (step.produced > 0) return step.produced;
      if (step.consumed > 0 || !codec_) continue;
      if (step.state == Codec::State::unfinished) note_damage("ends too soon: the file was cut");
      break;
    }
    if (!below_->damage().empty()) damage_ = below_->damage();
    return 0;
  }

  // Zeros may pad a member.
  bool start_member() {
    while (below_->peek(1).starts_with('\0')) below_->consume(1);
    if (!below_->held().empty()) codec_ = kind_.make();
    return codec_ != nullptr;
  }

  void note_damage(std::string_view what) {
    damage_ = fmt::format("the {} data {} (near byte {})", kind_.name, what, position());
  }

  std::unique_ptr<Layer> below_;
  const CodecKind& kind_;
  std::unique_ptr<Codec> codec_;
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
  for (int depth = 0; depth < most_codecs; ++depth) {
    const CodecKind* kind = codec_for(top->peek(longest_magic));
    if (kind == nullptr) break;
    // A binary trace may start like a UTF-16 mark, but text has no two zero characters in a row.
    const bool is_binary = top->peek(64).substr(0, 64).find("\0\0\0", 0, 3) != std::string::npos;
    if (kind->name == "UTF-16" && is_binary) break;
    top = std::make_unique<DecodedLayer>(std::move(top), *kind);
  }
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  if (top->peek(mark.size()).starts_with(mark)) top->consume(mark.size());
  return top;
}

}  // namespace uvasim::trace
