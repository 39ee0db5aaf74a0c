#pragma once

#include <span>
#include <string>

#include "tools/uvasim/command.hpp"

namespace uvasim::cli {

/// A command with its arguments, or else the text that answers --help, --version or a shell.
struct Invocation {
  const Command* command = nullptr;
  Arguments arguments;
  std::string answer;
};

/// Reads the words after the program's name. Throws an InputError that points at the wrong one.
Invocation parse_command_line(std::span<const std::string> words,
                              std::span<const Command> commands);

}  // namespace uvasim::cli
