#include "tests/docs/examples.hpp"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <map>
#include <regex>
#include <sstream>
#include <stdexcept>

#include "sim/host/process.hpp"
#include "tests/support/transcript.hpp"

namespace uvasim::docs {
namespace {

using end_to_end::Markdown;
using end_to_end::Transcript;

/// What a page says about a block, in the comments above it and in its first line.
struct Marks {
  std::string not_run;
  std::string needs;
  std::string file;
  std::string kind = "scenario";
};

Marks marks_of(const Markdown::Block& block) {
  static const std::regex file_name(R"(^(?:#|//) ([\w./-]+\.\w+)\n)");
  static const std::regex mark("<!-- (not run|needs|file|kind): (.+) -->");
  static const std::map<std::string, std::string Marks::*> members{{"not run", &Marks::not_run},
                                                                   {"needs", &Marks::needs},
                                                                   {"file", &Marks::file},
                                                                   {"kind", &Marks::kind}};
  Marks marks;
  std::smatch match;
  if (std::regex_search(block.text, match, file_name)) marks.file = match[1];
  for (const std::string& comment : block.comments) {
    if (!std::regex_match(comment, match, mark)) throw std::invalid_argument("no mark: " + comment);
    marks.*members.at(match[1]) = match[2];
  }
  return marks;
}

/// The command that loads a YAML file without running it.
std::string loading(const std::string& kind, const std::string& file) {
  if (kind == "scenario") return "uvasim check " + file;
  if (kind == "platform" || kind == "design") return fmt::format("uvasim show --{} {}", kind, file);
  if (kind == "plan") return "uvasim sweep --dry-run " + file;
  throw std::invalid_argument("no kind of YAML: " + kind);
}

/// Someone at the root of a built checkout, who also has the files of `given`.
class Reader {
 public:
  Reader() {
    namespace fs = std::filesystem;
    const fs::path project = UVASIM_SOURCE_DIR;
    fs::copy(project / "tests/docs/given", home_.path(), fs::copy_options::recursive);
    for (const char* folder : {"configs", "docs", "tests", "tools", "workloads"}) {
      fs::create_directory_symlink(project / folder, home_.path() / folder);
    }
    fs::create_directory(home_.path() / "build");
    fs::create_symlink(UVASIM_PROGRAM, home_.path() / "build/uvasim");
  }

  /// Throws std::invalid_argument if the block is not right.
  void follow(const Markdown::Block& block) {
    if (block.language.empty()) throw std::invalid_argument("the block names no language");
    const Marks marks = marks_of(block);
    const std::string file = marks.file.empty() ? "example." + block.language : marks.file;
    home_.write(file, block.text);
    if (!marks.not_run.empty() || !has_all(marks.needs)) return;

    if (block.language == "sh") {
      type_in({block.text});
    } else if (block.language == "console") {
      for (const Transcript& shown : end_to_end::transcripts_of(block.text)) type_in(shown);
    } else if (block.language == "yaml") {
      type_in({loading(marks.kind, file)});
    } else if (block.language == "python") {
      type_in({"'" PYTHON "' " + file});
    }
  }

  std::vector<std::string> skips;

 private:
  ProgramOutcome shell(const std::string& script) const {
    const std::string start =
        "export HOME=$PWD PATH=$PWD/build:$PATH UVASIM_CUDA_COMPILER=clang "
        "PYTHONPATH=$PWD/tools/python PYTHONDONTWRITEBYTECODE=1\n";
    return run_program("/bin/bash", {"-e", "-o", "pipefail", "-c", start + script}, home_.path());
  }

  void type_in(const Transcript& shown) const {
    const std::string wrong = difference(shown, shell(shown.command));
    if (!wrong.empty()) throw std::invalid_argument(wrong);
  }

  bool has_all(const std::string& programs_or_modules) {
    std::istringstream names(programs_or_modules);
    for (std::string name; names >> name;) {
      if (find_program(name) || shell("'" PYTHON "' -c 'import " + name + "'").status == 0) {
        continue;
      }
      skips.push_back("a block is skipped, since there is no " + name);
      return false;
    }
    return true;
  }

  TemporaryFolder home_;
};

}  // namespace

Trial try_examples(const Markdown& page) {
  Reader reader;
  std::vector<std::string> failures;
  for (const Markdown::Block& block : page.blocks) {
    try {
      reader.follow(block);
    } catch (const std::invalid_argument& failure) {
      failures.push_back(fmt::format("line {}: {}", block.line, failure.what()));
    }
  }
  return {failures, reader.skips};
}

}  // namespace uvasim::docs
