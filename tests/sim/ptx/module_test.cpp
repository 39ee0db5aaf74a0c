#include <catch2/catch.hpp>

#include "tests/sim/ptx/harness.hpp"

namespace uvasim::ptx::testing {
namespace {

TEST_CASE("A mistake is reported where it is") {
  const auto [body, column, message] = GENERATE(table<std::string, unsigned, std::string>({
      {"addd.u32 %r0, 1, 2;", 1, "unknown instruction 'addd'; did you mean 'add"},
      {"ld.globel.u32 %r0, [%out];", 1, "did you mean 'global'?"},
      {"mul.u32 %r0, 1, 2;", 1, "the nearest form is mul.lo"},
      {"cvt.f32.f64 %r0, %x0;", 1, "needs a rounding"},
      {"add.u32 %r0, 1;", 1, "takes 3 operands, not 2"},
      {"add.u32 %r0, %x0, 1;", 14, "'%x0' is a .b64 register, but a .u32 is needed"},
      {"add.u32 %r0, %r16, 1;", 14, "only %r0 to %r15 are declared"},
      {"mov.u32 %r0, %tid.w;", 14, "did you mean '%tid."},
      {"mov.u32 %tid.x, 1;", 9, "cannot be written"},
      {"mov.u32 %r0, 1.5;", 14, "not a .u32 value"},
      {"mov.u32 %r0, 1 / 0;", 16, "has no value"},
      {"mov.u32 %r0, 0x;", 14, "not a valid number"},
      {"@%r0 ret;", 2, "a .pred is needed"},
      {"again: bra agian;", 12, "did you mean 'again'?"},
      {"a: a: ret;", 4, "already defined"},
      {"ld.global.v2.u32 {%r0}, [%out];", 18, "a vector of 2"},
      {"ld.shared.u32 %r0, [out];", 21, "'out' is a .param variable"},
      {"st.param.u32 [out], 1;", 15, "cannot be written"},
      {"call k, (%out);", 6, "is a kernel"},
      {"mov.u32 %r0, 1 ret;", 16, "expected ',' or ';'"},
      {".local .b8 huge[1000000];", 12, "more than 512 KiB"},
      {"/* ret;", 1, "never closed"},
      {std::string(300, '{'), 201, "nested too deeply"},
  }));
  CAPTURE(body);
  try {
    module_with(body);
    FAIL("it was accepted");
  } catch (const InputError& error) {
    CHECK_THAT(error.message(), Catch::Contains(message));
    CHECK(error.where().line == 10);
    CHECK(error.where().column == column);
  }
}

const std::string as_compilers_write = R"(.address_size 64
  .file 1 "kernel.cu", 1700000000, 99
  .extern .shared .align 16 .b8 dynamic[];
  .visible .entry k(.param .u64 .ptr .global .align 16 in, .param .s8 small,
                    .param .align 8 .b8 record[12], .param .f32 scale)
  .maxntid 128, 2, 1 .minnctapersm 2 {
    .reg .v2 .b32 pair; .reg .b64 %rd<2>; .shared .align 4 .b8 fixed[20];
    .pragma "nounroll";
    .loc 1 42 3, function_name $L__name, inlined_at 1 7 1
    ld.param.u64 %rd1, [in]; ld.shared.v2.b32 pair, [dynamic];
    { .reg .b32 %rd1; mov.b32 %rd1, pair.y; st.shared.b32 [fixed], { %rd1 }; }
  }
  .section .debug_str { $L__name: .b8 107, 0 }
)";

TEST_CASE("A kernel describes its parameters, bounds and lines") {
  const auto module = module_of(as_compilers_write);
  const Kernel& kernel = module->kernels().front();
  REQUIRE(kernel.parameters.size() == 4);
  CHECK(kernel.parameters[1].is_signed);
  CHECK(kernel.parameters[2].is_array);
  CHECK(kernel.parameters[2].offset == 16);
  CHECK(kernel.parameters[3].is_float);
  CHECK(kernel.parameter_bytes == 32);
  CHECK(kernel.static_shared_bytes == 20);
  CHECK(kernel.max_threads == 256);
  const Line line = kernel.line_of(0);
  CHECK(line.ptx.line == 12);
  CHECK(line.source_file == "kernel.cu");
  CHECK(line.source_line == 42);
}

TEST_CASE("A file that is cut short anywhere is loaded or refused") {
  std::size_t refused = 0;
  for (std::size_t length = 0; length < as_compilers_write.size(); ++length) {
    try {
      module_of(as_compilers_write.substr(0, length));
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > as_compilers_write.size() * 9 / 10);
  CHECK_THROWS_WITH(load_module({"empty.ptx", ""}), Catch::Contains("expected '.version'"));
}

TEST_CASE("What is not supported spoils only the kernels that reach it") {
  const auto module = module_of(R"(.extern .func far(.param .b64 p);
    .func groups() { .reg .b32 r; tcgen05.fence::after_thread_sync; }
    .entry fine() { ret; }
    .entry calls_groups() { call groups; }
    .entry calls_far() { call far, (0); })");
  CHECK_NOTHROW(module->find_kernel("fine")->require_supported());
  CHECK_THROWS_WITH(module->find_kernel("calls_groups")->require_supported(),
                    Catch::Contains("test.ptx:4:35") &&
                        Catch::Contains("'tcgen05.fence::after_thread_sync' is not supported"));
  CHECK_THROWS_WITH(module->find_kernel("calls_far")->require_supported(),
                    Catch::Contains("'far'"));
}

TEST_CASE("A module that is checked on use keeps a mistake until its kernel is asked for") {
  const auto module = load_module(
      {"lazy.ptx", ".version 9.0 .target sm_90 .entry a() { oops; } .entry b() { ret; }"},
      Checking::on_use);
  CHECK(module->kernel_names().size() == 2);
  CHECK_NOTHROW(module->find_kernel("b")->require_supported());
  CHECK_THROWS_WITH(module->find_kernel("a")->require_supported(),
                    Catch::Contains("lazy.ptx:1:41") && Catch::Contains("'oops'"));
}

TEST_CASE("A cluster is one block, whose reserved shared memory starts as zero") {
  Gpu gpu(
      module_with(R"(mov.u32 %r1, %reserved_smem_offset_1; atom.shared.add.u32 %r2, [%r1+1020], 5;
      barrier.cluster.arrive; barrier.cluster.wait; mov.u32 %r3, %clusterid.x; mov.u32 %r4, %cluster_nctarank;
      ld.shared.u32 %r2, [%r1+1020]; st.global.v4.u32 [%out], {%r2, %r3, %r4, 0};)"),
      {64}, {3});
  REQUIRE(gpu.run());
  CHECK(each(3, [&](unsigned index) { return gpu.read(std::uint64_t{4} * index, 4); }) ==
        std::vector<std::uint32_t>{320, 2, 1});
}

TEST_CASE("A kernel knows which parameters it may write through") {
  const auto [body, first, second] = GENERATE(table<std::string, bool, bool>({
      {"ld.global.u64 v, [a]; st.global.u64 [b], v;", false, true},
      {"ld.global.u64 v, [a]; shl.b64 w, v, 3; add.s64 x, b, w; red.global.add.u32 [x], 1;", false,
       true},
      {"st.global.u64 [b], a;", true, true},
      {"ld.global.u64 v, [b]; st.u32 [v], 0;", true, true},
      {"ld.global.u64 v, [a]; st.shared.u64 [0], v;", false, false},
  }));
  const auto module = module_of(
      ".entry k(.param .u64 pa, .param .u64 pb) { .reg .b64 a, b, v, w, x;"
      "ld.param.u64 a, [pa]; ld.param.u64 b, [pb];" +
      body + "}");
  CAPTURE(body);
  CHECK(module->kernels()[0].pointer_uses.may_write_through(0) == first);
  CHECK(module->kernels()[0].pointer_uses.may_write_through(8) == second);
}

TEST_CASE("A kernel knows what it may read, leave in memory, and reach by stored pointers") {
  const auto [body, reads_a, keeps_a, follows] = GENERATE(table<std::string, bool, bool, bool>({
      {"ld.global.u64 v, [a]; st.global.u64 [b], v;", true, false, false},
      {"ld.global.u64 v, [b]; st.global.u64 [a], v;", false, false, false},
      {"red.global.add.u32 [a], 1;", true, false, false},
      {"st.global.u64 [b], a;", false, true, false},
      {"ld.global.u64 v, [b]; st.u32 [v], 0;", false, false, true},
      {"ld.global.u64 v, [b]; shl.b64 w, v, 3; st.global.u32 [w], 0;", false, false, true},
      {"st.shared.u64 [0], a; bar.sync 0; ld.shared.u64 v, [8]; ld.u64 w, [v];"
       "st.global.u64 [b], w;",
       true, true, true},
      {"mov.u64 v, table; st.global.u32 [v], 0;", false, false, false},
  }));
  const auto module = module_of(
      ".global .u32 table[4]; .entry k(.param .u64 pa, .param .u64 pb) { .reg .b64 a, b, v, w;"
      "ld.param.u64 a, [pa]; ld.param.u64 b, [pb];" +
      body + "}");
  const PointerUses& uses = module->kernels()[0].pointer_uses;
  CAPTURE(body);
  CHECK(uses.may_read_through(0) == reads_a);
  CHECK(uses.may_keep(0) == keeps_a);
  CHECK(uses.may_follow_pointers() == follows);
}

}  // namespace
}  // namespace uvasim::ptx::testing
