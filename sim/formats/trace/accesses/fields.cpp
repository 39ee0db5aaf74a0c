#include "sim/formats/trace/accesses/fields.hpp"

#include <fmt/format.h>

#include "sim/base/units.hpp"
#include "sim/formats/trace/input/text.hpp"

namespace uvasim::trace {
namespace {

[[noreturn]] void refuse_word(const Input& input, std::string_view word, std::string_view what) {
  input.fail(word.empty() ? fmt::format("expected {}, but the line ends", what)
                          : fmt::format("expected {}, but found '{}'", what, shortened(word)),
             word);
}

}  // namespace

std::uint64_t read_decimal(const Input& input, std::string_view word, std::string_view what,
                           std::uint64_t most) {
  const auto value = to_number(word);
  if (!value || *value > most) refuse_word(input, word, what);
  return *value;
}

std::uint64_t read_hex(const Input& input, std::string_view word, std::string_view what) {
  const auto value = to_hex(word);
  if (!value) refuse_word(input, word, what);
  return *value;
}

void require_addressable(const Input& input, std::uint64_t address, std::uint64_t bytes) {
  if (bytes > 256 * TiB || (bytes > 0 && bytes - 1 > ~address)) {
    input.fail(fmt::format("no memory holds {} bytes at {:#x}", bytes, address));
  }
}

}  // namespace uvasim::trace
