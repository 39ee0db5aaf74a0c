#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "sim/base/diagnostics.hpp"

namespace uvasim::scenario {

class YamlDocument;

/// A YAML value that knows where it was written, with aliases and merge keys resolved. Asking for
/// the wrong kind of value throws an InputError. A missing value is an empty list or mapping.
class Yaml {
 public:
  struct Entry {
    const Yaml* key;
    const Yaml* value;
  };

  bool is_null() const { return kind_ == Kind::null; }
  /// Whether it says `null` or `~`, and is not merely left blank.
  bool is_written_null() const { return is_null() && is_written_; }
  bool is_scalar() const { return kind_ == Kind::scalar; }
  bool is_list() const { return kind_ == Kind::list; }
  bool is_mapping() const { return kind_ == Kind::mapping; }
  /// Whether a scalar is written without quotes or a tag.
  bool is_plain() const { return is_scalar() && plain_; }

  const std::string& text() const;
  std::span<const Yaml* const> items() const;
  std::vector<Entry> entries() const;

  /// The value of a mapping's key, or null.
  const Yaml* find(std::string_view key) const;
  bool has(std::string_view key) const { return find(key) != nullptr; }
  /// Empty if the key is not there.
  std::string text_of(std::string_view key) const { return has(key) ? find(key)->text() : ""; }
  const Yaml& require(std::string_view key) const;
  /// The entry of whichever of `keys` is there. Having none of them, or two, is an error.
  Entry one_of(std::initializer_list<std::string_view> keys) const;
  /// Refuses every other key. `owner` is what the mapping describes, such as "buffer".
  void allow_keys(std::string_view owner, const std::vector<std::string_view>& keys) const;

  /// A missing value at the same place, for a key that is written without its colon.
  const Yaml& no_value() const;

  /// The same value at the same place, with each key and scalar as `change` has it. Entries whose
  /// key is among `spared` stay as they are. Equal results are one object.
  using Change = std::function<std::string(const Yaml& scalar)>;
  const Yaml& changed(const Change& change, std::initializer_list<std::string_view> spared) const;

  SourceLocation where() const;
  /// A scalar as a path, relative to the file that it is in.
  std::string path() const;

  [[noreturn]] void fail(std::string message) const;
  template <class First, class... Rest>
  [[noreturn]] void fail(fmt::format_string<First, Rest...> message, First&& first,
                         Rest&&... rest) const {
    fail(fmt::format(message, std::forward<First>(first), std::forward<Rest>(rest)...));
  }
  /// Points at a byte of a scalar's text, if the file spells the scalar just as it reads.
  [[noreturn]] void fail_at(std::size_t offset, std::string message) const;

 private:
  friend class YamlDocument;
  friend class YamlBuilder;
  enum class Kind : std::uint8_t { null, scalar, list, mapping };

  void require_kind(Kind kind) const;

  // A million steps are many millions of these, so the document holds what they point to.
  YamlDocument* document_ = nullptr;
  const std::string* text_ = nullptr;      // of a scalar
  const Yaml* const* children_ = nullptr;  // of a mapping, keys and values in turn
  std::uint32_t child_count_ = 0;
  std::uint32_t line_ = 1;
  std::uint32_t column_ = 1;
  Kind kind_ = Kind::null;
  bool plain_ = true;
  bool is_written_ = false;
};

/// Owns the values of one file, or of one command-line argument.
class YamlDocument {
 public:
  explicit YamlDocument(std::shared_ptr<const SourceFile> source) : source_(std::move(source)) {}
  YamlDocument(const YamlDocument&) = delete;
  YamlDocument& operator=(const YamlDocument&) = delete;

  const std::shared_ptr<const SourceFile>& source() const { return source_; }

  /// Reads the source as YAML, and returns its outermost value.
  const Yaml& parse();
  /// Takes a part of a one-line source as a scalar, without the spaces around it.
  const Yaml& scalar(std::size_t first = 0, std::size_t length = std::string::npos);

 private:
  friend class Yaml;
  friend class YamlBuilder;

  Yaml& add_value(std::uint32_t line, std::uint32_t column);
  void set_text(Yaml& value, const std::string& text);
  void set_children(Yaml& value, std::span<const Yaml* const> children);

  std::shared_ptr<const SourceFile> source_;
  std::deque<Yaml> values_;
  std::unordered_set<std::string> texts_;
  std::map<std::tuple<const Yaml*, std::string, std::vector<const Yaml*>>, const Yaml*> variants_;
  std::pmr::monotonic_buffer_resource children_;
};

/// "; did you mean 'x'?" if one of `known` is near `word`, or else a list of them all.
std::string suggest_one_of(std::string_view word, std::span<const std::string> known);

}  // namespace uvasim::scenario
