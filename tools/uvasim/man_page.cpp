#include <fmt/format.h>

#include "tools/uvasim/describe.hpp"

namespace uvasim::cli {
namespace {

constexpr std::string_view man_opening = R"(.nh
.ad l
.SH NAME
uvasim \- simulate a CPU, GPUs and FPGAs that share memory
.SH SYNOPSIS
.B uvasim
.I COMMAND
.RI [ OPTION ]...\&
.RI [ OPERAND ]...\&
.br
.B uvasim
.RI [ COMMAND ]
.B \-\-help
.br
.B uvasim \-\-version
.SH DESCRIPTION
A run takes a
.I scenario
(buffers, kernels and steps), a
.I platform
(the machine) and a
.I design
(how the machine shares memory).
Each is a YAML file, or one of those that
.B uvasim list
names.
A trace or a CUDA program can take the scenario's place.
.PP
An output file is checked before the run, and replaced whole or not at all.
None may replace a file that the run reads.
.SH COMMANDS
)";

constexpr std::string_view man_closing = R"(.SH EXIT STATUS
.TP
0
Done.
.TP
1
An expectation did not hold.
.TP
2
Bad input, or an output could not be written.
.TP
3
The simulated machine faulted, or
.B \-\-check\-memory
found something.
.TP
4
The host ran short of something, or uvasim has a bug.
.PP
.B exec
passes on its program's status.
After SIGINT, SIGTERM or SIGHUP, uvasim tidies up and dies of that signal.
.SH ENVIRONMENT
.TP
.B UVASIM_CUDA_COMPILER
The nvcc or clang that compiles a .cu module; otherwise the first of those on PATH.
.TP
.B TMPDIR
Where compilers work, and where long traces are put aside.
.SH FILES
These are under the installation's prefix, such as /usr.
.TP
.I share/doc/uvasim
The whole manual.
.TP
.I share/uvasim/schemas
JSON Schemas, with which an editor checks and completes YAML files.
)";

/// Text that roff shows as it is, even at the start of a line.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string in_bold(std::string_view text) { return fmt::format("\\fB{}\\fR", roff(text)); }
std::string in_italics(std::string_view text) { return fmt::format("\\fI{}\\fR", roff(text)); }

std::string man_usage(const Command& command) {
  std::string start = in_bold("uvasim " + command.name);
  if (!command.options.empty()) start += fmt::format(" [{}]...", in_italics("OPTION"));
  std::string plain = start;
  for (const Operand& operand : command.operands) {
    const std::string name = in_italics(operand.name);
    plain += operand.required ? " " + name : " [" + name + "]";
  }
  if (!command.takes_program) return plain;
  const std::string with_program = fmt::format("{} {} {} [{}]...", start, in_bold("--"),
                                               in_italics("PROGRAM"), in_italics("ARGUMENT"));
  return command.operands.empty() ? with_program : plain + "\n.br\n" + with_program;
}

std::string man_section(const Command& command) {
  std::string text =
      fmt::format(".SS {}\n{}\n.PP\n{}.\n", command.name, man_usage(command), roff(command.help));
  for (const Operand& operand : command.operands) {
    text += fmt::format(".TP\n{}\n{}\n", in_italics(operand.name), roff(operand.help));
  }
  for (const Option& option : command.options) {
    text +=
        fmt::format(".TP\n{}{}\n{}\n", in_bold(option.name),
                    option.is_flag() ? "" : " " + in_italics(option.value_name), roff(option.help));
  }
  return text;
}

}  // namespace

std::string man_page(std::span<const Command> commands) {
  std::string text = ".TH UVASIM 1 \"\" \"uvasim " UVASIM_VERSION "\" \"User Commands\"\n";
  text += man_opening;
  for (const Command& command : commands) text += man_section(command);
  text += man_closing;
  text += ".SH EXAMPLES\n.EX\n";
  for (const std::string_view example : example_commands) text += roff(example) + "\n";
  return text + ".EE\n";
}

}  // namespace uvasim::cli
