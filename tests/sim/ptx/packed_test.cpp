#include <catch2/catch.hpp>

#include "sim/ptx/instructions/float_format.hpp"
#include "sim/ptx/simt/half.hpp"
#include "tests/sim/ptx/harness.hpp"

namespace uvasim::ptx::testing {
namespace {

template <class Format>
void check_against_software(FloatFormat slow) {
  std::uint32_t wrong = 0;
  for (std::uint32_t bits = 0; bits < Format::infinity; ++bits) {
    const double value = slow.decode(bits);
    const double tie = (value + slow.decode(bits + 1)) / 2;
    wrong += Format::decode(bits | Format::sign) != -value;
    for (const double each : {value, -tie, std::nextafter(tie, 0.0), std::nextafter(tie, 1e300)}) {
      wrong += Format::encode(each) != slow.encode(each, Rounding::nearest);
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE(
    "The quick conversions of 16-bit floats agree with the general ones at every value and tie") {
  check_against_software<simt::Half>(FloatFormat::of(Type::f16));
  check_against_software<simt::BrainFloat>(FloatFormat::of(Type::bf16));
}

TEST_CASE("Arithmetic on halves rounds once, and treats each of a pair alone") {
  check_examples({
      {"add.f16x2 %r0, 0x68003C00, 0x3C003C00", 0x68004000},  // 2048 + 1 ties to even
      {"sub.f16 %h0, 0x7C00, 0x7C00", 0x7FFF},
      {"mul.f16x2 %r0, 0x7BFF0400, 0x40003800", 0x7C000200},
      {"mul.ftz.f16 %h0, 0x0400, 0xB800", 0x8000},
      {"mul.sat.f16x2 %r0, 0xBC004000, 0x3C003C00", 0x00003C00},
      {"fma.rn.relu.f16x2 %r0, 0xBC007E00, 0x3C003C00, 0", 0x00007FFF},
      {"fma.rn.bf16 %h0, 0x3FC0, 0x3F83, 0", 0x3FC4},
      {"fma.rn.bf16 %h0, 0x3FC0, 0x3F83, 1", 0x3FC5},  // the least subnormal breaks the tie
      {"neg.bf16x2 %r0, 0x3F808000", 0xBF800000},
      {"min.f16x2 %r0, 0x7E000000, 0x3C008000", 0x3C008000},
      {"max.NaN.bf16 %h0, 0x7FC0, 0x3F80", 0x7FFF},
      {"min.xorsign.abs.f16 %h0, 0xC000, 0x3C00", 0xBC00},
      {"ex2.approx.f16x2 %r0, 0x4200BC00", 0x48003800},
      {"tanh.approx.bf16 %h0, 0xFF80", 0xBF80},
      {"setp.gt.f16x2 %p1|%p2, 0x40000000, 0x3C003C00; mov.pred %p0, %p2", 1},
      {"set.ltu.u32.bf16x2 %r0, 0x7FC04000, 0x3F803F80", 0xFFFF0000},
      {"set.ge.f16x2.f16x2 %r0, 0x00004000, 0x3C003C00", 0x00003C00},
      {"set.lt.bf16.s32 %h0, -1, 0", 0x3F80},
  });
}

TEST_CASE("Conversions make pairs, 8-bit floats and tf32") {
  check_examples({
      {"cvt.rn.f16x2.f32 %r0, 1.0, -2.0", 0x3C00C000},
      {"cvt.rz.relu.bf16x2.f32 %r0, 0f3F80FFFF, -2.0", 0x3F800000},
      {"cvt.rn.satfinite.f16x2.f32 %r0, 1e9, 0.5", 0x7BFF3800},
      {"cvt.rn.satfinite.e4m3x2.f32 %h0, 1000.0, -0.001953125", 0x7E81},
      {"cvt.rn.satfinite.e5m2x2.f16x2 %h0, 0x7C003D80", 0x7B3E},
      {"cvt.rn.f16x2.e4m3x2 %r0, 0x7E7F", 0x5F007FFF},
      {"cvt.rna.tf32.f32 %r0, 0f3F801000", 0x3F802000},
      {"cvt.rn.tf32.f32 %r0, 0f3F801000", 0x3F800000},
  });
}

TEST_CASE("Video instructions work on the parts that they name") {
  check_examples({
      {"vabsdiff4.u32.u32.u32.add %r0, 0x01FF0305, 0x02000503, 100", 360},
      {"vadd2.s32.s32.s32.sat %r0, 0x7FFF8000, 0x0001FFFF, 0", 0x7FFF8000},
      {"vavrg4.u32.u32.u32 %r0, 0x000102FF, 0x000002FE, 0", 0x000102FF},
      {"vset4.s32.s32.lt %r0, 0xFF000100, 0, 0", 0x01000000},
      {"mov.b32 %r1, 0x04030201; vmax4.u32.u32.u32 %r0.b20, %r1.b0123, 0, -1", 0xFF02FF04},
      {"mov.b32 %r1, 0x80FF; vsub.u32.s32.u32.sat %r0.h1, %r1.b1, 1, 0x12345678", 0x00005678},
      {"vshl.u32.u32.u32.clamp.add %r0, 3, 4, 1", 49},
      {"vmad.s32.s32.s32.shr7 %r0, -256, 3, 128", 0xFFFFFFFB},
  });
}

TEST_CASE("Atomics take halves, vectors and 128 bits") {
  const std::string space =
      GENERATE("mov.u64 %x1, %out;", ".shared .align 16 .b8 s[16]; cvta.shared.u64 %x1, s;");
  const std::string start = space + ".reg .b128 q, r; mov.b128 q, {0, 0}; st.b128 [%x1], q;";
  CHECK(result_of(start + "red.add.noftz.f16x2 [%x1], 0x00013C00; ld.b32 %r0, [%x1]") ==
        0x00205000);
  CHECK(result_of(start + "atom.add.noftz.bf16 %h1, [%x1+2], 0x3F80; ld.b32 %r0, [%x1]") ==
        0x42000000);
  CHECK(result_of(start + "red.add.v2.f32 [%x1], {1.0, 2.0}; ld.b64 %x0, [%x1]") ==
        0x42800000'42000000);
  CHECK(results_of(start + "cvt.u64.u32 %x2, %t; add.u64 %x2, %x2, 7; mov.b128 r, {0, %x2}; "
                           "atom.cas.b128 r, [%x1], q, r;"
                           "mov.b128 {_, %x2}, r; cvt.u32.u64 %r0, %x2;") ==
        each(32, [](unsigned t) { return t == 0 ? 0 : 7; }));
}

}  // namespace
}  // namespace uvasim::ptx::testing
