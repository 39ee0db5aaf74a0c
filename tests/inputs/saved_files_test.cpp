// Every kind of text file, as other systems save it and under other locales.

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <regex>

#include "tests/support/program.hpp"

namespace uvasim::end_to_end {
namespace {

using Saving = std::string (*)(const std::string& ascii);

std::string with_line_ends(const std::string& text, std::string_view end) {
  std::string saved;
  for (const char letter : text) saved += letter == '\n' ? end : std::string_view(&letter, 1);
  return saved;
}

std::string as_it_is(const std::string& text) { return text; }
std::string as_notepad(const std::string& text) {
  return "\xEF\xBB\xBF" + with_line_ends(text, "\r\n");
}
std::string as_old_mac(const std::string& text) { return with_line_ends(text, "\r"); }
std::string as_powershell(const std::string& text) {
  std::string saved = "\xFF\xFE";
  for (const char letter : with_line_ends(text, "\r\n")) saved += {letter, '\0'};
  return saved;
}

const std::string study_folder = "mes \u00E9tudes (\u7814\u7A76)/";

void write_study(const User& user, Saving save) {
  const auto write = [&](const std::string& name, const std::string& text) {
    user.write(study_folder + name, save(text));
  };
  write("Scale.CU",
        "// Scales.\n__global__ void scale(float* x, float by, bool on) {\n  if (on) "
        "x[threadIdx.x] *= by * 0.5f;\n}\n");
  write("Add.PTX", project_file("workloads/vector-add/vector-add.ptx"));
  write("my machine.yml", "# Slower.\nextends: classroom\nnodes:\n  gpu0: {clock: 0.75 GHz}\n");
  write("my design.yml", "# Pinned.\nextends: uva-pinned\n");
  write("rows.CSV",
        "# uvasim trace 1\nop;address;bytes (KiB)\nread;0x1000;1,5\nWRITE;0x2000;0,5\n");
  write("run.YAML", R"(# All of them.
platform: my machine.yml
design: my design.yml
params: {by: 2.5}
modules: [Scale.CU, Add.PTX]
buffers:
  a: {type: f32, count: 32, fill: 1.5}
steps:
  - launch: {kernel: vector_add, grid: 1, block: 32, args: [a, a, a, 32]}
  - launch: {kernel: scale, grid: 1, block: 32, args: [a, by, True]}
  - trace: {file: rows.CSV}
  - expect: {buffer: a, values: [1.5 * by]}
)");
  write("plan.YML", "# Two points.\nworkload: run.YAML\nvary:\n  params.by: [0.5, 2.5]\n");
  write("test.LITMUS", project_file("workloads/litmus/barrier.litmus"));
}

/// All that the commands give for the study, which nothing but the files' meaning may change.
json outputs_of_study(const User& user, const std::string& environment = "") {
  const ProgramOutcome outcome = user.shell(
      fmt::format("export UVASIM_CUDA_COMPILER=clang {}; set -e; f='{}'; "
                  "uvasim run \"${{f}}run.YAML\" --json run.json --timeline timeline.json; "
                  "uvasim sweep \"${{f}}plan.YML\" --out \"${{f}}out\"; "
                  "uvasim litmus \"${{f}}test.LITMUS\" --json litmus.json",
                  environment, study_folder));
  INFO(outcome.errors);
  REQUIRE(outcome.status == 0);
  json result = json::parse(user.read("run.json"));
  result.erase("host");
  // A point's file is named after the bytes of its inputs.
  const std::string table =
      std::regex_replace(user.read(study_folder + "out/results.csv"), std::regex("points/.*"), "");
  return {{"run", result},
          {"timeline", user.read("timeline.json")},
          {"table", table},
          {"litmus", user.read("litmus.json")}};
}

const json& clean_outputs() {
  static const json outputs = [] {
    const User user;
    write_study(user, as_it_is);
    return outputs_of_study(user, "LC_ALL=C");
  }();
  return outputs;
}

TEST_CASE("Folders may have spaces and accents, and extensions any letter case") {
  const json& outputs = clean_outputs();
  CHECK(outputs["run"]["status"] == "ok");
  CHECK(outputs["run"]["stats"]["trace.records"] == 2);
  CHECK_THAT(outputs["table"], Catch::Contains("\n0.5,ok,") && Catch::Contains("\n2.5,ok,"));
}

TEST_CASE("Byte-order marks, UTF-16, CRLF and CR change no result") {
  const User user;
  write_study(user, GENERATE(as<Saving>(), as_notepad, as_old_mac, as_powershell));
  CHECK(json::diff(clean_outputs(), outputs_of_study(user)) == json::array());
}

TEST_CASE("The locale changes no result") {
  const std::string locale = GENERATE("de_DE", "tr_TR", "no_SUCH");
  const User user;
  write_study(user, as_it_is);
  if (locale != "no_SUCH") {
    INFO("this needs the package 'locales'");
    REQUIRE(user.shell(fmt::format("localedef -i {0} -f ISO-8859-9 ./{0}", locale)).status <= 1);
  }
  CHECK(json::diff(clean_outputs(), outputs_of_study(user, "LOCPATH=\"$PWD\" LC_ALL=" + locale)) ==
        json::array());
}

TEST_CASE("A scenario may come through a pipe, however it was saved") {
  const User user;
  const Saving save = GENERATE(as<Saving>(), as_notepad, as_old_mac, as_powershell);
  user.write("s", save("# Short.\nsteps:\n  - delay: {time: 2.5 us}\n"));
  CHECK(json::parse(user.shell("cat s | uvasim run - --json -").output)["time_ns"] == 2500);
}

TEST_CASE("A trace's name need not be UTF-8") {
  const User user;
  user.write("caf\xE9.csv", "op,address,bytes\nread,0x1000,8\n");
  CHECK(user.run({"caf\xE9.csv"})["stats"]["cpu.loads"] == 1);
}

TEST_CASE("A sweep does not take a thousands separator for the comma between two values") {
  CHECK_THAT(User().refusal_of({"sweep", "vector-add", "--vary", "params.n=1,024", "--out", "out"}),
             Catch::Contains("'1,024' could be one number or two"));
}

TEST_CASE("A kernel in place of a workload is told where it belongs") {
  const User user;
  user.write("saxpy.cu", "__global__ void saxpy() {}\n");
  CHECK_THAT(user.refusal_of({"run", "saxpy.cu"}), Catch::Contains("under 'modules'"));
}

}  // namespace
}  // namespace uvasim::end_to_end
