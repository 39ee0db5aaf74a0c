#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace uvasim::api {

/// A mistake in what uvasim was given. what() is the message that the command would print.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  std::string file;        // empty where there is no place to point at
  std::uint32_t line = 0;  // these count from 1, and are 0 for a file as a whole
  std::uint32_t column = 0;
};

}  // namespace uvasim::api
