#include "tests/support/transcript.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <sstream>
#include <stdexcept>

namespace uvasim::end_to_end {
namespace {

std::string single_spaced(const std::string& text) {
  std::istringstream words(text);
  std::string joined;
  for (std::string word; words >> word;) joined += (joined.empty() ? "" : " ") + word;
  return joined;
}

/// The place after `piece`, from `start` on.
std::size_t find_whole(const std::string& text, const std::string& piece, std::size_t start) {
  const auto splits_word = [&](std::size_t at) {
    return at > 0 && at < text.size() && std::isalnum(static_cast<unsigned char>(text[at - 1])) &&
           std::isalnum(static_cast<unsigned char>(text[at]));
  };
  for (std::size_t at = text.find(piece, start); at != std::string::npos;
       at = text.find(piece, at + 1)) {
    if (!splits_word(at) && !splits_word(at + piece.size())) return at + piece.size();
  }
  return std::string::npos;
}

}  // namespace

std::vector<Transcript> transcripts_of(const std::string& console_block) {
  constexpr std::string_view status_prefix = "[exit status ";
  std::vector<Transcript> transcripts;
  std::istringstream lines(console_block);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.starts_with("$ ")) {
      transcripts.push_back({line.substr(2)});
    } else if (transcripts.empty()) {
      throw std::invalid_argument("a console block must start with '$ ', unlike: " + line);
    } else if (transcripts.back().command.ends_with('\\')) {
      transcripts.back().command += "\n" + line;
    } else if (line.starts_with(status_prefix)) {
      transcripts.back().status = std::stoi(line.substr(status_prefix.size()));
    } else {
      transcripts.back().excerpts.push_back(line);
    }
  }
  return transcripts;
}

std::string first_missing(const std::vector<std::string>& excerpts, const std::string& output) {
  const std::string text = single_spaced(output);
  std::size_t at = 0;
  for (const std::string& excerpt : excerpts) {
    for (std::size_t start = 0; start < excerpt.size();) {
      const std::size_t end = std::min(excerpt.find("...", start), excerpt.size());
      at = find_whole(text, single_spaced(excerpt.substr(start, end - start)), at);
      if (at == std::string::npos) return excerpt;
      start = end + 3;
    }
  }
  return "";
}

std::string difference(const Transcript& shown, const ProgramOutcome& outcome) {
  const std::string printed = outcome.output + outcome.errors;
  if (outcome.status != shown.status) {
    return fmt::format("{}\nended with status {} instead of {}:\n{}", shown.command, outcome.status,
                       shown.status, printed);
  }
  const std::string missing = first_missing(shown.excerpts, printed);
  if (missing.empty()) return "";
  return fmt::format("{}\ndid not print '{}':\n{}", shown.command, missing, printed);
}

}  // namespace uvasim::end_to_end
