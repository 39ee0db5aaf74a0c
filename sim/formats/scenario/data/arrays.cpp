#include "sim/formats/scenario/data/arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "sim/host/files.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::array<std::string_view, 12> dtype_codes{"u1", "i1", "u2", "i2", "u4", "i4",
                                                       "u8", "i8", "f2", "V2", "f4", "f8"};

constexpr std::uint64_t longest_data_file = 4 * GiB;
constexpr std::string_view npy_magic = "\x93NUMPY";

/// The header of a .npy file: its magic, version and length, and then a Python dictionary.
class NpyHeader {
 public:
  NpyHeader(std::string_view file, const Yaml& named_at) : named_at_(&named_at) {
    constexpr std::size_t length_offset = npy_magic.size() + 2;
    if (!file.starts_with(npy_magic) || file.size() < length_offset + sizeof(std::uint32_t)) {
      fail("is not a NumPy array");
    }
    const int version = static_cast<unsigned char>(file[npy_magic.size()]);
    if (version < 1 || version > 3) fail(fmt::format("has the unknown .npy version {}", version));

    const std::size_t length_bytes = version == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, &file[length_offset], length_bytes);
    size_ = length_offset + length_bytes + length;
    if (size_ > file.size()) fail("is cut short");
    dictionary_ = file.substr(size_ - length, length);
  }

  std::size_t size() const { return size_; }

  ElementType type() const {
    // In the order of ElementType. NumPy has no bfloat16, and saves one as two opaque bytes.
    const std::string_view value = value_of("descr");
    if (!value.starts_with('\'')) fail("holds records, not plain numbers");
    const std::string_view dtype = value.substr(1, value.find('\'', 1) - 1);
    if (dtype == "|b1") return ElementType::u8;
    if (dtype.starts_with('>')) fail("is big-endian; save it in little-endian order");
    const auto* code = std::ranges::find(dtype_codes, dtype.empty() ? dtype : dtype.substr(1));
    if (code == dtype_codes.end())
      fail(fmt::format("has the dtype '{:.20}', which no buffer can have", dtype));
    return static_cast<ElementType>(code - dtype_codes.begin());
  }

  /// Saturates just above the longest file.
  std::uint64_t count() const {
    std::string_view shape = value_of("shape");
    if (!shape.starts_with('(')) fail("has a damaged header");
    shape = shape.substr(0, shape.find(')'));

    Integer count = 1;
    int long_axes = 0;
    for (const char* at = shape.begin();
         (at = std::find_if(at, shape.end(), is_digit)) != shape.end();) {
      std::uint64_t extent = longest_data_file + 1;
      at = std::from_chars(at, shape.end(), extent).ptr;
      count = std::min<Integer>(count * extent, longest_data_file + 1);
      long_axes += extent > 1 ? 1 : 0;
    }
    if (long_axes > 1 && value_of("fortran_order").starts_with("True")) {
      fail("is in Fortran order; save numpy.ascontiguousarray() of it");
    }
    return static_cast<std::uint64_t>(count);
  }

  [[noreturn]] void fail(std::string_view problem) const {
    named_at_->fail("'{}' {}", named_at_->text(), problem);
  }

 private:
  /// The dictionary from the start of a key's value on.
  std::string_view value_of(std::string_view key) const {
    const std::size_t colon = dictionary_.find(':', dictionary_.find(key));
    const std::size_t start = dictionary_.find_first_not_of(": ", colon);
    if (start == std::string_view::npos) fail("has a damaged header");
    return dictionary_.substr(start);
  }

  const Yaml* named_at_;
  std::string_view dictionary_;
  std::size_t size_ = 0;
};

Array read_array(const Yaml& file_name) {
  std::string bytes = read_bytes(file_name.path(), file_name.where(), longest_data_file);
  std::optional<ElementType> type;
  if (bytes.starts_with(npy_magic) || has_extension(file_name.text(), {".npy"})) {
    const NpyHeader header(bytes, file_name);
    type = header.type();
    const std::uint64_t size = header.count() * size_of(*type);
    if (size > bytes.size() - header.size()) header.fail("is cut short");
    bytes.erase(0, header.size());
    bytes.resize(size);
  }
  if (bytes.empty()) file_name.fail("'{}' holds no elements", file_name.text());
  return {std::make_shared<const std::string>(std::move(bytes)), type};
}

}  // namespace

ElementType Array::type_in(const BufferShape& shape, const Yaml& named_at) const {
  if (!type || type == shape.type) return shape.type;
  if (shape.untyped) return *type;
  // Unsigned integers are how bit patterns are saved, and a sign changes no bits.
  const bool holds_bits =
      name_of(*type).starts_with('u') || !(is_float(*type) || is_float(shape.type));
  if (holds_bits && size_of(*type) == size_of(shape.type)) return shape.type;
  named_at.fail(
      "'{}' holds {} elements, but the buffer's type is {}; change the type, or convert the array",
      named_at.text(), name_of(*type), name_of(shape.type));
}

const Array& ArrayFiles::read(const Yaml& file_name) {
  const std::string path = file_name.path();
  const auto known = arrays_.find(path);
  if (known != arrays_.end()) return known->second;
  return arrays_.emplace(path, read_array(file_name)).first->second;
}

std::string_view dtype_of(ElementType type) {
  return dtype_codes.at(
      static_cast<std::size_t>(type == ElementType::bf16 ? ElementType::u16 : type));
}

std::string npy_header(std::string_view dtype, std::uint64_t bytes) {
  constexpr std::size_t length = 118;  // so that the data starts on a multiple of 64 bytes
  const std::string keys =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({},), }}", dtype,
                  bytes / (dtype.back() - '0'));
  return fmt::format("\x93NUMPY\1{0}{1}{0}{2:{3}}\n", '\0', static_cast<char>(length), keys,
                     length - 1);
}

}  // namespace uvasim::scenario
