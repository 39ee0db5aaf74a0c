#pragma once

#include <uvasim/error.hpp>

#include "sim/base/diagnostics.hpp"

namespace uvasim::api {

inline InputError as_public(const uvasim::InputError& cause) {
  InputError error(cause.what());
  if (cause.where().file) error.file = cause.where().file->name;
  error.line = cause.where().line;
  error.column = cause.where().column;
  return error;
}

}  // namespace uvasim::api
