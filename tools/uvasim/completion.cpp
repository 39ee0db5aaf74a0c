#include "tools/uvasim/completion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/base/text.hpp"

namespace uvasim::cli {
namespace {

struct Completion {
  Suggestions suggestions;
  std::string_view shell_adds = "nothing";
  std::size_t open_length = std::string::npos;  // of the end of the word that they are for
};

template <class Items>
Suggestions names_with_help(const Items& all) {
  Suggestions suggestions;
  for (const auto& it : all) suggestions.push_back({it.name, it.help});
  return suggestions;
}

template <class OptionOrOperand>
Completion complete_value(const OptionOrOperand& taker, const Arguments& earlier,
                          const std::string& typed) {
  Completion completion{.open_length = typed.size()};
  if (taker.suggest != nullptr) completion.suggestions = taker.suggest(earlier, typed);
  if (taker.path != PathUse::none) {
    completion.shell_adds = taker.path == PathUse::folder ? "folders" : "files";
  }
  return completion;
}

Completion complete_option(const Option& option, const Arguments& earlier,
                           const std::string& typed) {
  Completion completion = complete_value(option, earlier, typed);
  std::string separators = option.value_name;  // as in "PATH=A,B,..."
  std::erase_if(separators, [](char letter) { return letter != '=' && letter != ','; });
  completion.open_length -= typed.find_last_of(separators) + 1;
  return completion;
}

/// Takes "--name=value" or "--name", and gives the option if its value is the next word.
const Option* take_option(const Command& command, const std::string& word, Arguments& arguments) {
  const std::size_t sign = word.find('=');
  const auto* option = find_named(command.options, word.substr(0, sign));
  if (option == nullptr || option->is_flag()) return nullptr;
  if (sign == std::string::npos) return option;
  arguments.options.emplace_back(*option, Word{word.substr(sign + 1)});
  return nullptr;
}

/// Unlike the parser, this passes over mistakes.
Completion complete_arguments(const Command& command, std::span<const std::string> before,
                              const std::string& typed) {
  Arguments earlier;
  const Option* awaiting = nullptr;
  for (const std::string& word : before) {
    if (awaiting != nullptr) {
      earlier.options.emplace_back(*std::exchange(awaiting, nullptr), Word{word});
    } else if (word == "--" && command.takes_program) {
      return {.shell_adds = &word == &before.back() ? "programs" : "files"};
    } else if (word.starts_with('-') && word != "-") {
      awaiting = take_option(command, word, earlier);
    } else {
      earlier.operands.push_back({word});
    }
  }
  if (awaiting != nullptr) return complete_option(*awaiting, earlier, typed);
  if (!typed.starts_with('-') && earlier.operands.size() < command.operands.size()) {
    return complete_value(command.operands[earlier.operands.size()], earlier, typed);
  }
  if (const std::size_t sign = typed.find('='); sign != std::string::npos) {
    const auto* option = find_named(command.options, typed.substr(0, sign));
    return option ? complete_option(*option, earlier, typed.substr(sign + 1)) : Completion{};
  }
  Completion options{names_with_help(command.options)};
  options.suggestions.push_back({"--help", "Print this command's options"});
  if (command.takes_program && earlier.operands.empty()) {
    options.suggestions.push_back({"--", "A CUDA program follows"});
  }
  return options;
}

Completion completion_of(std::span<const std::string> before, const std::string& typed,
                         std::span<const Command> commands) {
  if (before.empty() && typed.starts_with('-')) {
    return {{{"--help", "List the commands"}, {"--version", "Print the version"}}};
  }
  if (before.empty() || (before.size() == 1 && before.front() == "help")) {
    return {names_with_help(commands)};
  }
  const Command* command = find_named(commands, before.front());
  return command ? complete_arguments(*command, before.subspan(1), typed) : Completion{};
}

}  // namespace

std::string complete(std::span<const std::string> words, std::span<const Command> commands) {
  if (words.empty()) return {};
  const std::string& typed = words.back();
  const Completion completion = completion_of(words.first(words.size() - 1), typed, commands);
  const std::size_t kept = typed.size() - std::min(completion.open_length, typed.size());

  std::map<std::string, std::string> candidates;
  for (const Suggestion& it : completion.suggestions) {
    if (it.text.starts_with(typed.substr(kept))) candidates.emplace(it.text, it.help);
  }
  std::string answer = fmt::format("{}\n{}\n", completion.shell_adds, typed.substr(0, kept));
  for (const auto& [text, help] : candidates) {
    answer += fmt::format("{}\t{}\n", printable(text), printable(help));
  }
  return answer;
}

}  // namespace uvasim::cli
