#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace uvasim::ptx {

/// One thread's text, which it reads from memory a byte at a time.
class Printout {
 public:
  static Printout of_printf(std::uint64_t format, std::uint64_t arguments);
  static Printout of_strings(const std::vector<std::uint64_t>& addresses);

  /// The address of the byte that `take` is to be given next, until there are no more.
  std::optional<std::uint64_t> wanted() const;
  void take(char byte);

  /// Roughly, of the host's memory.
  std::size_t held_bytes() const {
    return taken_ + pieces_.size() * sizeof(Piece) + fields_.size() * sizeof(Field);
  }

  /// These are for when nothing more is wanted.
  const std::string& string(std::size_t index) const { return pieces_[index].bytes; }
  std::string formatted() const;
  /// What CUDA's printf returns.
  int argument_count() const;

 private:
  struct Piece {
    std::uint64_t address = 0;
    std::size_t most = 0;
    bool is_string = false;
    std::string bytes;
  };

  /// Text, and then a conversion unless `letter` is zero. The indices are of pieces.
  struct Field {
    std::string text;
    std::string flags;
    char letter = 0;
    int width = 0;
    int precision = -1;
    unsigned bytes = 4;
    std::optional<std::size_t> width_argument;
    std::optional<std::size_t> precision_argument;
    std::size_t argument = 0;
    std::size_t string = 0;
  };

  enum class Stage : std::uint8_t { format, arguments, strings };

  void move_on();
  void parse_format();
  bool parse_conversion(std::string_view& rest, Field& field);
  std::size_t add_argument(unsigned bytes);
  void find_strings();
  std::uint64_t value_of(std::size_t argument) const;
  std::string convert(const Field& field) const;

  std::vector<Piece> pieces_;
  std::size_t next_ = 0;
  std::size_t taken_ = 0;
  Stage stage_ = Stage::strings;
  std::uint64_t next_argument_ = 0;
  int argument_count_ = 0;
  std::vector<Field> fields_;
};

}  // namespace uvasim::ptx
