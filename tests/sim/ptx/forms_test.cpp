// Forms that compilers do not write today, but that ptxas accepts.

#include <catch2/catch.hpp>

#include "tests/sim/ptx/harness.hpp"

namespace uvasim::ptx::testing {
namespace {

TEST_CASE("Each thread has its own copy of a module's local variable, beside its kernel's") {
  CHECK(results_of(R"(.local .u32 mine;
    st.local.u32 [everyones], %t; st.local.u32 [mine], 100;
    ld.local.u32 %r0, [everyones]; ld.local.u32 %r1, [mine]; add.u32 %r0, %r0, %r1;)",
                   32, ".local .u32 everyones;") == each(32, [](unsigned t) { return t + 100; }));
}

TEST_CASE("A prototype needs no semicolon") {
  CHECK(results_of("call (%r0), three, ();", 1,
                   ".func (.reg .u32 r) three() .func (.reg .u32 r) three() { mov.u32 r, 3; ret; }")
            .at(0) == 3);
}

TEST_CASE("A register may be read with an offset, which does not change it") {
  CHECK(results_of("mov.u32 %r1, %t; add.u32 %r0, %r1+5, %r1;") ==
        each(32, [](unsigned t) { return 2 * t + 5; }));
  CHECK_THROWS_WITH(results_of("mov.u32 %r0+1, 0;"), Catch::Contains("cannot have an offset"));
}

TEST_CASE("A vector of registers is passed and unpacked into as a whole") {
  CHECK(results_of(".reg .v2 .u32 %v; mov.v2.u32 %v, {10, %t}; call (%r0), less, (%v);", 4,
                   ".func (.reg .u32 s) less(.reg .v2 .u32 a) { sub.u32 s, a.x, a.y; ret; }") ==
        each(4, [](unsigned t) { return 10 - t; }));
  CHECK(result_of(
            ".reg .v2 .b16 %v; mov.b32 %r1, 0x20001; mov.b32 %v, %r1; cvt.u32.u16 %r0, %v.y;") ==
        2);
}

}  // namespace
}  // namespace uvasim::ptx::testing
