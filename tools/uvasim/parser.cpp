#include "tools/uvasim/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "sim/base/text.hpp"
#include "tools/uvasim/completion.hpp"

namespace uvasim::cli {
namespace {

/// The command line as one line of source text, so that errors can point into it.
class CommandLine {
 public:
  explicit CommandLine(std::span<const std::string> words) : words_(words) {
    SourceFile source{"<command line>", "uvasim"};
    for (const std::string& word : words) {
      starts_.push_back(source.text.size() + 1);
      source.text += " " + printable(word);
    }
    source_ = std::make_shared<const SourceFile>(std::move(source));
  }

  /// Finds `text` as a word or after the '=' of one, looking from the word `from` onwards.
  Word find(const std::string& text, std::string_view from = {}) const {
    const auto first = std::ranges::find_if(
        words_, [&](const std::string& word) { return word.starts_with(from); });
    for (auto i = static_cast<std::size_t>(first - words_.begin()); i < words_.size(); ++i) {
      if (words_[i] == text || words_[i] == fmt::format("{}={}", from, text)) {
        return {text, at(starts_[i] + words_[i].size() - text.size())};
      }
    }
    return {text, end()};
  }

  /// `word` is one of the line's own.
  Word at_word(const std::string& word) const {
    return {word, at(starts_[static_cast<std::size_t>(&word - words_.data())])};
  }

  SourceLocation end() const { return at(source_->text.size()); }

 private:
  SourceLocation at(std::size_t offset) const {
    return {source_, 1, static_cast<std::uint32_t>(offset + 1)};
  }

  std::span<const std::string> words_;
  std::vector<std::size_t> starts_;
  std::shared_ptr<const SourceFile> source_;
};

const Command& find_command(const Word& word, std::span<const Command> commands) {
  if (const Command* command = find_named(commands, word.text)) return *command;
  std::vector<std::string> names = names_of(commands);
  const std::string usual = fmt::format("; the commands are {}", fmt::join(names, ", "));
  names.insert(names.end(), {"--help", "--version"});
  const std::string hint = did_you_mean(word.text, names);
  word.fail("unknown command '{}'{}", word.text, hint.empty() ? usual : hint);
}

std::string overview(std::span<const Command> commands) {
  CLI::App app(std::string(program_purpose), "uvasim");
  app.add_flag("--version")->description("Print the version and exit");
  for (const Command& command : commands) app.add_subcommand(command.name, command.help);
  app.footer(fmt::format("Examples:\n  {}", fmt::join(example_commands, "\n  ")));
  return app.help();
}

void declare(CLI::App& app, const Command& command) {
  app.allow_extras();
  if (command.takes_program) app.footer("A CUDA program and its arguments follow '--'.");
  for (const Operand& operand : command.operands) app.add_option(operand.name, operand.help);
  for (const Option& option : command.options) {
    if (option.is_flag()) {
      app.add_flag(option.name, option.help)->disable_flag_override();
    } else {
      app.add_option(option.name, option.help)->type_name(option.value_name)->take_all();
    }
  }
}

[[noreturn]] void refuse_extra(const Word& word, const Command& command) {
  if (!word.text.starts_with('-')) {
    const bool is_setting = contains(word.text, "=");
    word.fail("unexpected argument '{}'{}", word.text,
              is_setting ? "; each setting needs its own --set" : "");
  }
  const std::string name = word.text.substr(0, word.text.find('='));
  std::vector<std::string> names = names_of(command.options);
  names.emplace_back("--help");
  word.fail("'{}' has no option '{}'{}", command.name, name, did_you_mean(name, names));
}

Arguments collect(const CLI::App& app, const Command& command, const CommandLine& line,
                  std::span<const std::string> program) {
  for (const std::string& extra : app.remaining()) {
    if (extra != "--") refuse_extra(line.find(extra), command);
  }
  Arguments arguments;
  for (const std::string& word : program) arguments.program.push_back(line.at_word(word));
  for (const Option& option : command.options) {
    for (const std::string& value : app.get_option(option.name)->results()) {
      const Word word = line.find(option.is_flag() ? option.name : value, option.name);
      if (!option.is_flag() && (value.empty() || value.starts_with("--"))) {
        word.fail("{} needs a value: {}", option.name, option.value_name);
      }
      arguments.options.emplace_back(option, word);
    }
  }
  if (command.takes_program && command.operands.empty() && program.empty())
    throw InputError(line.end(), "'{}' needs a program after '--'", command.name);
  for (const Operand& operand : command.operands) {
    const std::vector<std::string>& values = app.get_option(operand.name)->results();
    if (!values.empty() && !program.empty()) {
      throw InputError(line.find(values.front()).where,
                       "give a {} or a program after '--', not both", operand.name);
    }
    if (!values.empty()) {
      arguments.operands.push_back(line.find(values.front()));
    } else if (operand.required && program.empty()) {
      throw InputError(line.end(), "'{}' needs a {}: {}", command.name, operand.name, operand.help);
    }
  }
  return arguments;
}

Invocation parse_arguments(const Command& command, std::span<const std::string> words,
                           const CommandLine& line) {
  CLI::App app(command.help, "uvasim " + command.name);
  declare(app, command);
  std::span<const std::string> program;
  if (const auto dashes = std::ranges::find(words, "--");
      command.takes_program && dashes != words.end()) {
    program = {dashes + 1, words.end()};
    words = {words.begin(), dashes};
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.answer = app.help()};
  } catch (const CLI::ParseError& error) {
    const Option* last = find_named(command.options, words.back());
    if (last == nullptr || last->is_flag()) throw InputError(line.end(), error.what());
    throw InputError(line.end(), "{} needs a value: {}", last->name, last->value_name);
  }
  return {&command, collect(app, command, line, program)};
}

}  // namespace

Invocation parse_command_line(std::span<const std::string> words,
                              std::span<const Command> commands) {
  const CommandLine line(words);
  const std::string first = words.empty() ? "--help" : words.front();
  if (first == completion_request) return {.answer = complete(words.subspan(1), commands)};
  if (first == "--version") return {.answer = "uvasim " UVASIM_VERSION "\n"};
  if (first == "help" && words.size() > 1) {
    const std::vector<std::string> help{"--help"};
    return parse_arguments(find_command(line.find(words[1]), commands), help, line);
  }
  if (first == "help" || first == "--help" || first == "-h") return {.answer = overview(commands)};
  return parse_arguments(find_command(line.find(first), commands), words.subspan(1), line);
}

}  // namespace uvasim::cli
