#include <fmt/format.h>

#include "tests/inspect/planted.hpp"

namespace uvasim::end_to_end {
namespace {

using Catch::Contains;

json check_kernel(const std::string& kernel, int status, const Words& options = {}) {
  return check_planted(fmt::format(R"(
buffers:
  data: {{type: s32, count: 100, memory: gpu0}}
  zeros: {{type: s32, count: 128, memory: gpu0, fill: 0}}
steps: [launch: {{kernel: {}, grid: 2, block: 64, shared: {}, args: [data, zeros]}}])",
                                   kernel, kernel.starts_with("beyond_dynamic") ? 256 : 0),
                       status, options);
}

std::string message_of(const std::string& kernel) {
  const json findings = check_kernel(kernel + "_wrong", 3).at("findings");
  REQUIRE(findings.size() == 1);
  return findings.at(0).at("message");
}

/// "planted.cu:N", for the first line after the kernel's name that holds `text`.
std::string line_in(const std::string& kernel, const std::string& text) {
  const std::string source = project_file("tests/inspect/kernels/planted.cu");
  const std::string before = source.substr(0, source.find(text, source.find(kernel)));
  return fmt::format("planted.cu:{} ", std::count(before.begin(), before.end(), '\n') + 1);
}

TEST_CASE("each planted bug is found, and its correct twin is silent") {
  const std::map<std::string, Words> planted{
      {"out_of_bounds",
       {"into_padding", "far_away", "into_shared_neighbour", "into_shared_padding",
        "beyond_dynamic_shared", "into_local_padding", "into_next_variable"}},
      {"uninitialised_read", {"never_written", "counter_not_cleared", "shared_half_written"}},
      {"race",
       {"no_barrier_before_read",
        "no_barrier_before_write",
        "warp_in_lockstep",
        "half_a_warp_meets",
        "lost_update",
        "barrier_across_blocks",
        "bytes_of_one_word",
        "cleared_while_counting",
        "read_while_counting",
        "narrow_atomics",
        "writer_has_no_fence",
        "reader_has_no_fence",
        "narrow_fence",
        "relaxed_for_acquire",
        "lock_without_fences",
        "last_block_sums",
        "producer_arrives_early",
        "generic_pointers",
        "copy_without_barrier",
        "copy_not_awaited",
        "copy_in_spared_group",
        "copy_awaited_after_barrier"}},
      {"divergent_barrier", {"some_lanes_skip", "a_warp_skips", "two_barriers", "uneven_loop"}}};
  const Words options = GENERATE(Words{}, Words{"--functional"});
  for (const auto& entry : planted) {
    for (const std::string& kernel : entry.second) {
      CAPTURE(kernel, options);
      CHECK(kinds_in(check_kernel(kernel + "_wrong", 3, options)) == Kinds{entry.first});
      CHECK(kinds_in(check_kernel(kernel + "_right", 0, options)).empty());
    }
  }
}

TEST_CASE("a race names the variable, and both threads with their lines") {
  const std::string kernel = "no_barrier_before_write";
  const std::string message = message_of(kernel);
  CHECK_THAT(message, Contains("offset 0 of shared variable 'tile'"));
  CHECK_THAT(message, Contains("a read by thread (") && Contains(line_in(kernel, "= tile[0]")));
  CHECK_THAT(message, Contains("a write of system scope by thread (0, 0, 0) of block ("));
  CHECK_THAT(message_of("warp_in_lockstep"), Contains(line_in("warp_in_lockstep", "tile[T] = T")));
}

TEST_CASE("a race says when a scope, a fence or a missing wait is to blame") {
  CHECK_THAT(message_of("narrow_atomics"),
             Contains("a scope is too narrow") && Contains("an atomic of block scope"));
  CHECK_THAT(message_of("narrow_fence"), Contains("a fence of block scope orders nothing"));
  CHECK_THAT(message_of("reader_has_no_fence"), Contains("saw a flag, but no fence"));
  CHECK_THAT(message_of("copy_not_awaited"), Contains("copy that its thread has not waited for"));
}

TEST_CASE("an overrun says of what, and counts the threads that did it") {
  const json result = check_kernel("into_padding_wrong", 3);
  CHECK(result.at("status") == "ok");
  CHECK_THAT(result.at("findings").at(0).at("message"),
             Contains("4 bytes at offset 400 of buffer 'data', which has 400 bytes") &&
                 Contains("thread (36, 0, 0) of block (1, 0, 0)"));
  CHECK(check_kernel("into_shared_padding_wrong", 3).at("findings").at(0).at("count") == 8);
  CHECK_THAT(message_of("into_shared_neighbour"),
             Contains("offset 256 of shared variable 'first'"));
}

}  // namespace
}  // namespace uvasim::end_to_end
