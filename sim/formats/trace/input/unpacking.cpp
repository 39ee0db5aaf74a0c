#define ZLIB_CONST
#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <functional>

#include "sim/formats/trace/input/layers.hpp"
#include "sim/formats/trace/input/text.hpp"

namespace uvasim::trace {
namespace {

constexpr std::string_view is_damaged = "is damaged";
constexpr std::string_view was_cut = "ends too soon: the file was cut";

class Unpacker : public Layer {
 public:
  explicit Unpacker(std::string_view name) : name_(name) {}

 protected:
  std::size_t note_damage(std::string_view what) {
    damage_ = fmt::format("the {} data {} (near byte {})", name_, what, position());
    return 0;
  }
  /// Zeros may pad a member.
  bool has_more() {
    while (below->peek(1).starts_with('\0')) below->consume(1);
    return !below->held().empty();
  }

  std::string_view name_;
};

/// libarchive neither checks gzip's checksum nor opens what `zstd --long=31` writes, so those two
/// go to their own libraries.
class Stream final : public Unpacker {
 public:
  struct Step {
    std::size_t consumed = 0;
    std::size_t produced = 0;
    bool ends_member = false;
    std::string_view trouble;
  };
  using Advance = std::function<Step(std::string_view in, std::span<char> out)>;

  Stream(std::string_view name, Advance advance) : Unpacker(name), advance_(std::move(advance)) {}

 private:
  std::size_t produce(std::span<char> out) override {
    while (damage_.empty() && (is_in_member_ || has_more())) {
      const Step step = advance_(below->peek(1), out);
      below->consume(step.consumed);
      is_in_member_ = !step.ends_member;
      if (!step.trouble.empty()) note_damage(step.trouble);
      if (step.produced > 0) return step.produced;
      if (step.consumed == 0 && is_in_member_ && damage_.empty()) note_damage(was_cut);
    }
    return 0;
  }

  Advance advance_;
  bool is_in_member_ = false;
};

Stream::Advance gzip() {
  const std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* ended) {
    inflateEnd(ended);
    delete ended;
  });
  if (inflateInit2(stream.get(), 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  return [stream](std::string_view in, std::span<char> out) {
    stream->next_in = reinterpret_cast<const Bytef*>(in.data());
    stream->avail_in = static_cast<unsigned>(in.size());
    stream->next_out = reinterpret_cast<Bytef*>(out.data());
    stream->avail_out = static_cast<unsigned>(out.size());
    const int code = inflate(stream.get(), Z_NO_FLUSH);
    if (code == Z_STREAM_END) inflateReset(stream.get());
    const bool is_well = code == Z_OK || code == Z_STREAM_END || code == Z_BUF_ERROR;
    return Stream::Step{in.size() - stream->avail_in, out.size() - stream->avail_out,
                        code == Z_STREAM_END, is_well ? "" : is_damaged};
  };
}

Stream::Advance zstd() {
  const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, 31);
  return [context](std::string_view in, std::span<char> out) {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t code = ZSTD_decompressStream(context.get(), &to, &from);
    Stream::Step step{from.pos, to.pos, code == 0, ZSTD_isError(code) != 0 ? is_damaged : ""};
    if (ZSTD_getErrorCode(code) == ZSTD_error_memory_allocation ||
        ZSTD_getErrorCode(code) == ZSTD_error_frameParameter_windowTooLarge)
      step.trouble = "needs too much memory to unpack; pack it with a smaller window";
    return step;
  };
}

/// What libarchive opens: a compressed file, or an archive of one file.
class Archive final : public Unpacker {
 public:
  Archive(std::string_view name, int (*support)(archive*)) : Unpacker(name) {
    support(archive_);
    if (name == "zip" || name == "tar") return;
    archive_read_support_format_raw(archive_);
    archive_read_support_format_empty(archive_);
  }
  ~Archive() override { archive_read_free(archive_); }

 private:
  std::size_t produce(std::span<char> out) override {
    for (;;) {
      if (const std::optional<std::size_t> count = read_member(out)) return *count;
    }
  }

