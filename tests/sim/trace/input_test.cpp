#include <archive.h>
#include <archive_entry.h>

#include "sim/formats/trace/accesses/ranges.hpp"
#include "sim/formats/trace/input/sorted_spool.hpp"
#include "tests/sim/trace/bench.hpp"

namespace uvasim::testing {
namespace {

using Files = std::vector<std::pair<std::string, std::string>>;

/// A name that ends in '/' is a folder's.
std::string packed(const std::string& kind, const Files& files) {
  const bool is_archive = kind == "tar" || kind == "zip";
  std::string out(1 << 20, '\0');
  std::size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_by_name(writer, kind == "tar" ? "gnutar" : is_archive ? "zip" : "raw");
  if (!is_archive) archive_write_add_filter_by_name(writer, kind.c_str());
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, out.data(), out.size(), &size);
  for (const auto& [name, text] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, name.ends_with('/') ? AE_IFDIR : AE_IFREG);
    archive_entry_set_size(entry, std::ssize(text));
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  REQUIRE(archive_write_free(writer) == ARCHIVE_OK);
  return out.substr(0, size);
}

std::string compressed(const std::string& kind, const std::string& text) {
  return packed(kind, {{"a.trace", text}});
}

std::string many_loads(unsigned count) {
  std::string text;
  for (unsigned each = 0; each < count; ++each) text += fmt::format(" L {:08x},8\n", each * 72);
  return text;
}

TEST_CASE("each compression gives what the plain file does, in one member or two") {
  const std::string kind = GENERATE("gzip", "xz", "bzip2", "zstd", "lz4");
  const std::string text = many_loads(12000);
  const Lines plain = read(text).records;
  REQUIRE(plain.size() == 12000);
  CHECK(read(compressed(kind, text)).records == plain);
  CHECK(read(compressed(kind, text.substr(0, 999)) + compressed(kind, text.substr(999))).records ==
        plain);
}

TEST_CASE("compressed data that is cut, damaged or empty is refused") {
  const std::string kind = GENERATE("gzip", "xz", "bzip2", "zstd", "lz4");
  std::string bytes = compressed(kind, many_loads(2000));
  CHECK_THAT(refusal(bytes.substr(0, bytes.size() - 2)), Contains(kind) && Contains("was cut"));
  CHECK_THAT(refusal(bytes + "rubbish behind the data"), Contains(kind + " data is damaged"));
  if (kind == "lz4") return;  // whose writer in libarchive crashes on nothing
  CHECK(refusal(compressed(kind, "")) == "t: error: this file is empty");
}

TEST_CASE("an archive of one trace gives what that does, however they are packed") {
  const std::string kind = GENERATE("tar", "zip");
  const std::string text = many_loads(12000);
  const Lines plain = read(text).records;
  CHECK(read(compressed("gzip", compressed(kind, text))).records == plain);
  CHECK(read(compressed(kind, compressed("xz", text))).records == plain);
  CHECK(read(packed(kind, {{"run/", ""}, {"run/._a", "?"}, {"run/a", text}, {"__MACOSX/._a", "?"}}))
            .records == plain);
  CHECK_THAT(refusal(packed(kind, {{"a", text}, {"b", text}})),
             Contains("more than one file ('a', 'b')"));
  CHECK_THAT(refusal(compressed(kind, text).substr(0, 5000)), Contains("was cut"));
}

TEST_CASE("no damaged byte of packed data gives another result") {
  const std::string kind = GENERATE("gzip", "xz", "bzip2", "lz4", "zip");
  const std::string text = many_loads(300);
  const std::string bytes = compressed(kind, text);
  for (std::size_t at = 0; at < bytes.size(); at += 7) {
    std::string damaged = bytes;
    damaged[at] ^= 4;
    CAPTURE(kind, at);
    CHECK((!refusal(damaged).empty() || read(damaged).records == read(text).records));
  }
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
  CHECK_THAT(refusal(compressed("xz", "\177ELF\2\1")), Contains("a program"));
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
