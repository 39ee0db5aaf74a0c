#include <algorithm>
#include <array>

#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/workload/actions.hpp"

namespace uvasim::scenario {
namespace {

using ptx::TensorMap;

constexpr std::array<std::string_view, 13> tensor_type_names{
    "u8",  "u16",     "u32", "s32",  "u64",  "s64",     "f16",
    "f32", "f32_ftz", "f64", "bf16", "tf32", "tf32_ftz"};
constexpr std::array<std::string_view, 4> swizzle_names{"0", "32", "64", "128"};
constexpr std::array<std::string_view, 2> outside_names{"zero", "nan"};

std::vector<Integer> read_list(const Yaml& list, const Scope& scope, std::size_t length,
                               Integer min, Integer max) {
  std::vector<Integer> numbers;
  for (const Yaml* item : one_or_many(list))
    numbers.push_back(to_integer(*item, read_number(*item, scope.params).amount, min, max));
  if (numbers.size() != length)
    list.fail("expected {} numbers here, not {}", length, numbers.size());
  return numbers;
}

template <class T, std::size_t Size>
void store_each(const std::vector<Integer>& numbers, std::array<T, Size>& fields,
                Integer less = 0) {
  std::ranges::transform(numbers, fields.begin(),
                         [less](Integer number) { return static_cast<T>(number - less); });
}

TensorMap::Element read_tensor_type(const Yaml& keys, ElementType of_buffer) {
  if (const Yaml* type = keys.find("type"))
    return static_cast<TensorMap::Element>(read_choice(*type, "type", tensor_type_names));
  const auto same = std::ranges::find(tensor_type_names,
                                      element_type_names.at(static_cast<std::size_t>(of_buffer)));
  if (same != tensor_type_names.end())
    return static_cast<TensorMap::Element>(same - tensor_type_names.begin());
  return size_of(of_buffer) == 1 ? TensorMap::Element::uint8 : TensorMap::Element::uint16;
}

void read_box(const Yaml& keys, const Scope& scope, TensorMap& map) {
  if (keys.find("lower") == nullptr && keys.find("upper") == nullptr)
    return store_each(read_list(keys.require("box"), scope, map.rank(), 1, 256), map.last_in_box,
                      1);
  if (map.rank() < 3) keys.require("shape").fail("a map of pixels has 3 to 5 dimensions");
  const std::vector<Integer> box = read_list(keys.require("box"), scope, 2, 1, 1024);
  if (box[0] > 256) keys.require("box").fail("a box has at most 256 channels");
  map.is_of_pixels = 1;
  map.last_in_box[0] = static_cast<std::uint8_t>(box[0] - 1);
  map.last_pixel = static_cast<std::uint16_t>(box[1] - 1);
  store_each(read_list(keys.require("lower"), scope, map.rank() - 2, INT16_MIN, INT16_MAX),
             map.lower);
  store_each(read_list(keys.require("upper"), scope, map.rank() - 2, INT16_MIN, INT16_MAX),
             map.upper);
}

}  // namespace

const Keys& tensor_keys() {
  using enum Takes;
  static const Keys keys{
      {"tensor", pointer, "Where its first element is", 0, {}, Key::Need::required},
      {"shape",
       reals,
       "Elements along each dimension, the innermost first",
       0,
       {},
       Key::Need::required},
      {"box",
       reals,
       "The same of what one copy moves; for pixels, the channels and pixels",
       0,
       {},
       Key::Need::required},
      {"type", choice, "Of its elements; by default the buffer's", 0, tensor_type_names},
      {"strides", reals, "In bytes, from the second dimension on; dense by default"},
      {"steps", reals, "Between the indices that a box takes; 1 by default"},
      {"swizzle", whole, "The bytes over which shared memory is swizzled: 32, 64 or 128"},
      {"outside", choice, "What a load gives beyond the edges", 0, outside_names},
      {"lower", reals, "For a map of pixels, the offsets of its first corner"},
      {"upper", reals, "And of its last"}};
  return keys;
}

TensorMap read_tensor_map(const Yaml& keys, Scope& scope, ElementType of_buffer) {
  std::vector<std::string_view> names;
  for (const Key& key : tensor_keys()) names.push_back(key.name);
  keys.allow_keys("tensor map", names);

  const Yaml& shape = keys.require("shape");
  const std::size_t rank = one_or_many(shape).size();
  if (rank < 1 || rank > TensorMap::max_rank) shape.fail("a tensor has 1 to 5 dimensions");
  TensorMap map{.last_dimension = static_cast<std::uint8_t>(rank - 1),
                .element = read_tensor_type(keys, of_buffer)};
  store_each(read_list(shape, scope, rank, 1, Integer{1} << 32), map.last_index, 1);
  Integer stride = map.element_bytes();
  for (std::size_t dimension = 0; dimension + 1 < rank; ++dimension) {
    stride =
        std::min<Integer>(stride * (map.last_index.at(dimension) + Integer{1}), largest_buffer);
    map.strides.at(dimension) = static_cast<std::uint64_t>(stride);
  }
  if (const Yaml* strides = keys.find("strides"))
    store_each(read_list(*strides, scope, rank - 1, 0, largest_buffer), map.strides);
  if (const Yaml* steps = keys.find("steps"))
    store_each(read_list(*steps, scope, rank, 1, 8), map.skipped, 1);
  read_box(keys, scope, map);
  if (const Yaml* swizzle = keys.find("swizzle")) {
    const auto span =
        std::ranges::find(swizzle_names, std::to_string(read_unsigned(*swizzle, scope.params)));
    if (span == swizzle_names.end()) swizzle->fail("a swizzle spans 32, 64 or 128 bytes");
    map.swizzle = static_cast<std::uint8_t>(span - swizzle_names.begin());
  }
  if (const Yaml* outside = keys.find("outside"))
    map.fills_nan = static_cast<std::uint8_t>(read_choice(*outside, "filling", outside_names));
  if (const auto objection = map.objection())
    keys.fail("this tensor map is not valid: {}", *objection);
  return map;
}

}  // namespace uvasim::scenario
