#include "sim/host/files.hpp"

#include <catch2/catch.hpp>

#include "sim/host/embedded_files.hpp"
#include "tests/sim/base/scratch_folder.hpp"

namespace uvasim {

TEST_CASE("A source is read as UTF-8 with LF, however it was saved") {
  using namespace std::string_view_literals;
  const std::string_view saved =
      GENERATE("\u00E9\nx\n"sv, "\xEF\xBB\xBF\u00E9\r\nx\r\n"sv, "\u00E9\rx\r"sv, "\u00E9\r\nx\n"sv,
               "\xFF\xFE\xE9\0\r\0\n\0x\0\n\0"sv, "\xFE\xFF\0\xE9\0\n\0x\0\n"sv);
  const testing::ScratchFolder folder;
  CHECK(read_source(folder.write("a.yaml", saved), {})->text == "\u00E9\nx\n");
}

TEST_CASE("An extension may be in any letter case") {
  CHECK(has_extension("A.YmL", {".yaml", ".yml"}));
  CHECK_FALSE(has_extension("a.yaml.gz", {".yaml", ".yml"}));
}

TEST_CASE("A file that cannot be read says why") {
  const testing::ScratchFolder folder;
  const std::string file = folder.write("kernel.ptx", "12345");
  CHECK_THROWS_WITH(read_source(folder.path("kernal.ptx"), {}),
                    Catch::Contains("did you mean 'kernel.ptx'?"));
  CHECK_THROWS_WITH(read_source(folder.path("Kernel.PTX"), {}), Catch::Contains("letter case"));
  CHECK_THROWS_WITH(read_source("~/kernel.ptx", {}), Catch::Contains("only a shell"));
  CHECK_THROWS_WITH(read_source("ptx\\kernel.ptx", {}), Catch::Contains("parted by '/'"));
  CHECK_THROWS_WITH(read_source(folder.path("."), {}), Catch::Contains("directory"));
  CHECK_THROWS_WITH(read_source(folder.write("wide", "\xFF\xFEx"), {}), Catch::Contains("UTF-16"));
  CHECK_THROWS_WITH(read_bytes(file, {}, 4), Catch::Contains("limit of 4 B"));
  CHECK(read_bytes(file, {}, 5) == "12345");
}

TEST_CASE("Built-in files are read by name") {
  for (const EmbeddedFile& file : embedded_files()) {
    CHECK(read_bytes("builtin:" + std::string(file.path), {}, longest_text) == file.text);
  }
  CHECK_FALSE(file_exists("builtin:nothing"));
}

TEST_CASE("A path is relative to the file that names it") {
  CHECK(resolve_path("k.ptx", "cases/a.yaml") == "cases/k.ptx");
  CHECK(resolve_path("k.ptx", "a.yaml") == "k.ptx");
  CHECK(resolve_path("/k.ptx", "cases/a.yaml") == "/k.ptx");
  CHECK(resolve_path("../b/k.ptx", "builtin:workloads/a/a.yaml") == "builtin:workloads/b/k.ptx");
}

}  // namespace uvasim
