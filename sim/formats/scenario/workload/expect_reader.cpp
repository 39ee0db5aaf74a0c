#include <limits>

#include "sim/formats/scenario/data/expectations.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/workload/actions.hpp"

namespace uvasim::scenario {
namespace {

std::optional<Tolerance> read_tolerance(const Yaml& keys, const Params& params) {
  if (!keys.has("atol") && !keys.has("rtol")) return std::nullopt;
  const auto read = [&](std::string_view key) {
    const Yaml* value = keys.find(key);
    if (value == nullptr) return 0.0;
    const double tolerance = read_real(*value, params);
    if (tolerance < 0) value->fail("a tolerance cannot be negative");
    return tolerance;
  };
  return Tolerance{read("atol"), read("rtol")};
}

/// For `values` and `file`, which give the leading elements.
void set_wanted(Comparison& comparison, std::shared_ptr<const std::string> wanted,
                const Yaml& source) {
  const std::size_t width = size_of(comparison.type);
  if (wanted->size() % width != 0) {
    source.fail("{} is not a whole number of {} elements", comparison.source,
                name_of(comparison.type));
  }
  if (wanted->size() > comparison.bytes) {
    source.fail("{} has {} elements, but the buffer '{}' has only {}", comparison.source,
                wanted->size() / width, comparison.buffer, comparison.bytes / width);
  }
  comparison.bytes = wanted->size();
  comparison.wanted = std::move(wanted);
}

}  // namespace

Action read_expect(const Yaml& keys, Scope& scope) {
  const Yaml& name = keys.require("buffer");
  const Binding buffer = scope.buffer(name);
  const Yaml::Entry check = keys.one_of({"crc32", "equals", "values", "file"});
  const std::string& kind = check.key->text();
  const Yaml& source = *check.value;

  Expect expect{buffer.index};
  Comparison comparison{.buffer = name.text(),
                        .type = buffer.shape.type,
                        .bytes = buffer.shape.bytes,
                        .tolerance = read_tolerance(keys, scope.params)};
  if (kind == "crc32") {
    if (comparison.tolerance) check.key->fail("a crc32 is exact, and takes no 'atol' or 'rtol'");
    const std::uint64_t crc =
        read_unsigned(source, scope.params, 0, std::numeric_limits<std::uint32_t>::max());
    expect.expectation =
        expect_crc32(name.text(), buffer.shape.bytes, static_cast<std::uint32_t>(crc));
    return expect;
  }

  if (kind == "equals") {
    const Binding other = scope.buffer(source);
    if (other.shape.bytes != buffer.shape.bytes) {
      source.fail("'{}' has {} bytes and '{}' has {}, so they cannot be equal", name.text(),
                  buffer.shape.bytes, source.text(), other.shape.bytes);
    }
    expect.equals = other.index;
    comparison.source = source.text();
    if (buffer.shape.untyped) comparison.type = other.shape.type;
  } else if (kind == "values") {
    comparison.source = "the list";
    set_wanted(
        comparison,
        std::make_shared<const std::string>(read_elements(source, scope.params, comparison.type)),
        source);
  } else {
    const Array& array = scope.arrays.read(source);
    comparison.source = source.text();
    comparison.type = array.type_in(buffer.shape, source);
    set_wanted(comparison, array.bytes, source);
  }
  expect.expectation = expect_elements(std::move(comparison));
  return expect;
}

}  // namespace uvasim::scenario
