#include <catch2/catch.hpp>

#include "tests/sim/ptx/harness.hpp"

namespace uvasim::ptx::testing {
namespace {

const std::string tile_and_input = R"(.shared .align 16 .b8 tile[2048]; .shared .align 8 .b64 gate;
    mad.wide.u32 %x1, %t, 16, %out; add.u32 %r2, %t, 100; st.global.v4.b32 [%x1], {%t, %r2, %t, %r2};
    mov.u32 %r1, tile; mad.lo.u32 %r1, %t, 16, %r1; st.shared.v4.b32 [%r1], {7, 7, 7, 7};
    setp.eq.u32 %p0, %t, 0;)";

TEST_CASE("An asynchronous copy brings the bytes that it is asked for, and zeros after them") {
  const std::string end =
      "cp.async.commit_group; cp.async.wait_group 0; ld.shared.b32 %r0, [%r1+4];";
  CHECK(results_of(tile_and_input + "@!%p0 cp.async.ca.shared.global [%r1+4], [%x1+8], 4;" + end) ==
        each(32, [](unsigned t) { return t == 0 ? 7 : t; }));
  CHECK(results_of(tile_and_input + "cp.async.cg.shared.global [%r1], [%x1], 16, %t;" + end) ==
        each(32, [](unsigned t) { return t <= 4 ? 0 : t + 100; }));
  CHECK(results_of(tile_and_input + "cp.async.ca.shared.global [%r1], [%x1], 8, %p0;" + end) ==
        each(32, [](unsigned t) { return t == 0 ? 0 : t + 100; }));
}

TEST_CASE("A bulk copy completes a phase of an mbarrier, and can go back") {
  CHECK(results_of(tile_and_input + R"(
      @%p0 mbarrier.init.shared.b64 [gate], 2; bar.sync 0;
      setp.lt.u32 %p1, %t, 2; mad.wide.u32 %x2, %t, 528, %out; mov.u32 %r3, tile; mad.lo.u32 %r3, %t, 528, %r3;
      @%p1 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%r3], [%x2], 528, [gate];
      @%p1 mbarrier.arrive.expect_tx.shared.b64 _, [gate], 528;
    spin: mbarrier.try_wait.parity.shared.b64 %p2, [gate], 0; @!%p2 bra spin;
      @%p0 cp.async.bulk.global.shared::cta.bulk_group [%out+8192], [tile+16], 1072;
      cp.async.bulk.commit_group; cp.async.bulk.wait_group 0; bar.sync 0;
      ld.global.b32 %r0, [%x1+8196];)",
                   96) == each(96, [](unsigned t) { return t < 65   ? t + 101
                                                           : t < 67 ? 7
                                                                    : 0; }));
}

TEST_CASE("An mbarrier holds threads until all have arrived, phase after phase") {
  CHECK(results_of(tile_and_input + R"(
      @%p0 mbarrier.init.shared.b64 [gate], 64; bar.sync 0;
      cvta.shared.u64 %x2, gate; mov.u32 %r4, 0;
    again: red.shared.add.u32 [tile], 1; mbarrier.arrive.b64 %x3, [%x2];
    spin: mbarrier.test_wait.b64 %p1, [%x2], %x3; @!%p1 bra spin;
      ld.shared.u32 %r0, [tile]; add.u32 %r4, %r4, 1; setp.lt.u32 %p1, %r4, 3; @%p1 bra again;)",
                   64) == each(64, [](unsigned) { return 7 + 3 * 64; }));
  CHECK(results_of(tile_and_input + R"(@%p0 mbarrier.init.shared.b64 [gate], 100;
      mbarrier.arrive_drop.noComplete.shared.b64 %x3, [gate], 2; mbarrier.pending_count.b64 %r0, %x3;)") ==
        each(32, [](unsigned t) { return 100 - 2 * t; }));
}

TEST_CASE("Copies and mbarriers stay within shared memory") {
  const auto [body, message] = GENERATE(table<std::string, std::string>({
      {"cp.async.cg.shared.global [%r1+4096], [%x1], 16;", "is beyond"},
      {"cp.async.ca.shared.global [%r1], [%x1+4], 8;", "misaligned"},
      {"cp.async.bulk.global.shared::cta.bulk_group [%out], [tile], 4096;", "go beyond"},
      {"cp.async.bulk.global.shared::cta.bulk_group [%out], [tile], 8;", "multiples of 16"},
      {"mbarrier.init.shared.b64 [tile+8192], 1;", "is beyond"},
      {"mbarrier.init.shared.b64 [gate], 1; mbarrier.arrive.shared.b64 _, [gate], 2;",
       "awaits 1 arrivals, but gets 2"},
  }));
  Gpu gpu(module_with(tile_and_input + body), {32});
  REQUIRE_FALSE(gpu.run());
  CHECK_THAT(gpu.fault->message, Catch::Contains(message));
}

}  // namespace
}  // namespace uvasim::ptx::testing
