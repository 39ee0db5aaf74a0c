#include "tools/uvasim/command.hpp"

#include <map>
#include <tuple>

#include "sim/base/text.hpp"

namespace uvasim::cli {
namespace {

auto& registered_commands() {
  using Rank = std::tuple<Purpose, bool, std::string>;
  static std::map<Rank, std::pair<Command, CommandRegistration::LateOptions>> commands;
  return commands;
}

}  // namespace

CommandRegistration::CommandRegistration(Purpose purpose, Command command,
                                         LateOptions late_options) {
  registered_commands()[{purpose, command.name != "run", command.name}] = {command, late_options};
}

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const auto& entry : registered_commands()) {
    const auto& [command, late_options] = entry.second;
    commands.push_back(command);
    if (late_options == nullptr) continue;
    const std::vector<Option> late = late_options();
    commands.back().options.insert(commands.back().options.begin(), late.begin(), late.end());
  }
  return commands;
}

std::vector<Word> split_at_commas(const Word& word) {
  std::vector<Word> items;
  for (const std::string_view item : split(word.text, ',')) {
    items.push_back(
        word.part(static_cast<std::size_t>(item.data() - word.text.data()), item.size()));
  }
  return items;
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
