#include "tests/lessons/lesson.hpp"

#include <catch2/catch.hpp>
#include <filesystem>

#include "tests/support/markdown.hpp"
#include "tests/support/program.hpp"
#include "tests/support/transcript.hpp"

namespace uvasim::lessons {
namespace {

using end_to_end::Markdown;
using end_to_end::Transcript;

/// Checks a command against the page, and leaves its JSON in result.json.
void type_in(const end_to_end::User& student, const Transcript& transcript) {
  std::string command = transcript.command;
  const std::size_t pipe = command.find('|');
  command.insert(std::min(pipe, command.size()),
                 pipe == std::string::npos ? " --json result.json" : "| tee result.json ");
  const auto outcome =
      student.shell("rm -f result.json; export UVASIM_CUDA_COMPILER=clang; " + command);
  if (const std::string wrong = difference(transcript, outcome); !wrong.empty()) FAIL(wrong);
}

}  // namespace

std::vector<nlohmann::json> work_through(const std::string& lesson) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(UVASIM_SOURCE_DIR "/workloads/lessons") / lesson;
  const end_to_end::User student;
  fs::copy(folder, student.path());
  const Markdown page(student.read("README.md"));

  std::vector<nlohmann::json> results;
  std::vector<std::string> exercises;
  for (const Markdown::Block& block : page.blocks) {
    if (block.language != "console") continue;
    for (const Transcript& transcript : end_to_end::transcripts_of(block.text)) {
      const std::string& command = transcript.command;
      CAPTURE(command);
      type_in(student, transcript);
      if (block.heading != "Exercises") {
        results.push_back(nlohmann::json::parse(student.read("result.json")));
      } else if (command.starts_with("uvasim run") || command.starts_with("uvasim litmus")) {
        CHECK((transcript.status == 1 || transcript.status == 3));
        exercises.push_back(command);
      }
    }
  }

  CHECK(!exercises.empty());
  fs::copy(folder / "solutions", student.path(),
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  INFO("with the solutions");
  for (const std::string& command : exercises) type_in(student, {.command = command, .status = 0});
  return results;
}

}  // namespace uvasim::lessons
