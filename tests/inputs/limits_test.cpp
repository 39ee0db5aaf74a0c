// Takes its numbers from docs/limits.md, and tries the program at it and just past it.

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <functional>

#include "tests/inputs/limits_page.hpp"

namespace uvasim::end_to_end {
namespace {

using Amount = std::uint64_t;
/// Writes any files, and gives the command.
using Attempt = std::function<std::string(const User&, Amount)>;

void check_refused_past(const std::string& row, const std::string& refusal,
                        const Attempt& attempt) {
  const User user;
  const ProgramOutcome past = with_little_memory(user, attempt(user, stated_limit(row) + 1));
  CAPTURE(row);
  CHECK(past.status == 2);
  CHECK_THAT(past.errors, Catch::Contains(refusal));
}

void check_limit(const std::string& row, const std::string& refusal, const Attempt& attempt) {
  const User user;
  const ProgramOutcome at = with_little_memory(user, attempt(user, stated_limit(row)));
  CAPTURE(row, at.errors);
  CHECK(at.status == 0);
  check_refused_past(row, refusal, attempt);
}

/// Checks a scenario or a trace.
Attempt checking(const std::string& name, const std::function<std::string(Amount)>& text) {
  return [=](const User& user, Amount amount) {
    user.write(name, text(amount));
    return "uvasim check " + name;
  };
}

Attempt scenario_of(const std::function<std::string(Amount)>& text) {
  return checking("s.yaml", text);
}

/// The amount goes into "{0}".
Attempt scenario_of(const std::string& text) {
  return scenario_of([=](Amount amount) { return fmt::format(fmt::runtime(text), amount); });
}

Attempt command(const std::string& line) {
  return
      [=](const User& /*user*/, Amount amount) { return fmt::format(fmt::runtime(line), amount); };
}

Attempt ptx_module(const std::function<std::string(Amount)>& body) {
  return [=](const User& user, Amount amount) {
    user.write("k.ptx", ".version 7.0\n.target sm_80\n.address_size 64\n" + body(amount));
    user.write("s.yaml", "modules: [k.ptx]\nsteps: [launch: {kernel: k, grid: 1, block: 1}]");
    return "uvasim check s.yaml";
  };
}

TEST_CASE("Limits: files") {
  check_refused_past("A text file", "limit of 256 MiB",
                     command("truncate -s {} s.yaml; uvasim check s.yaml"));
  const std::string filled = "echo 'buffers: {{a: {{fill: {{file: data}}}}}}' >s.yaml; ";
  check_refused_past("A data file", "limit of 4 GiB",
                     command(filled + "truncate -s {} data; uvasim check s.yaml"));
  check_limit(
      "A pipe", "limit of 256 MiB",
      command(filled + "ln -s /dev/stdin data; head -c {} /dev/zero | uvasim check s.yaml"));
  CHECK(stated_limit("A text file") == 256U << 20);
  CHECK(stated_limit("A data file") == Amount{4} << 30);
}

TEST_CASE("Limits: what never ends") {
  const std::string line =
      GENERATE("uvasim check /dev/zero", "uvasim litmus /dev/zero",
               "yes 'steps: []' | uvasim check -", "gzip -1 </dev/zero | uvasim check -",
               "(echo ' L 1000,8'; yes | tr -d '\\n') | gzip -1 | uvasim check -",
               R"((printf '[{"ph": "'; yes | tr -d '\n') | gzip -1 | uvasim check -)",
               R"((echo '[{"ph": "X"},'; yes '[],') | gzip -1 | uvasim check -)");
  const ProgramOutcome outcome = with_little_memory(User(), line);
  CAPTURE(line);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.errors, Catch::Contains("longer than") || Catch::Contains("not a trace"));
}

TEST_CASE("Limits: traces") {
  check_limit("A line of a trace", "longer than 4 MiB", checking("t", [](Amount bytes) {
                return " L 1000,8\n" + std::string(bytes, 'x') + "\n";
              }));
  check_limit("Nesting in a JSON", "nested more than", checking("t", [](Amount depth) {
                return R"([{"ph": "X", "cat": "kernel", "ts": 1, "dur": 1},)" +
                       std::string(depth - 1, '[') + std::string(depth, ']');
              }));
  check_limit(
      "Layers", "not a trace",
      command(
          "echo ' L 1000,8' >t; for i in $(seq {}); do gzip t; mv t.gz t; done; uvasim check t"));
}

TEST_CASE("Limits: YAML") {
  check_limit("Lists and mappings", "nested more than", scenario_of([](Amount depth) {
                return "set: " + copies_of("{a: ", depth - 2) + "{}" + std::string(depth - 2, '}');
              }));
  check_limit("Values that aliases", "aliases expand", scenario_of([](Amount values) {
                return "buffers: {a: &list {size: 1, fill: [&one 1" + copies_of(", 1", 994) + "]}" +
                       copies_of(", b@: *list", values / 1000) +
                       copies_of(", c@: {size: *one}", values % 1000) + "}";
              }));
  check_limit("Parentheses", "nested more than", scenario_of([](Amount depth) {
                return "params: {n: " + std::string(depth, '(') + "1" + std::string(depth, ')') +
                       "}";
              }));
  check_limit("Files in a chain", "'extends' goes round", [](const User& user, Amount files) {
    for (Amount file = 1; file <= files; ++file) {
      user.write(fmt::format("{}.yaml", file),
                 file == 1 ? "{}" : fmt::format("extends: {}.yaml", file - 1));
    }
    return fmt::format("uvasim check vector-add --design {}.yaml", files);
  });
  check_limit("Characters in a setting", "a setting's path", scenario_of([](Amount length) {
                return fmt::format("params: {{{0}: 1}}\nset: {{params.{0}: 2}}",
                                   std::string(length - 7, 'n'));
              }));
}

TEST_CASE("Limits: steps") {
  check_limit("Steps of all threads", "may have up to",
              scenario_of("steps: [sync, repeat: {{times: {} - 1, steps: [sync]}}]"));
  check_refused_past("Steps of all threads", "may have up to",
                     scenario_of("steps: [repeat: {{times: {0} - 1, steps: [repeat: {{times: {0} - "
                                 "1, steps: [sync]}}]}}]"));
  check_refused_past(
      "Steps in repeats", fmt::format("unroll to {} ", stated_limit("Steps in repeats")),
      scenario_of("steps: [repeat: {{times: {}, index: i, steps: [delay: {{time: i * 1 ps}}]}}]"));
  check_limit("Repeats within", "nested more than", scenario_of([](Amount depth) {
                return "steps: " + copies_of("[repeat: {times: 1, steps: ", depth) + "[sync]" +
                       copies_of("}]", depth);
              }));
  check_limit("Threads", "threads", scenario_of([](Amount count) {
                return "threads:\n" + copies_of("- steps: [sync]\n", count);
              }));
  check_limit("Processes", "processes", scenario_of([](Amount count) {
                return "threads:\n" + copies_of("- {process: p@, steps: [sync]}\n", count);
              }));
  check_limit("A time", "not between", scenario_of("steps: [delay: {{time: {} * 3600 s}}]"));
  check_limit("A latency", "not between",
              scenario_of("set: {{gpu0.l2_cache.latency: {} * 3600 s}}"));
  check_limit("All delays", "days",
              scenario_of("steps: [repeat: {{times: {}, steps: [delay: {{time: 86400 s}}]}}]"));
}

TEST_CASE("Limits: the machine") {
  const std::string host =
      "platform:\n nodes:\n  cpu: {type: cpu}\n  s0: {type: root_complex}\n  iommu: {type: iommu, "
      "parent: s0}\n";
  check_limit("Nodes", "nodes", scenario_of([&](Amount count) {
                return host + copies_of("  s^: {type: switch, parent: s@}\n", count - 3);
              }));
  check_limit("Links", "links", scenario_of([&](Amount count) {
                constexpr Amount side = 33;
                std::string text =
                    host + copies_of("  f@: {type: fpga, parent: s0}\n", 2 * side) + " links:\n";
                for (Amount link = 0; link < count; ++link) {
                  text += fmt::format("  l{}: {{between: [f{}, f{}]}}\n", link, link % side,
                                      side + link / side);
                }
                return text;
              }));
  check_refused_past("Settings of all",
                     fmt::format("up to {} settings", stated_limit("Settings of all")),
                     scenario_of([&](Amount count) {
                       return host + "  g: &all {type: gpu" + copies_of(", k@: 1", 1000) + "}\n" +
                              copies_of("  g@: *all\n", count / 1000);
                     }));
  check_limit("Entries of a TLB", "not between",
              scenario_of("set: {{iommu.iotlb.ways: 1, iommu.iotlb.entries: {}}}"));
  check_limit("An L2", "not between", scenario_of("set: {{cpu.l2_cache.size: {}}}"));
  check_limit("SMs", "not between", scenario_of("set: {{gpu0.sms: {}}}"));
  check_limit("A node's memory", "not between", scenario_of("set: {{gpu0.memory.size: {}}}"));
}

TEST_CASE("Limits: modules") {
  const auto declaring = [](const std::string& outside, const std::string& inside) {
    return ptx_module([=](Amount bytes) {
      return fmt::format(fmt::runtime(outside + "\n.entry k() {{\n.reg .b64 %a;\n" + inside +
                                      "\nmov.u64 %a, v;\nret;\n}}"),
                         bytes);
    });
  };
  check_limit("A module's `.const`", "more than 64 KiB", declaring(".const .b8 v[{}];", ""));
  check_limit("A kernel's `.shared`", "more than 16 MiB", declaring("", ".shared .b8 v[{}];"));
  check_limit("A function's `.local`", "more than 512 KiB", declaring("", ".local .b8 v[{}];"));
  check_refused_past("A module's variables with", "more than 1 GiB",
                     declaring(".global .b8 v[{}] = {{1}};", ""));
  check_limit("Nesting of PTX", "nested too deeply", ptx_module([](Amount depth) {
                return ".entry k() {" + std::string(depth, '{') + std::string(depth, '}') + "ret;}";
              }));
}

TEST_CASE("Limits: sweeps") {
  check_refused_past("Points of a sweep",
                     fmt::format("more than {} values", stated_limit("Points of a sweep")),
                     command("uvasim sweep vector-add --out out --vary params.n=1..{}"));
}

}  // namespace
}  // namespace uvasim::end_to_end
