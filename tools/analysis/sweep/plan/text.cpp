#include "tools/analysis/sweep/plan/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "sim/formats/scenario/input/expression.hpp"
#include "sim/formats/scenario/input/values.hpp"

namespace uvasim::sweep {
namespace {

/// Lets one of the scenario's readers read `text`, and points its errors there.
template <class Reader>
auto read_as_scalar(const Text& text, Reader reader) {
  scenario::YamlDocument document(std::make_shared<SourceFile>(SourceFile{{}, text.text}));
  try {
    return reader(document.scalar(), scenario::Params());
  } catch (const InputError& error) {
    SourceLocation where = text.where;
    where.column += std::max(error.where().column, 1U) - 1;
    throw InputError(where, error.message());
  }
}

}  // namespace

Text Text::part(std::size_t first, std::size_t length) const {
  std::string_view rest = std::string_view(text).substr(first, length);
  for (; rest.starts_with(' '); ++first) rest.remove_prefix(1);
  while (rest.ends_with(' ')) rest.remove_suffix(1);
  Text piece{std::string(rest), where};
  piece.where.column += static_cast<std::uint32_t>(first);
  return piece;
}

std::vector<Text> Text::items() const {
  std::vector<Text> found;
  int depth = 0;
  for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')') --depth;
    if (at < text.size() && (text[at] != ',' || depth > 0)) continue;
    found.push_back(part(start, at - start));
    if (found.back().text.empty()) found.back().fail("a value is missing here");
    start = at + 1;
  }
  return found;
}

scenario::Quantity Text::quantity() const {
  if (text.empty()) fail("a number is missing here");
  return read_as_scalar(*this, [](const scenario::Yaml& value, const scenario::Params& params) {
    return scenario::evaluate(value, params);
  });
}

std::uint64_t Text::whole_number(std::uint64_t min) const {
  return read_as_scalar(*this, [&](const scenario::Yaml& value, const scenario::Params& params) {
    return scenario::read_unsigned(value, params, min);
  });
}

std::optional<double> Text::seconds() const {
  static const std::map<std::string, double> units{
      {"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
  if (text == "none") return std::nullopt;
  double amount = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), amount).ptr;
  const auto unit = units.find(part(static_cast<std::size_t>(end - text.data())).text);
  if (unit == units.end() || amount <= 0 || !std::isfinite(amount * unit->second)) {
    fail(fmt::format("expected a time such as 30s, 10min or 2h, or 'none', not '{}'", text));
  }
  return amount * unit->second;
}

void Text::fail(std::string message) const { throw InputError(where, std::move(message)); }

Setting split_setting(const Text& text, const std::string& example) {
  const std::size_t equals = text.text.find('=');
  Text path = text.part(0, equals);
  if (equals == std::string::npos || path.text.empty()) path.fail("expected " + example);
  return {std::move(path), text.part(equals + 1)};
}

}  // namespace uvasim::sweep
