#include "sim/host/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <catch2/catch.hpp>
#include <ostream>

#include "sim/host/process.hpp"

namespace uvasim::report {
namespace {

namespace fs = std::filesystem;

void write_new(std::ostream& out) { out << "new"; }

std::ptrdiff_t entries_in(const TemporaryFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator());
}

TEST_CASE("an output file is replaced whole or not at all") {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "out";
  folder.write("out", "the old text");
  fs::permissions(path, fs::perms{0640});
  const OutputFile file(path, {});

  SECTION("when writing succeeds") {
    file.write(write_new);
    CHECK(folder.read("out") == "new");
  }
  SECTION("when the stream fails") {
    CHECK_THROWS_AS(file.write([](std::ostream& out) { (out << "half").setstate(out.badbit); }),
                    InputError);
    CHECK(folder.read("out") == "the old text");
  }
  CHECK(fs::status(path).permissions() == fs::perms{0640});
  CHECK(entries_in(folder) == 1);
}

TEST_CASE("an output file follows links, even to a file that is not there yet") {
  const TemporaryFolder folder;
  fs::create_symlink("second", folder.path() / "first");
  fs::create_symlink("real", folder.path() / "second");
  OutputFile(folder.path() / "first", {}).write(write_new);
  CHECK(folder.read("real") == "new");
  CHECK(fs::is_symlink(folder.path() / "first"));
}

TEST_CASE("a named pipe is written through") {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "pipe";
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  const int reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
  OutputFile(path, {}).write(write_new);
  std::array<char, 8> bytes{};
  CHECK(read(reader, bytes.data(), bytes.size()) == 3);
  CHECK(fs::is_fifo(path));
  close(reader);
}

TEST_CASE("a path that cannot be written is refused at once") {
  const TemporaryFolder folder;
  folder.write("file", "");
  fs::create_symlink("loop", folder.path() / "loop");
  const std::string name = GENERATE("missing/out", "file/out", ".", "loop");
  CHECK_THROWS_WITH(OutputFile(folder.path() / name, {}), Catch::Contains("cannot write"));
}

TEST_CASE("an input is protected under any of its names") {
  const TemporaryFolder folder;
  folder.write("case.yaml", "");
  folder.write("other.yaml", "");
  fs::create_symlink("case.yaml", folder.path() / "alias");
  const OutputFile file(folder.path() / "alias", {});
  CHECK_THROWS_AS(file.protect(folder.path() / "case.yaml"), InputError);
  CHECK_NOTHROW(file.protect(folder.path() / "other.yaml"));
}

}  // namespace
}  // namespace uvasim::report
