// Random work as a scenario, as a trace and as a program, under every design.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "tests/programs/guest_run.hpp"
#include "tests/properties/dice.hpp"

namespace uvasim::end_to_end {
namespace {

/// Writes the same steps for the scenario and for the program, and works out their result.
class RandomWork {
 public:
  explicit RandomWork(std::uint64_t seed) : dice_(seed) {
    pages_ = dice_.between(48, 96);
    for (std::uint64_t left = dice_.between(2, 3); left > 0; --left) make_array();
    for (std::size_t array = 0; array < arrays.size(); ++array) increase({array, 0, pages_ * page});
    for (int left = 6; left > 0; --left) add_random_step();
    // The program copies every array home, so that has to be needed.
    for (std::size_t array = 0; array < arrays.size(); ++array) increase({array, 0, pages_ * page});
  }

  std::string scenario() const {
    std::string text =
        fmt::format("modules: [kernels.ptx]\nbuffers:\n{}steps:\n{}", buffers_, steps_);
    for (std::size_t array = 0; array < arrays.size(); ++array) {
      text += fmt::format("  - expect: {{buffer: a{0}, file: wanted{0}}}\n", array);
    }
    return text;
  }

  std::string list;
  std::vector<std::string> arrays;

 private:
  static constexpr std::uint64_t page = 4096;

  struct Piece {
    std::size_t array = 0;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;

    std::string pointer() const { return fmt::format("a{} + {}", array, offset); }
  };

  void make_array() {
    const std::uint64_t value = dice_.between(1, 200);
    buffers_ += fmt::format("  a{}: {{size: {}, fill: {}}}\n", arrays.size(), pages_ * page, value);
    arrays.emplace_back(pages_ * page, static_cast<char>(value));
    add("make", {arrays.size() - 1, 0, pages_ * page}, value, "");
  }

  void add_random_step() {
    Piece piece{dice_.below(arrays.size())};
    piece.bytes = dice_.between(16, pages_) * page;
    piece.offset = dice_.between(0, pages_ - piece.bytes / page) * page;
    const std::uint64_t value = dice_.below(256);
    const Piece source{(piece.array + 1) % arrays.size(), piece.offset, piece.bytes};
    std::string& bytes = arrays[piece.array];
    switch (dice_.below(4)) {
      case 0:
        add("write", piece, value,
            fmt::format("host: {{write: {}, bytes: {}, value: {}}}", piece.pointer(), piece.bytes,
                        value));
        bytes.replace(piece.offset, piece.bytes, piece.bytes, static_cast<char>(value));
        return increase(piece);
      case 1:
        increase(piece);
        return add("read", piece, 0,
                   fmt::format("host: {{read: {}, bytes: {}}}", piece.pointer(), piece.bytes));
      case 2:
        bytes.replace(piece.offset, piece.bytes, piece.bytes, static_cast<char>(value));
        return add("fill", piece, value,
                   fmt::format("memset: {{buffer: {}, bytes: {}, value: {}}}", piece.pointer(),
                               piece.bytes, value));
      default:
        bytes.replace(piece.offset, piece.bytes, arrays[source.array], piece.offset, piece.bytes);
        return add("copy", piece, source.array,
                   fmt::format("copy: {{from: {}, to: {}, bytes: {}}}", source.pointer(),
                               piece.pointer(), piece.bytes));
    }
  }

  void increase(const Piece& piece) {
    add("increase", piece, 0,
        fmt::format("launch: {{kernel: increase, grid: {}, block: 128, args: [{}]}}",
                    piece.bytes / 512, piece.pointer()));
    for (std::uint64_t at = piece.offset; at < piece.offset + piece.bytes;
         at += sizeof(std::uint32_t)) {
      std::uint32_t word = 0;
      std::memcpy(&word, &arrays[piece.array][at], sizeof word);
      ++word;
      std::memcpy(&arrays[piece.array][at], &word, sizeof word);
    }
  }

  void add(std::string_view what, const Piece& piece, std::uint64_t value,
           const std::string& step) {
    list += fmt::format("{} {} {} {} {}\n", what, piece.array, piece.offset, piece.bytes, value);
    if (step.starts_with("host")) steps_ += "  - sync\n";  // as cudaMemcpy does
    if (!step.empty()) steps_ += "  - " + step + "\n";
  }

  properties::Dice dice_;
  std::uint64_t pages_ = 0;
  std::string buffers_;
  std::string steps_;
};

// A program's own loads and stores take no time, so the CPU is made quick enough for a scenario's
// not to count. A trace holds no data, so it must move the same bytes.
TEST_CASE("The same work has the same data and nearly the same time through every front end") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const RandomWork work(seed);
  const User user;
  user.write("kernels.ptx", project_file("tests/guest/kernels.ptx"));
  user.write("work.yaml", work.scenario());
  user.write("work.txt", work.list);
  for (std::size_t array = 0; array < work.arrays.size(); ++array) {
    user.write("wanted" + std::to_string(array), work.arrays[array]);
  }
  user.write("machine.yaml",
             "extends: classroom\nnodes: {cpu: {clock: 20 GHz, outstanding_misses: 256, memory: "
             "{bandwidth: 400 GB/s, channels: 16}}}\n");
  user.run({"work.yaml", "--platform", "machine.yaml", "--record", "work.csv"});

  for (const std::string& design : listed("designs")) {
    CAPTURE(seed, design, work.list);
    const auto one_shot = [&](const std::string& file) {
      return user.run(
          {file, "--platform", "machine.yaml", "--design", design, "--lifetime", "one-shot"});
    };
    const json scenario = one_shot("work.yaml");
    const json trace = one_shot("work.csv");
    REQUIRE(user.uvasim({"exec", "--platform", "machine.yaml", "--design", design, "--json",
                         "program.json", "--", GUEST_13, "listed-work"})
                .status == 0);
    const json program = json::parse(user.read("program.json"));

    for (std::size_t array = 0; array < work.arrays.size(); ++array) {
      CHECK((user.read("array" + std::to_string(array)) == work.arrays[array]));
    }
    for (const auto& [name, other] :
         std::map<std::string, json>{{"trace", trace}, {"program", program}}) {
      CAPTURE(name);
      CHECK(other["time_ns"].get<double>() ==
            Approx(scenario["time_ns"].get<double>()).epsilon(0.1));
      for (const char* bytes :
           {"gpu0.link.upstream_bytes", "gpu0.link.downstream_bytes", "driver.pinned_bytes"}) {
        CAPTURE(bytes);
        CHECK(other["stats"][bytes].get<double>() ==
              Approx(scenario["stats"][bytes].get<double>()).epsilon(0.05));
      }
    }
  }
}

}  // namespace
}  // namespace uvasim::end_to_end
