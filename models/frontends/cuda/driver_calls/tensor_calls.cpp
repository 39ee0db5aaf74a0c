#include "models/frontends/cuda/call_table.hpp"
#include "sim/ptx/tensor_map.hpp"

namespace uvasim::runtime {
namespace {

using ptx::TensorMap;

/// An array of the program's, each within 1 and `most`.
template <class Given, class Field>
void load_less_one(Caller& caller, Address list, unsigned count, std::uint64_t most,
                   TensorMap::ByDimension<Field>& fields) {
  std::ranges::transform(caller.load<Given>(list, count), fields.begin(), [most](Given value) {
    require(value >= 1 && value <= most);
    return static_cast<Field>(value - 1);
  });
}

TensorMap describe_tensor(Caller& caller, unsigned type, unsigned rank, Address start,
                          Address shape, Address strides) {
  using enum TensorMap::Element;
  constexpr std::array elements{uint8, uint16, uint32, int32,   uint64, int64,   f16,
                                f32,   f64,    bf16,   f32_ftz, tf32,   tf32_ftz};
  require(caller.compute_capability() >= 90, Error::not_supported);
  require(type < elements.size() && rank >= 1 && rank <= TensorMap::max_rank);
  TensorMap map{.address = start,
                .last_dimension = static_cast<std::uint8_t>(rank - 1),
                .element = elements.at(type)};
  load_less_one<std::uint64_t>(caller, shape, rank, std::uint64_t{1} << 32, map.last_index);
  std::ranges::copy(caller.load<std::uint64_t>(strides, rank - 1), map.strides.begin());
  return map;
}

void store_map(Caller& caller, Out<TensorMap> place, const TensorMap& map) {
  require(place.address % 64 == 0);
  if (const auto objection = map.objection())
    caller.runtime.recorder.refuse(
        "A tensor map", map.interleave != 0 ? Error::not_supported : Error::invalid_value,
        *objection);
  caller.store(place, map);
}

void add_manner(Caller& caller, TensorMap& map, Address steps, unsigned interleave,
                unsigned swizzle, unsigned promotion, unsigned fill) {
  require(interleave <= 2 && swizzle <= 3 && promotion <= 3 && fill <= 1);
  load_less_one<std::uint32_t>(caller, steps, map.rank(), 8, map.skipped);
  map.interleave = static_cast<std::uint8_t>(interleave);
  map.swizzle = static_cast<std::uint8_t>(swizzle);
  map.fills_nan = static_cast<std::uint8_t>(fill);
}

void encode_tiles(Caller& caller, Out<TensorMap> place, unsigned type, unsigned rank, Address start,
                  Address shape, Address strides, Address box, Address steps, unsigned interleave,
                  unsigned swizzle, unsigned promotion, unsigned fill) {
  TensorMap map = describe_tensor(caller, type, rank, start, shape, strides);
  load_less_one<std::uint32_t>(caller, box, rank, 256, map.last_in_box);
  add_manner(caller, map, steps, interleave, swizzle, promotion, fill);
  store_map(caller, place, map);
}

void encode_pixels(Caller& caller, Out<TensorMap> place, unsigned type, unsigned rank,
                   Address start, Address shape, Address strides, Address lower, Address upper,
                   unsigned channels, unsigned pixels, Address steps, unsigned interleave,
                   unsigned swizzle, unsigned promotion, unsigned fill) {
  TensorMap map = describe_tensor(caller, type, rank, start, shape, strides);
  require(rank >= 3 && channels >= 1 && channels <= 256 && pixels >= 1 && pixels <= 1024);
  const int reach = 1 << (16 / (rank - 2) - 1);
  const auto corner = [reach](int offset) {
    require(offset >= -reach && offset < reach);
    return static_cast<std::int16_t>(offset);
  };
  std::ranges::transform(caller.load<int>(lower, rank - 2), map.lower.begin(), corner);
  std::ranges::transform(caller.load<int>(upper, rank - 2), map.upper.begin(), corner);
  map.is_of_pixels = 1;
  map.last_in_box[0] = static_cast<std::uint8_t>(channels - 1);
  map.last_pixel = static_cast<std::uint16_t>(pixels - 1);
  add_manner(caller, map, steps, interleave, swizzle, promotion, fill);
  store_map(caller, place, map);
}

void replace_address(Caller& caller, Out<TensorMap> place, Address start) {
  auto map = caller.load<TensorMap>(place.address);
  map.address = start;
  store_map(caller, place, map);
}

const CallRegistration tensor_calls{
    {"cuTensorMapEncodeTiled", encode_tiles},
    {"cuTensorMapEncodeIm2col", encode_pixels},
    {"cuTensorMapReplaceAddress", replace_address},
};

}  // namespace
}  // namespace uvasim::runtime
