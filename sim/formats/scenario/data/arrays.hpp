#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "sim/formats/scenario/data/elements.hpp"

namespace uvasim::scenario {

/// The elements of a .npy file, or the bytes of a raw one.
struct Array {
  std::shared_ptr<const std::string> bytes;
  std::optional<ElementType> type;  // none for a raw file

  /// The type in which to see these elements in a buffer of this shape. Throws at `named_at` if
  /// the two types clash, since viewing one as the other would give nonsense.
  ElementType type_in(const BufferShape& shape, const Yaml& named_at) const;
};

/// Reads each data file once, however many fills, expectations and repetitions name it.
class ArrayFiles {
 public:
  const Array& read(const Yaml& file_name);

 private:
  std::map<std::string, Array> arrays_;
};

/// Such as "f4". NumPy lacks bf16, which is given as its bits.
std::string_view dtype_of(ElementType type);
/// What comes before so many bytes of elements in a .npy file.
std::string npy_header(std::string_view dtype, std::uint64_t bytes);

}  // namespace uvasim::scenario
