#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <memory>

#include "sim/base/diagnostics.hpp"

namespace uvasim::ptx {

struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// Valid PTX that we cannot run. It spoils the kernels that reach it, and no others.
class Unsupported : public InputError {
 public:
  using InputError::InputError;
};

template <class... Values>
using Message = fmt::format_string<const Values&...>;

/// The text of a module, which every string_view in its syntax tree points into.
struct Source {
  std::shared_ptr<const SourceFile> file;

  SourceLocation locate(Position at) const { return {file, at.line, at.column}; }
  template <class... Values>
  [[noreturn]] void fail(Position at, Message<Values...> text, const Values&... values) const {
    throw InputError(locate(at), fmt::format(text, values...));
  }
  template <class... Values>
  [[noreturn]] void decline(Position at, Message<Values...> text, const Values&... values) const {
    throw Unsupported(locate(at), fmt::format(text, values...));
  }
};

}  // namespace uvasim::ptx
