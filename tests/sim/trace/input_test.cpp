#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include "sim/formats/trace/accesses/ranges.hpp"
#include "sim/formats/trace/input/sorted_spool.hpp"
#include "tests/sim/trace/bench.hpp"

namespace uvasim::testing {
namespace {

std::string compressed(const std::string& kind, std::string text) {
  std::string out(text.size() + 1024, '\0');
  auto* from = reinterpret_cast<std::uint8_t*>(text.data());
  auto* to = reinterpret_cast<std::uint8_t*>(out.data());
  std::size_t size = 0;
  auto room = static_cast<unsigned>(out.size());
  if (kind == "zstd") size = ZSTD_compress(to, out.size(), from, text.size(), 1);
  if (kind == "xz") {
    lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr, from, text.size(), to, &size, out.size());
  }
  if (kind == "bzip2") {
    BZ2_bzBuffToBuffCompress(out.data(), &room, text.data(), text.size(), 1, 0, 0);
    size = room;
  }
  if (kind == "gzip") {
    z_stream stream{from, static_cast<uInt>(text.size()), 0, to, room};
    deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_FINISH);
    size = stream.total_out;
    deflateEnd(&stream);
  }
  return out.substr(0, size);
}

std::string many_loads(unsigned count) {
  std::string text;
  for (unsigned each = 0; each < count; ++each) text += fmt::format(" L {:08x},8\n", each * 72);
  return text;
}

TEST_CASE("each compression gives what the plain file does, in one member or two") {
  const std::string kind = GENERATE("gzip", "xz", "bzip2", "zstd");
  const std::string text = many_loads(12000);
  const Lines plain = read(text).records;
  REQUIRE(plain.size() == 12000);
  CHECK(read(compressed(kind, text)).records == plain);
  CHECK(read(compressed(kind, text.substr(0, 999)) + compressed(kind, text.substr(999))).records ==
        plain);
}

TEST_CASE("compressed data that is cut, damaged or empty is refused") {
  const std::string kind = GENERATE("gzip", "xz", "bzip2", "zstd");
  std::string bytes = compressed(kind, many_loads(2000));
  CHECK_THAT(refusal(bytes.substr(0, bytes.size() - 2)), Contains(kind) && Contains("was cut"));
  CHECK_THAT(refusal(bytes + "rubbish behind the data"), Contains(kind + " data is damaged"));
  CHECK(refusal(compressed(kind, "")) == "t: error: this file is empty");
}

TEST_CASE("a window that is too large to unpack is not called damage") {
  const std::string frame("\x28\xB5\x2F\xFD\x00\xB0\x01\x00\x00", 9);  // of 4 GiB
  CHECK_THAT(refusal(frame), Contains("zstd data needs too much memory"));
}

TEST_CASE("gzip's checksum is checked, even behind the end of the JSON") {
  std::string bytes = compressed("gzip", kineto_file(kineto_entry("kernel", "k", 1, 1, "")));
  REQUIRE(refusal(bytes).empty());
  bytes[bytes.size() - 6] ^= 1;
  CHECK_THAT(refusal(bytes), Contains("gzip data is damaged"));
}

TEST_CASE("line ends, byte-order marks and UTF-16 change nothing") {
  const std::string text = many_loads(3);
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  for (const std::string& saved : {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
                                   "\xEF\xBB\xBF" + text, text.substr(0, text.size() - 1), wide}) {
    CHECK(read(saved).records == Lines{"0i L 0,8", "0i L 48,8", "0i L 90,8"});
  }
}

TEST_CASE("a foreign file is refused for what it is") {
  std::string tar(1024, '\0');
  tar.replace(0, 7, "a.trace").replace(257, 5, "ustar");
  CHECK_THAT(refusal(tar), Contains("a tar archive"));
  CHECK_THAT(refusal(compressed("xz", tar)), Contains("a tar archive"));
  CHECK_THAT(refusal("version https://git-lfs.github.com/spec/v1\n"), Contains("git lfs pull"));
  CHECK_THAT(refusal("==1== Profiling result:\n\"Type\",\"Time(%)\",\"Time\",\"Name\"\n"),
             StartsWith("t:2:1:") && Contains("summary"));
  CHECK_THAT(refusal("==1== Lackey, an example Valgrind tool\n"), Contains("--trace-mem=yes"));
  CHECK_THAT(refusal("Dear reader,\n"), Contains("not a trace of"));
  CHECK_THAT(refusal(std::string(640, '\0')), Contains("not a trace of"));
}

constexpr int first_of(const std::array<int, 64>& item) { return item[0]; }

TEST_CASE("a sorted spool sorts what does not fit its memory, and keeps equal items in order") {
  constexpr int count = 40000;
  trace::SortedSpool<std::array<int, 64>, first_of> spool;
  for (int each = 0; each < count; ++each) spool.add({each * 7919 % 1000, each});
  std::vector<std::pair<int, int>> order;
  for (auto cursor = spool.cursor(); const auto item = cursor.next();) {
    order.emplace_back((*item)[0], (*item)[1]);
  }
  CHECK(order.size() == count);
  CHECK(std::adjacent_find(order.begin(), order.end(), std::greater_equal<>()) == order.end());
}

TEST_CASE("a set of pages joins and splits its ranges") {
  const auto text = [](const std::vector<trace::PageRange>& ranges) {
    std::string all;
    for (const trace::PageRange range : ranges)
      all += fmt::format("{}-{} ", range.first, range.end);
    return all;
  };
  trace::Pages pages;
  for (const trace::PageRange range : {trace::PageRange{1, 3}, {5, 9}, {3, 4}, {20, 21}}) {
    pages.add(range);
  }
  pages.remove({6, 7});
  CHECK(text(pages.ranges()) == "1-4 5-6 7-9 20-21 ");
  CHECK(text(pages.ranges(1)) == "1-9 20-21 ");
  CHECK(text(pages.absent({2, 10})) == "4-5 6-7 9-10 ");
  CHECK(text(pages.present({4, 8})) == "5-6 7-8 ");
}

}  // namespace
}  // namespace uvasim::testing
