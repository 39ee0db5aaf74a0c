#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tools/uvasim/command.hpp"

namespace uvasim::cli {

/// The first argument of the scripts in tools/share, which leave all the thinking to us.
inline constexpr std::string_view completion_request = "__complete";

/// `words` are those after "uvasim", up to the cursor: the last is being typed, and may be empty.
///
/// The answer's first line says what the shell is to add: "nothing", "files", "folders" or
/// "programs". The second is the start of the last word that stays as it is, such as "--design=".
/// Each further line is a candidate for the rest of that word, a tab, and what it means. One that
/// ends in '.' or '=' is not a whole word yet.
std::string complete(std::span<const std::string> words, std::span<const Command> commands);

}  // namespace uvasim::cli
