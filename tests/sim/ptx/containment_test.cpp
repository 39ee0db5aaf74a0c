// However wrong a kernel is, it gets a fault or a located error, and the simulator comes to no
// harm.

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "sim/base/units.hpp"
#include "sim/ptx/execute/launch_values.hpp"
#include "tests/sim/ptx/harness.hpp"

namespace uvasim::ptx::testing {
namespace {

const std::string own_memories = R"(
    .shared .align 16 .b8 s[256]; .const .align 16 .b8 c[24];
    .extern .func (.param .b32 r) vprintf(.param .b64 format, .param .b64 arguments);
    .extern .func free(.param .b64 block);
    .func deep() { .local .b8 frame[400000]; st.local.b8 [frame], 0; call deep; }
    .func (.reg .b32 r) pair(.reg .b32 a, .reg .b32 b) { ret; })";

/// `pattern` for each number below `count`, which {0} stands for.
std::string for_each_number(unsigned count, std::string_view pattern) {
  std::string text;
  for (unsigned number = 0; number < count; ++number) {
    text += fmt::format(fmt::runtime(pattern), number);
  }
  return text;
}

TEST_CASE("An access at or past the end of a memory is a fault") {
  constexpr FaultKind illegal = FaultKind::illegal_address;
  constexpr FaultKind misaligned = FaultKind::misaligned_address;
  const std::string fragment = "{%r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7}";
  const auto [body, kind] = GENERATE_COPY(table<std::string, FaultKind>({
      {"st.shared.u32 [s+-4], 0;", illegal},
      {"st.shared.v4.u32 [s+0xFFFFFFF0], {0, 0, 0, 0};", illegal},
      {"ld.shared.v4.u64 {%x0, %x1, %x2, %x3}, [s+256];", illegal},
      {"ld.shared.v2.u32 {%r0, %r1}, [s+252];", misaligned},
      {"atom.shared.add.u64 %x0, [s+256], 1;", illegal},
      {"mad.lo.u32 %r1, %t, 4, 196; st.shared.u32 [%r1], %r1; ld.shared.u32 %r0, [s];", illegal},
      {"ld.const.v4.u32 {%r0, %r1, %r2, %r3}, [c+16];", illegal},
      {"ld.const.u32 %r0, [c+-4];", illegal},
      {"ld.param.v2.u64 {%x0, %x1}, [out];", illegal},
      {"ld.param.u8 %r0, [out+0xFFFFFFFF];", illegal},
      {".local .align 16 .b8 l[16]; st.local.v4.u64 [l], {0, 0, 0, 0};", illegal},
      {"alloca.u64 %x0, 16; st.local.u8 [%x0+16], 0;", illegal},
      {"stackrestore.u64 -64; alloca.u64 %x0, 64; st.local.u8 [%x0], 0;", illegal},
      {"cvta.shared.u64 %x0, s; st.u64 [%x0+0xFFFFFFF8], 0;", illegal},
      {"cvta.local.u64 %x0, 0; atom.exch.b32 %r0, [%x0], 0;", illegal},
      {"cvta.const.u64 %x0, c; red.add.u32 [%x0], 1;", illegal},
      {"ldmatrix.sync.aligned.m8n8.x1.b16 {%r0}, [s+256];", illegal},
      {"stmatrix.sync.aligned.m8n8.x1.b16 [s+248], {%r0};", misaligned},
      {"wmma.load.a.sync.aligned.row.m16n16k16.shared.f16 " + fragment + ", [s], -16;", illegal},
      {"wmma.store.d.sync.aligned.row.m16n16k16.f32 [c], " + fragment + ", 0;", illegal},
      {"cp.async.ca.shared.global [s+-16], [%out], 16, 99;", illegal},
      {"cp.async.bulk.global.shared::cta.bulk_group [%out], [s+-16], -16;", illegal},
      {"mbarrier.init.shared.b64 [s+-8], 1;", illegal},
      {"tex.1d.v4.f32.s32 {%r0, %r1, %r2, %r3}, [%out, {0}];", illegal},
      {"suq.width.b32 %r0, [%out]; st.u32 [%out], %r0;", illegal},
      {"cvta.const.u64 %x0, c; add.u64 %x0, %x0, 24; call (%r0), vprintf, (%x0, 0);", illegal},
      {"st.shared.u32 [s], 0x6425; cvta.shared.u64 %x0, s; add.u64 %x1, %x0, 256;"
       "call (%r0), vprintf, (%x0, %x1);",
       illegal},
      {"call free, (%out);", illegal},
      {"call deep;", illegal},
      {"mov.u64 %x0, pair; shape: .callprototype _ (); call %x0, (), shape;", illegal},
      {"mov.u64 %x0, k; shape: .callprototype _ (); call %x0, (%out), shape;", illegal},
      {"ways: .branchtargets a; brx.idx -1, ways; a:", FaultKind::trap},
      {"sub.u32 %r0, %t, 1; bar.sync %r0;", FaultKind::trap},
  }));
  CAPTURE(body);
  Gpu gpu(module_with(body, own_memories), {32});
  REQUIRE_FALSE(gpu.run());
  REQUIRE(gpu.fault);
  CHECK(name_of(gpu.fault->kind) == name_of(kind));
}

TEST_CASE("What would be undefined on the host has the chip's result") {
  check_examples({
      {"div.s32 %r0, -2147483648, -1", 0x8000'0000},
      {"rem.s64 %x0, 1 << 63, -1", 0},
      {"div.u64 %x0, 1, 0", ~0ULL},
      {"shl.b32 %r0, 1, -1", 0},
      {"shr.s64 %x0, -2, 64", ~0ULL},
      {"bfi.b32 %r0, -1, 0, 255, 255", 0},
      {"fns.b32 %r0, -1, 99, -2147483648", 0xFFFF'FFFF},
      {"cvt.rzi.u64.f64 %x0, 1e300", ~0ULL},
      {"shfl.sync.idx.b32 %r0, %t, -1, 31, -1", 31},
  });
}

TEST_CASE("Printing counts against the launch's memory until it is done") {
  const auto run = [](unsigned percent_signs) {
    Gpu gpu(module_with("again: call (%r0), vprintf, (%out, 0); add.u32 %t, %t, 32;"
                        "setp.lt.u32 %p0, %t, 3200; @%p0 bra again;",
                        own_memories),
            {32});
    gpu.write(0, std::vector<char>(percent_signs, '%'));
    const std::shared_ptr<LaunchValues> values = LaunchValues::of(gpu.launch);
    REQUIRE(values->budget.charge(2 * GiB - 1 * MiB));
    gpu.run();
    return gpu.fault;
  };
  CHECK_FALSE(run(20));
  CHECK(run(2000).value().kind == FaultKind::out_of_memory);
}

TEST_CASE("What is too large to hold is refused where it is written") {
  const auto [declarations, body, message] = GENERATE(table<std::string, std::string, std::string>({
      {".const .b8 c[65537];", "", "more than 64 KiB"},
      {".global .b8 g[1048576][1048576];", "", "an array's size"},
      {".global .b8 g[2][1073741824] = {{}, {1}};", "", "more than 1 GiB"},
      {for_each_number(257, ".global .b128 g{0}[68719476736];"), "", "more than 256 TiB"},
      {".extern .shared .align 131072 .b8 s[];", "", "at most 64 KiB"},
      {".shared .b8 s[16777217];", "st.shared.u8 [s], 0;", "more than 16 MiB"},
      {".entry other(.param .b8 p[32765]) { ret; }", "", "at most 32764 bytes"},
      {".func f() { ret; } .entry other() { ret; } .alias other, f;", "", "already defined"},
      {"", ".reg .b32 many<2000000000>;", "the number of registers"},
      {"", "mov.u32 %r0, %r" + std::string(100'000, '0') + "1;", "are declared"},
      {"",
       "a: ways: .branchtargets a" + for_each_number(2100, ", a") + ";" +
           for_each_number(2100, "brx.idx %t, ways;"),
       "targets in all"},
      {"",
       ".reg .b32 v<4200>;" + for_each_number(4200, "@%p0 bra a{0}; a{0}:") +
           for_each_number(4200, "st.global.b32 [%out], v{0};"),
       "too many registers live"},
  }));
  CAPTURE(message);
  try {
    module_with(body, declarations)->find_kernel("k")->require_supported();
    FAIL("it was accepted");
  } catch (const InputError& error) {
    CHECK_THAT(error.message(), Catch::Contains(message));
    CHECK(error.where().line >= 3);
  }
}

TEST_CASE("Thousands of registers may be live at once, and share places afterwards") {
  const std::string round = for_each_number(3000,
                                            "ld.volatile.global.u32 v{0}, [%out]; "
                                            "add.u32 v{0}, v{0}, {0};") +
                            "bar.sync 0;" + for_each_number(3000, "add.u32 %r0, %r0, v{0};");
  const std::string scope = "{ .reg .b32 v<3000>;" + round + "}";
  Gpu gpu(module_with("mov.u32 %r0, 0;" + scope + scope + "st.global.u32 [%out], %r0;"), {1});
  REQUIRE(gpu.run());
  CHECK(gpu.read(0, 4) == 3000 * 2999);
  CHECK(gpu.launch.kernel->program->slots_in(Bank::frame) < 3100);
}

TEST_CASE("vmad negates its product or its addend") {
  check_examples({
      {"mov.b32 %r1, 0x0305; vmad.s32.u32.u32 %r0, -%r1.b1, %r1.b0, 1", 0xFFFF'FFF2},
      {"mov.b32 %r1, 5; vmad.s32.u32.u32.sat %r0, -%r1, -%r1, -%r1", 20},
      {"mov.b32 %r1, 0x10000; vmad.s32.u32.u32.sat %r0, %r1, -%r1, 0", 0x8000'0000},
  });
  CHECK_THROWS_WITH(module_with("vmad.s32.s32.s32.po %r0, -%r1, %r2, %r3;"),
                    Catch::Contains("at most one of"));
  CHECK_THROWS_WITH(module_with("vmad.s32.s32.s32 -%r0, %r1, %r2, %r3;"),
                    Catch::Contains("negated"));
}

}  // namespace
}  // namespace uvasim::ptx::testing
