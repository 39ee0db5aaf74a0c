#include "sim/formats/trace/input/codecs.hpp"

#define ZLIB_CONST
#include <bzlib.h>
#include <iconv.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <array>
#include <cerrno>
#include <new>

namespace uvasim::trace {
namespace {

using namespace std::string_view_literals;
using CodecState = Codec::State;

/// zlib, bzip2 and xz name their buffers alike. `advance` gives the state.
template <class Stream, class Advance>
Codec::Step step_of(Stream& stream, std::string_view in, std::span<char> out, Advance advance) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(in.data()));
  stream.avail_in = static_cast<unsigned>(in.size());
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = static_cast<unsigned>(out.size());
  const CodecState state = advance();
  return {in.size() - stream.avail_in, out.size() - stream.avail_out, state};
}

CodecState state_of(bool has_ended, bool is_well) {
  if (has_ended) return CodecState::ended;
  return is_well ? CodecState::unfinished : CodecState::damaged;
}

class Gzip final : public Codec {
 public:
  Gzip() {
    if (inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

  Step decode(std::string_view in, std::span<char> out) override {
    return step_of(stream_, in, out, [this] {
      const int code = inflate(&stream_, Z_NO_FLUSH);
      return state_of(code == Z_STREAM_END, code == Z_OK || code == Z_BUF_ERROR);
    });
  }

 private:
  z_stream stream_{};
};

class Xz final : public Codec {
 public:
  Xz() {
    constexpr std::uint64_t most_memory = 1U << 31;  // as for zstd; `xz -9` needs 65 MiB
    if (lzma_stream_decoder(&stream_, most_memory, 0) != LZMA_OK) throw std::bad_alloc();
  }
  ~Xz() override { lzma_end(&stream_); }

  Step decode(std::string_view in, std::span<char> out) override {
    return step_of(stream_, in, out, [this] {
      const lzma_ret code = lzma_code(&stream_, LZMA_RUN);
      if (code == LZMA_MEMLIMIT_ERROR || code == LZMA_MEM_ERROR) return State::too_large;
      return state_of(code == LZMA_STREAM_END, code == LZMA_OK || code == LZMA_BUF_ERROR);
    });
  }

 private:
  lzma_stream stream_{};
};

class Bzip2 final : public Codec {
 public:
  Bzip2() {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

  Step decode(std::string_view in, std::span<char> out) override {
    return step_of(stream_, in, out, [this] {
      const int code = BZ2_bzDecompress(&stream_);
      return state_of(code == BZ_STREAM_END, code == BZ_OK);
    });
  }

 private:
  bz_stream stream_{};
};

class Zstd final : public Codec {
 public:
  Zstd() : context_(ZSTD_createDCtx()) {
    if (context_ == nullptr) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax, 31);  // as `zstd --long=31` writes
  }
  ~Zstd() override { ZSTD_freeDCtx(context_); }

  Step decode(std::string_view in, std::span<char> out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t code = ZSTD_decompressStream(context_, &to, &from);
    const ZSTD_ErrorCode error = ZSTD_getErrorCode(code);
    if (error == ZSTD_error_memory_allocation ||
        error == ZSTD_error_frameParameter_windowTooLarge) {
      return {from.pos, to.pos, State::too_large};
    }
    return {from.pos, to.pos, state_of(code == 0, ZSTD_isError(code) == 0)};
  }

 private:
  ZSTD_DCtx* context_;
};

/// As PowerShell redirects output, and spreadsheets save "Unicode text".
class Utf16 final : public Codec {
 public:
  ~Utf16() override { iconv_close(converter_); }

  Step decode(std::string_view in, std::span<char> out) override {
    if (in.empty()) return {0, 0, State::may_end};
    char* from = const_cast<char*>(in.data());
    char* to = out.data();
    std::size_t from_left = in.size();
    std::size_t to_left = out.size();
    const bool has_stopped = iconv(converter_, &from, &from_left, &to, &to_left) == SIZE_MAX;
    return {in.size() - from_left, out.size() - to_left,
            state_of(false, !has_stopped || errno == E2BIG || errno == EINVAL)};
  }

 private:
  iconv_t converter_ = iconv_open("UTF-8", "UTF-16");
};

template <class Kind>
std::unique_ptr<Codec> make_codec() {
  return std::make_unique<Kind>();
}

constexpr auto codec_kinds = std::to_array<CodecKind>({
    {"gzip", "\x1F\x8B\x08"sv, make_codec<Gzip>},
    {"xz", "\xFD\x37zXZ\0"sv, make_codec<Xz>},
    {"bzip2", "BZh"sv, make_codec<Bzip2>},
    {"zstd", "\x28\xB5\x2F\xFD"sv, make_codec<Zstd>},
    {"zstd", "\x50\x2A\x4D\x18"sv, make_codec<Zstd>},  // pzstd starts with a frame to skip
    {"UTF-16", "\xFF\xFE"sv, make_codec<Utf16>},
    {"UTF-16", "\xFE\xFF"sv, make_codec<Utf16>},
});

}  // namespace

const CodecKind* codec_for(std::string_view first_bytes) {
  for (const CodecKind& kind : codec_kinds) {
    if (first_bytes.starts_with(kind.magic)) return &kind;
  }
  return nullptr;
}

}  // namespace uvasim::trace
