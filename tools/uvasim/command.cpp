#include "tools/uvasim/command.hpp"

#include <algorithm>
#include <tuple>

namespace uvasim::cli {
namespace {

std::vector<std::pair<Purpose, Command (*)()>>& registered_commands() {
  static std::vector<std::pair<Purpose, Command (*)()>> commands;
  return commands;
}

}  // namespace

CommandRegistration::CommandRegistration(Purpose purpose, Command (*describe)()) {
  registered_commands().emplace_back(purpose, describe);
}

std::vector<Command> all_commands() {
  auto entries = registered_commands();
  const auto rank = [](const auto& entry) {
    const std::string name = entry.second().name;
    return std::tuple(entry.first, name != "run", name);
  };
  std::ranges::sort(entries, [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  std::vector<Command> commands;
  commands.reserve(entries.size());
  for (const auto& entry : entries) commands.push_back(entry.second());
  return commands;
}

std::vector<Word> Word::items() const {
  std::vector<Word> found;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    start = std::min(text.find_first_not_of(' ', start), end);
    Word item{text.substr(start, end - start), where};
    item.text.erase(item.text.find_last_not_of(' ') + 1);
    item.where.column += static_cast<std::uint32_t>(start);
    found.push_back(std::move(item));
  }
  return found;
}

std::vector<Word> Arguments::all(const Option& option) const {
  std::vector<Word> values;
  for (const auto& [given, word] : options) {
    if (given.name == option.name) values.push_back(word);
  }
  return values;
}

std::optional<Word> Arguments::last(const Option& option) const {
  const std::vector<Word> values = all(option);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

}  // namespace uvasim::cli
