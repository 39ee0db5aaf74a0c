#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/lookup.hpp"
#include "tools/analysis/sweep/plan/text.hpp"

namespace uvasim::cli {

enum class ExitStatus : std::uint8_t { done, mismatch, bad_input, fault, host_failure };

/// A word of the command line, or of a plan file.
using Word = sweep::Text;

/// What lies between its commas, without spaces around it. Any of it may be empty.
std::vector<Word> split_at_commas(const Word& word);

struct Arguments;

/// A word that a shell may offer.
struct Suggestion {
  std::string text;
  std::string help;
};
using Suggestions = std::vector<Suggestion>;

/// Gives what may stand in a value of which `typed` is the start. In a list or a PATH=VALUE, that
/// is what may follow its last ',' or '='.
using Suggest = Suggestions (*)(const Arguments& earlier, const std::string& typed);

/// What the command does with a path that is given as a value.
enum class PathUse : std::uint8_t { none, read, written, written_or_dash, folder };

struct Option {
  std::string name;        // "--platform"
  std::string value_name;  // empty for a flag
  std::string help;
  PathUse path = PathUse::none;
  Suggest suggest = nullptr;

  bool is_flag() const { return value_name.empty(); }
  bool is_output() const { return path == PathUse::written || path == PathUse::written_or_dash; }
};

/// What the user gave to a command.
struct Arguments {
  std::vector<Word> operands;
  std::vector<Word> program;                     // and its arguments
  std::vector<std::pair<Option, Word>> options;  // a flag's word is the flag

  std::vector<Word> all(const Option& option) const;
  /// The value given last, if any.
  std::optional<Word> last(const Option& option) const;
  bool has(const Option& option) const { return last(option).has_value(); }
};

struct Operand {
  std::string name;  // "SCENARIO"
  std::string help;
  bool required = false;
  PathUse path = PathUse::none;
  Suggest suggest = nullptr;
};

/// `--help`, the manual page and the shells' completion all come from this.
struct Command {
  std::string name;
  std::string help;
  std::vector<Operand> operands;
  std::vector<Option> options;
  ExitStatus (*run)(const Arguments&) = nullptr;
  bool takes_program = false;  // after "--", in place of its operands
};

/// The order of the commands in `--help`.
enum class Purpose : std::uint8_t { simulate, look_closer, look_up };

/// A command's file defines one of these. `late_options` are for options that register themselves.
struct CommandRegistration {
  using LateOptions = std::vector<Option> (*)();
  CommandRegistration(Purpose purpose, Command command, LateOptions late_options = nullptr);
};

std::vector<Command> all_commands();

inline constexpr std::string_view program_purpose =
    "Simulates a CPU, GPUs and FPGAs that share memory.";

inline constexpr std::array<std::string_view, 5> example_commands{
    "uvasim list", "uvasim run vector-add", "uvasim compare sparse-gather",
    "uvasim run matrix-multiply --design zero-copy --set gpu0.link.gen=3", "uvasim show gpu0.link"};

}  // namespace uvasim::cli