  /// Nothing if the next member goes on with the contents.
  std::optional<std::size_t> read_member(std::span<char> out) {
    if (!std::exchange(is_open_, true)) {
      if (failed(archive_read_open(archive_, this, nullptr, lend, nullptr))) return 0;
      file_ = next_file();
    }
    if (file_.empty()) return 0;
    const la_ssize_t count = archive_read_data(archive_, out.data(), out.size());
    if (count != 0) return failed(count) ? 0 : static_cast<std::size_t>(count);

    const std::string other = next_file();
    if (file_.starts_with("chunk.") && other.starts_with("chunk."))
      return std::nullopt;  // of DynamoRIO's
    if (!other.empty()) {
      damage_ = fmt::format(
          "this {} archive holds more than one file ('{}', '{}'); unpack it and "
          "name the trace, or save a spreadsheet as CSV",
          name_, shortened(file_), shortened(other));
    } else if (archive_format(archive_) == ARCHIVE_FORMAT_RAW && damage_.empty()) {
      // It ends silently where no member starts.
      below->consume(lent_ -
                     std::min<std::size_t>(lent_, given_ - archive_filter_bytes(archive_, -1)));
      if (has_more()) note_damage(is_damaged);
    }
    // Only their ends show the checksums of the layers below to be wrong.
    while (damage_.empty() && !below->peek(1).empty()) below->consume(below->held().size());
    return 0;
  }

  /// Its name, or nothing at the end. macOS adds a hidden "._" file for each.
  std::string next_file() {
    for (archive_entry* entry = nullptr;;) {
      const int code = archive_read_next_header(archive_, &entry);
      if (code == ARCHIVE_EOF || (code != ARCHIVE_WARN && failed(code))) return {};
      const char* name = archive_entry_pathname(entry);
      std::string path = name != nullptr ? name : "?";
      if (archive_entry_filetype(entry) == AE_IFREG && !contains("/" + path, "/._")) return path;
    }
  }

  bool failed(la_ssize_t code) {
    if (error_) std::rethrow_exception(error_);
    if (code >= 0) return false;
    const char* reason = archive_error_string(archive_);
    // It has asked for more than there is only if the file was cut.
    note_damage(lent_ == 0 || reason == nullptr
                    ? std::string(was_cut)
                    : fmt::format("{}: {}", is_damaged, shortened(reason, 80)));
    return true;
  }

  static la_ssize_t lend(archive* /*reader*/, void* own, const void** bytes) try {
    auto& self = *static_cast<Archive*>(own);
    self.below->consume(std::exchange(self.lent_, 0));
    *bytes = self.below->peek(1).data();
    self.given_ += self.lent_ = self.below->held().size();
    return static_cast<la_ssize_t>(self.lent_);
  } catch (...) {
    static_cast<Archive*>(own)->error_ = std::current_exception();
    return ARCHIVE_FATAL;
  }

  archive* archive_ = archive_read_new();
  bool is_open_ = false;
  std::string file_;
  std::size_t lent_ = 0;  // of the bytes that the layer below holds
  std::uint64_t given_ = 0;
  std::exception_ptr error_;  // which may not pass through the library
};

}  // namespace

std::unique_ptr<Layer> unpacker_for(std::string_view start) {
  const auto opened = [](std::string_view name, int (*support)(archive*)) {
    return std::make_unique<Archive>(name, support);
  };
  if (start.starts_with("\x1F\x8B\x08")) return std::make_unique<Stream>("gzip", gzip());
  // pzstd starts with a frame to skip.
  if (start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("\x50\x2A\x4D\x18"))
    return std::make_unique<Stream>("zstd", zstd());
  if (start.starts_with("\xFD\x37zXZ")) return opened("xz", archive_read_support_filter_xz);
  if (start.starts_with("BZh")) return opened("bzip2", archive_read_support_filter_bzip2);
  if (start.starts_with("\x04\x22\x4D\x18")) return opened("lz4", archive_read_support_filter_lz4);
  if (start.starts_with("PK\3\4")) return opened("zip", archive_read_support_format_zip_streamable);
  if (start.size() > 257 && start.substr(257).starts_with("ustar"))
    return opened("tar", archive_read_support_format_tar);
  return nullptr;
}

}  // namespace uvasim::trace
