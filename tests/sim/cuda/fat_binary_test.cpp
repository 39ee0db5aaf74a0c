#include "sim/formats/cuda/fat_binary.hpp"

#include <catch2/catch.hpp>

#include "tests/sim/cuda/fat_binary_builder.hpp"

namespace uvasim::cuda {
namespace {

const std::string some_ptx = ".version 8.0\n.target sm_90\n" + std::string(300, '\n') + "// end";

TEST_CASE("PTX comes out of a fat binary however it is packed") {
  const Packing packing = GENERATE(Packing::plain, Packing::lz4, Packing::zstd);
  const std::string bytes =
      build_fat_binary({{"machine code", packing, 90, false}, {some_ptx, packing}});
  CHECK(FatBinary::size_from(bytes.substr(0, FatBinary::header_bytes)) == bytes.size());
  CHECK(FatBinary(bytes).ptx_for(90).value().text == some_ptx);
}

TEST_CASE("The newest PTX that the GPU could run is chosen, or else the oldest") {
  const std::string bytes = build_fat_binary(
      {{"a", {}, 52}, {"b", {}, 120}, {"c", {}, 80}, {"d", {}, 90, false}, {"e", {}, 100}});
  CHECK(FatBinary(bytes).ptx_for(90).value().text == "c");
  CHECK(FatBinary(bytes).ptx_for(100).value().architecture == 100);
  CHECK(FatBinary(bytes).ptx_for(35).value().text == "a");
  const std::string without = build_fat_binary({{"d", {}, 90, false}});
  CHECK_FALSE(FatBinary(without).ptx_for(90));
}

TEST_CASE("A fat binary that is cut short is refused") {
  const std::string bytes = build_fat_binary({{some_ptx, Packing::zstd}});
  for (std::size_t length = 0; length < bytes.size(); ++length) {
    CHECK_THROWS_AS(FatBinary(std::string_view(bytes).substr(0, length)), DamagedBinary);
  }
}

TEST_CASE("Any one wrong byte of a fat binary is refused or does no harm") {
  const Packing packing = GENERATE(Packing::plain, Packing::lz4, Packing::zstd);
  const std::string elf = std::string("\177ELF\2\1") + std::string(120, '\0');
  const std::string bytes = build_fat_binary({{elf, packing, 90, false}, {some_ptx, packing}});
  int refused = 0;
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    std::string damaged = bytes;
    damaged[place] = static_cast<char>(~damaged[place]);
    try {
      const FatBinary binary(damaged);
      binary.registers_on(90);
      if (const auto ptx = binary.ptx_for(90)) REQUIRE(ptx->text.size() <= some_ptx.size() + 8);
    } catch (const DamagedBinary&) {
      ++refused;
    }
  }
  CHECK(refused >= 30);  // the magic number and the lengths, at least
}

}  // namespace
}  // namespace uvasim::cuda
