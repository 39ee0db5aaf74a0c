// Each line is an expression, and is read as every kind of value. It is the param `last` of the
// next.

#include "tools/fuzz/harness.hpp"

#include <cmath>
#include <sstream>

#include "sim/formats/scenario/input/expression.hpp"
#include "sim/formats/scenario/input/values.hpp"

namespace uvasim::fuzz {

using namespace scenario;

void try_bytes(std::string_view bytes) {
  Params params;
  params.push_index("i");
  params.set_index(3);
  std::istringstream lines{std::string(bytes)};
  for (std::string line; std::getline(lines, line);) {
    YamlDocument document(std::make_shared<const SourceFile>(SourceFile{"input", line}));
    const Yaml& value = document.scalar();
    const Quantity quantity = evaluate(value, params);
    attempt([&] { insist(read_unsigned(value, params, 1, 1000) - 1 < 1000, "bounds hold"); });
    attempt([&] { insist(std::isfinite(read_real(value, params)), "a real is finite"); });
    attempt([&] { insist(read_time(value, params) >= Time::zero(), "no time is negative"); });
    attempt([&] { read_latency(value, params); });
    attempt([&] { read_frequency(value, params); });
    attempt([&] { read_bandwidth(value, params); });
    params.define("last", quantity);
  }
}

}  // namespace uvasim::fuzz
