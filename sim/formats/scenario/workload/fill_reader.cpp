#include <algorithm>

#include "sim/formats/scenario/data/fills.hpp"
#include "sim/formats/scenario/input/expression.hpp"
#include "sim/formats/scenario/input/names.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/workload/buffer_reader.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::uint64_t pointer_bytes = 8;

struct IntegerBounds {
  Integer min = 0;
  Integer max = 0;
};

IntegerBounds bounds_of(ElementType type) {
  const Integer values = Integer{1} << 8 * size_of(type);
  const bool is_signed = name_of(type).starts_with('s');
  return is_signed ? IntegerBounds{-values / 2, values / 2 - 1} : IntegerBounds{0, values - 1};
}

std::uint64_t read_seed(const Yaml& value, const Params& params) {
  return encode_element(value, read_number(value, params).amount, ElementType::u64);
}

FillPointer read_random_floats(const Yaml& keys, ElementType type, const Params& params) {
  const auto bound = [&](std::string_view key, double otherwise) {
    const Yaml* value = keys.find(key);
    return value != nullptr ? read_real(*value, params) : otherwise;
  };
  const double min = bound("min", 0);
  const double max = bound("max", 1);
  if (min > max) keys.fail("'min' is {}, which is above the 'max' of {}", min, max);
  return random_float_fill(type, read_seed(keys.require("random"), params), min, max);
}

/// `limit` is the largest value where no `max` is given, if that is not the type's.
FillPointer read_random_integers(const Yaml& keys, ElementType type, std::optional<Integer> limit,
                                 const Params& params) {
  const IntegerBounds allowed = bounds_of(type);
  const auto bound = [&](std::string_view key, Integer otherwise) {
    const Yaml* value = keys.find(key);
    if (value == nullptr) return otherwise;
    return to_integer(*value, read_number(*value, params).amount, allowed.min, allowed.max);
  };
  const std::uint64_t seed = read_seed(keys.require("random"), params);
  if (!limit && !keys.has("min") && !keys.has("max")) {
    return random_integer_fill(type, seed, 0, 0);
  }
  const Integer min = bound("min", 0);
  const Integer max = bound("max", limit.value_or(allowed.max));
  if (min > max) keys.fail("'min' is {}, which is above the 'max' of {}", min, max);
  return random_integer_fill(type, seed, static_cast<std::uint64_t>(min),
                             static_cast<std::uint64_t>(max - min + 1));
}

/// Any fill but those that store addresses.
FillPointer read_number_fill(const Yaml& fill, const BufferShape& shape, Scope& scope,
                             std::optional<Integer> random_limit = std::nullopt) {
  if (fill.is_mapping()) {
    if (fill.one_of({"random", "file"}).key->text() == "file") {
      fill.allow_keys("file fill", {"file"});
      return read_file_fill(fill.require("file"), shape, scope.arrays);
    }
    fill.allow_keys("random fill", {"random", "min", "max"});
    return is_float(shape.type)
               ? read_random_floats(fill, shape.type, scope.params)
               : read_random_integers(fill, shape.type, random_limit, scope.params);
  }
  if (fill.is_scalar()) {
    const std::string_view word = leading_name(fill.text());
    if (fill.text() == "iota") return iota_fill(shape.type);
    if (!word.empty() && !is_builtin_name(word) && scope.params.find(word) == nullptr) {
      std::vector<std::string> words = scope.params.names();
      words.emplace_back("iota");
      fill.fail("a fill is a number, a list, iota, {{random: SEED}} or {{file: NAME}}, not '{}'{}",
                fill.text(), did_you_mean(word, words));
    }
  }
  return repeating_fill(
      std::make_shared<const std::string>(read_elements(fill, scope.params, shape.type)));
}

FillPointer read_ring(const Yaml& keys, const Binding& buffer, const Scope& scope) {
  keys.allow_keys("ring fill", {"ring", "stride"});
  const std::uint64_t stride =
      scope.optional_number(keys, "stride", pointer_bytes).value_or(pointer_bytes);
  if (stride % pointer_bytes != 0) {
    keys.require("stride").fail(
        "the stride of a ring is a multiple of 8 bytes, so that its pointers are aligned");
  }
  if (stride > buffer.shape.bytes) {
    keys.fail("a node of {} bytes does not fit in this buffer of {}", stride, buffer.shape.bytes);
  }
  return ring_fill(buffer.index, read_seed(keys.require("ring"), scope.params),
                   buffer.shape.bytes / stride, stride);
}

/// Indices are u64, unless they come from a .npy file of other integers.
ElementType index_type_of(const Yaml& index, ArrayFiles& arrays) {
  const Yaml* file = index.is_mapping() ? index.find("file") : nullptr;
  if (file == nullptr) return ElementType::u64;
  const ElementType type = arrays.read(*file).type.value_or(ElementType::u64);
  if (is_float(type))
    file->fail("indices are integers, but '{}' holds {}", file->text(), name_of(type));
  return type;
}

FillPointer read_pointers(const Yaml& keys, const BufferShape& shape, Scope& scope) {
  keys.allow_keys("pointers fill", {"pointers", "index", "stride"});
  if (shape.bytes % pointer_bytes != 0 ||
      (!shape.untyped && size_of(shape.type) != pointer_bytes)) {
    keys.fail("a buffer of pointers has the type u64, or a size that is a multiple of 8 bytes");
  }
  const Binding target = scope.buffer(keys.require("pointers"));
  const std::uint64_t stride =
      scope.optional_number(keys, "stride", 1).value_or(size_of(target.shape.type));

  const Yaml* index = keys.find("index");
  if (index == nullptr)
    return pointers_fill(target.index, iota_fill(ElementType::u64), ElementType::u64, stride);
  const ElementType type = index_type_of(*index, scope.arrays);
  const BufferShape indices{shape.bytes / pointer_bytes * size_of(type), type};
  const std::uint64_t slots = std::max<std::uint64_t>(target.shape.bytes / stride, 1);
  return pointers_fill(target.index, read_number_fill(*index, indices, scope, slots - 1), type,
                       stride);
}

}  // namespace

FillPointer read_file_fill(const Yaml& file, const BufferShape& shape, ArrayFiles& arrays) {
  const Array& array = arrays.read(file);
  const std::size_t width = size_of(array.type_in(shape, file));
  if (array.bytes->size() < shape.bytes) {
    file.fail("'{}' holds {} {}, and the buffer needs {}", file.text(), array.bytes->size() / width,
              width == 1 ? "bytes" : "elements", ceil_div(shape.bytes, width));
  }
  return repeating_fill(array.bytes);
}

FillPointer read_fill(const Yaml& fill, const Binding& buffer, Scope& scope) {
  if (fill.is_mapping()) {
    fill.allow_keys("fill",
                    {"random", "min", "max", "file", "ring", "stride", "pointers", "index"});
    const std::string& kind = fill.one_of({"random", "file", "ring", "pointers"}).key->text();
    if (kind == "ring") return read_ring(fill, buffer, scope);
    if (kind == "pointers") return read_pointers(fill, buffer.shape, scope);
  }
  return read_number_fill(fill, buffer.shape, scope);
}

}  // namespace uvasim::scenario
