#include <catch2/catch.hpp>

#include "tests/support/program.hpp"

namespace uvasim::end_to_end {
namespace {

// The instructions start at line 10.
constexpr const char* strided_ptx = R"(.version 8.0
.target sm_80
.address_size 64
.file 1 "k.cu"
.entry strided(.param .u64 data, .param .u32 stride) {
  .reg .b32 %r<6>; .reg .b64 %rd<4>; .reg .pred %p;
  // Shared memory is dynamic.

  .loc 1 1 0
  ld.param.u64 %rd1, [data];
  ld.param.u32 %r1, [stride];
  mov.u32 %r2, %tid.x;
  mad.wide.u32 %rd2, %r2, %r1, %rd1;
  ld.global.u32 %r3, [%rd2];
  setp.lt.u32 %p, %r2, 8;
  @%p bra few;
  .loc 1 2 0
  mov.u32 %r4, %ctaid.x;
  bra join;
few:
  .loc 1 3 0
  add.u32 %r4, %r3, 100;
join:
  .loc 1 4 0
  shl.b32 %r5, %r2, 4;
  st.shared.u32 [%r5], %r4;
  ret;
})";

class Student : public User {
 public:
  Student() {
    write("k.ptx", strided_ptx);
    write("k.cu", "load();\n  many();\n  few();\nstore();\n");
    write("k.yaml", R"(platform: classroom
params: {far: 8 KiB}
modules: [k.ptx]
buffers: {data: {type: u32, size: 512 KiB, memory: gpu0, fill: iota}}
steps:
  - launch: {kernel: strided, grid: [3, 2], block: 40, shared: 1K, args: [data, 4]}
  - launch: {name: wide, kernel: strided, grid: 1, block: 32, shared: 1K, args: [data, far]})");
  }

  json warp(Words words) const {
    words.insert(words.begin(), {"warp", "k.yaml", "--json", "-"});
    return json::parse(output_of(words));
  }
};

TEST_CASE("a warp parts at a branch and joins again") {
  const json warp = Student().warp({});
  std::vector<int> lines;
  for (const json& step : warp.at("steps")) lines.push_back(step.at("ptx_line"));
  CHECK(lines == std::vector{10, 11, 12, 13, 14, 15, 16, 18, 19, 22, 25, 26, 27});

  const json& steps = warp.at("steps");
  CHECK(steps.at(6).at("text") == "@%p bra few");
  CHECK(steps.at(6).at("lanes") == "########------------------------");
  CHECK(steps.at(6).at("diverges") == true);
  CHECK(steps.at(7).at("lanes") == "........########################");
  CHECK(steps.at(9).at("lanes") == "########........................");
  CHECK(steps.at(9).at("results").at("%r4").at(7) == "107");
  CHECK(steps.at(9).at("results").at("%r4").at(8).is_null());
  CHECK(steps.at(10).at("reconverges") == true);
  CHECK(warp.at("totals").at("divergent_branches") == 1);
  CHECK(warp.at("totals").at("mean_active_lanes") == Approx((10 * 32 + 2 * 24 + 8) / 13.0));
}

TEST_CASE("addresses fall into sectors, lines, pages and banks") {
  const Student student;
  const json dense = student.warp({"--show", "memory"}).at("steps");
  REQUIRE(dense.size() == 2);
  CHECK(dense.at(0).at("access").at("sectors") == 4);
  CHECK(dense.at(0).at("access").at("lines") == 1);
  CHECK(dense.at(1).at("access").at("buffer").get<std::string>().empty());
  CHECK(dense.at(1).at("access").at("passes") == 4);

  const json wide = student.warp({"--launch", "wide", "--show", "memory"}).at("steps").at(0);
  CHECK(wide.at("access").at("sectors") == 32);
  CHECK(wide.at("access").at("pages") == 4);
  CHECK(wide.at("results").at("%r3").at(31) == std::to_string(31 * 2048));
  CHECK_THAT(
      student.output_of({"warp", "k.yaml", "--launch", "2", "--show", "memory"}),
      Catch::Contains("global load of 4 B at data + 0, 8192, ... 253952") &&
          Catch::Contains("32 sectors in 32 lines, on 4 pages of 64 KiB; uses 128 of 1024 bytes") &&
          Catch::Contains("bank  4  4 words  lanes 1, 9, 17, 25"));
}

TEST_CASE("any warp of any block can be followed, a page at a time") {
  const Student student;
  const json last = student.warp({"--block", "2,1", "--warp", "1", "--registers", "r4,%r2"});
  CHECK(last.at("block") == std::vector{2, 1, 0});
  CHECK(last.at("steps").at(0).at("lanes") == "########xxxxxxxxxxxxxxxxxxxxxxxx");
  CHECK(last.at("registers").at("%r4").at(0) == "2");
  CHECK(last.at("registers").at("%r2").at(7) == "39");
  CHECK(student.warp({"--block", "5"}).at("block") == last.at("block"));

  const json part = student.warp({"--from", "7", "--steps", "2", "--registers", "r4"});
  CHECK(part.at("steps").size() == 2);
  CHECK(part.at("next_step") == 9);
  CHECK(part.at("registers").at("%r4").at(0).is_null());
  CHECK(part.at("totals").at("instructions") == 13);
}

TEST_CASE("the source view has a row for each line that a path runs") {
  CHECK_THAT(Student().output_of({"warp", "k.yaml", "--show", "source"}),
             Catch::Contains("8 ........######################## k.cu:2  many();\n") &&
                 Catch::Contains("the paths join at line 4") && !Catch::Contains("mov.u32"));
}

TEST_CASE("a page shows lines of source code, and of no other file that the PTX names") {
  const Student student;
  const std::string name = GENERATE("k.cu", "notes.txt");
  std::string ptx = strided_ptx;
  student.write("k.ptx", ptx.replace(ptx.find("k.cu"), 4, name));
  student.write(name, "first_line_of_it();");
  const std::string command = GENERATE("warp", "run");
  student.output_of({command, "k.yaml", "--report", "page.html"});
  CHECK(Catch::Contains("first_line_of_it").match(student.read("page.html")) == (name == "k.cu"));
}

TEST_CASE("a warp that faults is shown as far as it came") {
  const ProgramOutcome outcome =
      Student().uvasim({"warp", "k.yaml", "--launch", "wide", "--set", "params.far=1M"});
  CHECK(outcome.status == 3);
  CHECK_THAT(outcome.output, Catch::Contains("ld.global.u32 %r3, [%rd2]"));
  CHECK_THAT(outcome.errors, Catch::Contains("illegal_address"));
}

TEST_CASE("what the launch lacks is refused") {
  const Student student;
  const auto refusal = [&](const std::string& option, const std::string& value) {
    return student.refusal_of({"warp", "k.yaml", option, value});
  };
  CHECK_THAT(refusal("--block", "6"), Catch::Contains("0 to 5"));
  CHECK_THAT(refusal("--block", "3,0"), Catch::Contains("[3, 2, 1]"));
  CHECK_THAT(refusal("--warp", "2"), Catch::Contains("0 to 1"));
  CHECK_THAT(refusal("--launch", "3"), Catch::Contains("from 1 to 2"));
  CHECK_THAT(refusal("--launch", "wid"), Catch::Contains("'wide'"));
  CHECK_THAT(refusal("--registers", "%r9"), Catch::Contains("no register '%r9'"));
  CHECK_THAT(refusal("--show", "banks"), Catch::Contains("memory"));
}

}  // namespace
}  // namespace uvasim::end_to_end
