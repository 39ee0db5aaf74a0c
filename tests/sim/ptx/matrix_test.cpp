#include <fmt/format.h>
#include <catch2/catch.hpp>

#include "sim/ptx/simt/half.hpp"
#include "tests/sim/ptx/harness.hpp"

namespace uvasim::ptx::testing {
namespace {

std::string registers(char letter, unsigned first, unsigned count) {
  std::string list;
  for (unsigned index = 0; index < count; ++index)
    list += fmt::format("{}%{}{}", index == 0 ? "" : ", ", letter, first + index);
  return "{" + list + "}";
}

TEST_CASE("wmma multiplies matrices of each shape and layout") {
  const auto [m, n] = GENERATE(table<unsigned, unsigned>({{16, 16}, {32, 8}, {8, 32}}));
  const std::string layout = GENERATE("row", "col");
  const bool bytes = GENERATE(false, true);
  CAPTURE(m, n, layout, bytes);
  constexpr unsigned stride = 48;
  const auto at = [&](unsigned row, unsigned column) {
    return layout == "row" ? row * stride + column : column * stride + row;
  };
  Gpu gpu(module_with(fmt::format(R"(.reg .b32 %a<8>, %b<8>;
      wmma.load.a.sync.aligned.{0}.{1}.{2} {3}, [%out], 48;
      wmma.load.b.sync.aligned.{0}.{1}.global.{2} {4}, [%out+256], 48;
      wmma.load.c.sync.aligned.{0}.{1}.{5} {6}, [%out+8192];
      wmma.mma.sync.aligned.{0}.{0}.{1}.{7} {6}, {3}, {4}, {6};
      wmma.store.d.sync.aligned.{0}.{1}.{5} [%out+8192], {6}, 48;)",
                                  layout, fmt::format("m{}n{}k16", m, n), bytes ? "s8" : "f16",
                                  registers('a', 0, bytes ? m / 8 : 8),
                                  registers('b', 0, bytes ? n / 8 : 8), bytes ? "s32" : "f32",
                                  registers('r', 0, 8), bytes ? "s32.s8.s8.s32" : "f32.f32")),
          {32});
  const auto value = [](unsigned index) { return static_cast<int>(index * index % 23) - 11; };
  for (unsigned index = 0; index < 2048; ++index) {
    bytes
        ? gpu.write<std::int8_t>(index, {static_cast<std::int8_t>(value(index))})
        : gpu.write<std::uint16_t>(std::uint64_t{2} * index,
                                   {static_cast<std::uint16_t>(simt::Half::encode(value(index)))});
  }
  REQUIRE(gpu.run());
  unsigned wrong = 0;
  for (unsigned index = 0; index < m * n; ++index) {
    int sum = 0;
    for (unsigned k = 0; k < 16; ++k)
      sum += value(at(index / n, k)) * value((bytes ? 256 : 128) + at(k, index % n));
    const auto expected = bytes ? static_cast<std::uint32_t>(sum)
                                : std::bit_cast<std::uint32_t>(static_cast<float>(sum));
    wrong += gpu.read(8192 + 4 * at(index / n, index % n), 4) != expected;
  }
  CHECK(wrong == 0);
}

TEST_CASE("mma's fragments lie as the manual has them") {
  // A is the identity in its first eight rows, so that D is B there.
  CHECK(results_of(R"(.reg .b32 a<2>, b<2>;
      shr.u32 %r1, %t, 2; and.b32 %r2, %t, 3; cvt.rn.f32.u32 b0, %t; add.f32 b1, b0, 100.0;
      set.eq.f32.u32 a0, %r1, %r2; add.u32 %r2, %r2, 4; set.eq.f32.u32 a1, %r1, %r2;
      mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {_, %r0, _, _}, {a0, 0, a1, 0}, {b0, b1}, {0, 0, 0, 0};
      cvt.rzi.u32.f32 %r0, %r0;)") == each(32, [](unsigned t) {
          const unsigned row = t / 4;
          const unsigned column = t % 4 * 2 + 1;
          return 4 * column + row % 4 + 100 * (row / 4);
        }));
}

TEST_CASE("A tensor core cuts off what lies 25 bits below its greatest term") {
  // Every element of A is the same, and of B, so D is C and k equal products.
  check_examples({
      {"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%r0, _, _, _}, {0x0C000C00, 0}, "
       "{0x08000800}, {1.0, 0, 0, 0}",
       0x3F800002},
      {"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%r0, _, _, _}, {0x0BFF0BFF, 0}, "
       "{0x08000800}, {1.0, 0, 0, 0}",
       0x3F800000},
      {"mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%r0, _}, {0x3C003C00, 0}, {0x40004000}, "
       "{0x3C00, 0}",
       0x4C004C40},
      {"mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%x0, _}, {1.5}, {2.0}, {4.0, 0.0}",
       0x4030000000000000},
      {"mma.sync.aligned.m8n8k4.col.row.f32.f16.f16.f16 {%r0, _, _, _, _, _, _, _}, {0x3C003C00, "
       "0x3C003C00}, "
       "{0x40004000, 0x40004000}, {0x3C003C00, 0x3C003C00, 0, 0}",
       0x41100000},
      {"mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32 {%r0, _, _, _}, {0x38, 0, 0, 0}, "
       "{0x3A, 0}, {33554432.0, 0, 0, 0}",
       0x4C000001},
      {"mma.sync.aligned.m8n8k32.row.col.s32.s4.u4.s32 {%r0, _}, {-1}, {-1}, {0, 0}", 0xFFFFFE20},
      {"mma.sync.aligned.m8n8k16.row.col.satfinite.s32.u8.u8.s32 {%r0, _}, {-1}, {-1}, "
       "{0x7FFF0000, 0}",
       0x7FFFFFFF},
      {"mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc {%r0, _}, {0xFF}, {0xF}, {1, 0}",
       17},
  });
  CHECK_THROWS_WITH(module_with("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {_, _, _, _}, "
                                "{0, 0}, {0, 0}, {0, 0, 0, 0};"),
                    Catch::Contains("matrix A takes 4 registers here, not 2"));
}

TEST_CASE("Matrices of halves move between shared memory and lanes") {
  const std::string start = R"(.shared .align 16 .b8 tile[512];
      mov.u32 %r1, tile; mad.lo.u32 %r1, %t, 16, %r1;
      mad.lo.u32 %r2, %t, 0x20002, 0x10000; add.u32 %r3, %r2, 0x400040;
      stmatrix.sync.aligned.m8n8.x2.shared.b16 [%r1], {%r2, %r3};)";
  const auto turned = [](unsigned t) { return (t % 4 * 16 + t / 4) * 0x10001 + 0x80000; };
  CHECK(
      results_of(start +
                 "mov.u32 %r1, tile; mad.lo.u32 %r1, %t, 4, %r1; ld.shared.b32 %r0, [%r1+128];") ==
      each(32, [](unsigned t) { return t * 0x20002 + 0x410040; }));
  CHECK(results_of(start + "ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%r0}, [%r1];") ==
        each(32, turned));
  CHECK(results_of(start + "movmatrix.sync.aligned.m8n8.trans.b16 %r0, %r2;") == each(32, turned));

  Gpu gpu(module_with(start +
                      "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%r4, %r5, %r6, %r7}, [%r1+16];"),
          {32});
  REQUIRE_FALSE(gpu.run());
  CHECK(gpu.fault->lane == 31);
}

}  // namespace
}  // namespace uvasim::ptx::testing
