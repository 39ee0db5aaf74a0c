// A header that ends in a zero, a dictionary, each warp's lines in frames of zstd, and an index.

#include <fmt/format.h>
#include <zstd.h>

#include <array>

#include "sim/base/units.hpp"
#include "sim/formats/trace/input/layers.hpp"

namespace uvasim::trace {
namespace {

class TracezText final : public Layer {
 public:
  TracezText(Source& source, std::string_view header)
      : source_(source), text_(std::string(header) + "\n"), header_end_(header.size() + 1) {
    if (!context_) throw std::bad_alloc();
  }

  std::uint64_t position() const override { return in_warp_; }

 private:
  static constexpr std::uint64_t longest_frame = 256 * MiB;
  struct Damage {};

  std::size_t produce(std::span<char> out) override {
    try {
      while (given_ == text_.size()) {
        given_ = 0;
        text_.clear();
        if (!advance()) return 0;
      }
    } catch (const Damage&) {
      damage_ = fmt::format("this .tracez is damaged or cut (near byte {})", in_warp_);
      return 0;
    }
    const std::size_t count = text_.copy(out.data(), out.size(), given_);
    given_ += count;
    return count;
  }

  /// Makes the next text, unless all has been given.
  bool advance() {
    if (in_index_ == 0) open_index();
    if (frames_left_ > 0) {
      --frames_left_;
      unpack(take_bytes(in_warp_, take<std::uint32_t>(in_warp_)));
    } else if (warps_left_ > 0) {
      --warps_left_;
      open_warp();
    } else if (std::exchange(is_in_block_, false)) {
      text_ = "#END_TB\n";
    } else if (blocks_left_ > 0) {
      --blocks_left_;
      const auto place = take<std::array<std::uint32_t, 10>>(in_index_);  // and that in its cluster
      warps_left_ = take<std::uint32_t>(in_index_);
      warp_ = 0;
      is_in_block_ = true;
      text_ = fmt::format("#BEGIN_TB\nthread block = {},{},{}\n", place[0], place[1], place[2]);
    }
    return frames_left_ + warps_left_ + blocks_left_ > 0 || is_in_block_ || !text_.empty();
  }

  void open_index() {
    source_.keep_all();
    std::uint64_t at = header_end_;
    const auto sizes = take<std::array<std::uint32_t, 2>>(at);
    const std::string dictionary = take_bytes(at, sizes[0]);
    if (ZSTD_isError(
            ZSTD_DCtx_loadDictionary(context_.get(), dictionary.data(), dictionary.size())) != 0)
      throw Damage();
    at = source_.size().value_or(at) - sizeof at;
    in_index_ = take<std::uint64_t>(at);
    if (in_index_ <= header_end_) throw Damage();
    blocks_left_ = take<std::uint32_t>(in_index_);
  }

  void open_warp() {
    const auto counts = take<std::array<std::uint32_t, 2>>(in_index_);  // instructions and frames
    const auto start = take<std::uint64_t>(in_index_);
    in_index_ += counts[1] * sizeof(std::uint32_t);
    text_ = fmt::format("warp = {}\ninsts = {}\n", warp_++, counts[0]);
    if (counts[0] == 0) return;
    in_warp_ = start;
    frames_left_ = take<std::array<std::uint32_t, 2>>(in_warp_)[1];
  }

  void unpack(std::string_view frame) {
    const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > longest_frame) throw Damage();
    text_.resize(size);
    if (ZSTD_decompressDCtx(context_.get(), text_.data(), size, frame.data(), frame.size()) != size)
      throw Damage();
    text_ += '\n';
  }

  std::string take_bytes(std::uint64_t& at, std::uint64_t count) {
    const std::uint64_t size = source_.size().value_or(0);
    if (at > size || count > size - at) throw Damage();
    std::string bytes(count, '\0');
    for (std::span rest(bytes); !rest.empty();) {
      const std::size_t got = source_.read(at, rest);
      if (got == 0) throw Damage();
      rest = rest.subspan(got);
      at += got;
    }
    return bytes;
  }

  template <class T>
  T take(std::uint64_t& at) {
    T value{};
    take_bytes(at, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  Source& source_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string text_;
  std::size_t given_ = 0;
  std::uint64_t header_end_;
  std::uint64_t in_index_ = 0;
  std::uint64_t in_warp_ = 0;
  std::uint64_t blocks_left_ = 0;
  std::uint64_t warps_left_ = 0;
  std::uint64_t frames_left_ = 0;
  std::uint32_t warp_ = 0;
  bool is_in_block_ = false;
};

}  // namespace

std::unique_ptr<Layer> open_tracez(Source& source, std::string_view start) {
  const std::size_t end = start.find('\0');
  if (!start.starts_with("-kernel name") || end == std::string_view::npos) return nullptr;
  return std::make_unique<TracezText>(source, start.substr(0, end));
}

}  // namespace uvasim::trace
