#pragma once

#include <string>
#include <vector>

#include "sim/host/process.hpp"

namespace uvasim::end_to_end {

/// A command in a `console` block, and what the page shows of its output.
struct Transcript {
  std::string command;
  std::vector<std::string> excerpts;
  int status = 0;  // from a last line such as "[exit status 3]"
};

/// A command starts with "$ ", and goes on after a backslash.
std::vector<Transcript> transcripts_of(const std::string& console_block);

/// The first excerpt that `output` lacks, or nothing. Excerpts come in order, "..." stands for any
/// text, all white space is alike, and no excerpt starts or ends within a word.
std::string first_missing(const std::vector<std::string>& excerpts, const std::string& output);

/// How the outcome of a transcript's command differs from it, or nothing.
std::string difference(const Transcript& shown, const ProgramOutcome& outcome);

}  // namespace uvasim::end_to_end
