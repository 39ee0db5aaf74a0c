#include "sim/formats/scenario/input/yaml.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "sim/base/lookup.hpp"
#include "sim/base/text.hpp"
#include "sim/host/files.hpp"

namespace uvasim::scenario {
namespace {

std::string missing_space_note(std::string_view text) {
  if (text.starts_with('-')) return "; YAML needs a space after the dash";
  return contains(text, ":") ? "; YAML needs a space after the colon" : "";
}

}  // namespace

void Yaml::require_kind(Kind kind) const {
  if (kind_ == kind || (is_null() && kind != Kind::scalar)) return;
  constexpr std::array<std::string_view, 4> names{"nothing", "a single value", "a list",
                                                  "a mapping of keys to values"};
  const auto name = [&](Kind which) { return names.at(static_cast<std::size_t>(which)); };
  if (is_null()) fail("a value is missing here");
  if (!is_scalar()) fail("expected {}, but found {}", name(kind), name(kind_));
  fail("expected {}, but found '{:.60}'{}", name(kind), *text_, missing_space_note(*text_));
}

const std::string& Yaml::text() const {
  require_kind(Kind::scalar);
  return *text_;
}

std::span<const Yaml* const> Yaml::items() const {
  require_kind(Kind::list);
  return {children_, child_count_};
}

std::vector<Yaml::Entry> Yaml::entries() const {
  require_kind(Kind::mapping);
  std::vector<Entry> entries;
  entries.reserve(child_count_ / 2);
  for (std::size_t i = 0; i < child_count_; i += 2) {
    entries.push_back({children_[i], children_[i + 1]});
  }
  return entries;
}

const Yaml* Yaml::find(std::string_view key) const {
  require_kind(Kind::mapping);
  for (std::size_t i = 0; i < child_count_; i += 2) {
    if (*children_[i]->text_ == key) return children_[i + 1];
  }
  return nullptr;
}

const Yaml& Yaml::require(std::string_view key) const {
  const Yaml* value = find(key);
  if (value == nullptr) fail("the key '{}' is missing", key);
  return *value;
}

Yaml::Entry Yaml::one_of(std::initializer_list<std::string_view> keys) const {
  std::optional<Entry> found;
  for (const Entry& entry : entries()) {
    if (!is_among(entry.key->text(), keys)) continue;
    if (found) {
      entry.key->fail("give '{}' or '{}', not both", found->key->text(), entry.key->text());
    }
    found = entry;
  }
  if (!found) fail("one of the keys '{}' is needed", fmt::join(keys, "', '"));
  return *found;
}

void Yaml::allow_keys(std::string_view owner, const std::vector<std::string_view>& keys) const {
  for (const Entry& entry : entries()) {
    const std::string& key = entry.key->text();
    if (is_among(key, keys)) continue;
    std::string note = missing_space_note(key);
    if (note.empty())
      note = suggest_one_of(key, std::vector<std::string>(keys.begin(), keys.end()));
    entry.key->fail("unknown {} key '{}'{}", owner, key, note);
  }
}

const Yaml& Yaml::no_value() const { return document_->add_value(line_, column_); }

const Yaml& Yaml::changed(const Change& change,
                          std::initializer_list<std::string_view> spared) const {
  const std::string text = is_scalar() ? change(*this) : "";
  std::vector<const Yaml*> children(children_, children_ + child_count_);
  for (std::size_t i = 0; i < children.size(); ++i) {
    if (!is_mapping() || !is_among(*children_[i - i % 2]->text_, spared))
      children[i] = &children[i]->changed(change, spared);
  }
  if (is_scalar() ? text == *text_ : std::equal(children.begin(), children.end(), children_))
    return *this;
  const Yaml*& variant = document_->variants_[{this, text, children}];
  if (variant != nullptr) return *variant;
  Yaml& made = document_->values_.emplace_back(*this);
  is_scalar() ? document_->set_text(made, text) : document_->set_children(made, children);
  return *(variant = &made);
}

SourceLocation Yaml::where() const { return {document_->source(), line_, column_}; }

std::string Yaml::path() const {
  if (text().empty()) fail("a file name is missing here");
  return resolve_path(text(), document_->source()->name);
}

void Yaml::fail(std::string message) const { throw InputError(where(), std::move(message)); }

void Yaml::fail_at(std::size_t offset, std::string message) const {
  const std::string& source = document_->source()->text;
  std::size_t line_start = 0;
  for (std::uint32_t line = 1; line < line_; ++line) line_start = source.find('\n', line_start) + 1;

  SourceLocation location = where();
  const std::size_t quote = plain_ ? 0 : 1;
  const std::size_t start = line_start + column_ - 1 + quote;
  if (start <= source.size() && source.compare(start, text().size(), text()) == 0) {
    location.column += static_cast<std::uint32_t>(quote + offset);
  }
  throw InputError(std::move(location), std::move(message));
}

const Yaml& YamlDocument::scalar(std::size_t first, std::size_t length) {
  std::string_view text = std::string_view(source_->text).substr(first, length);
  for (; text.starts_with(' '); ++first) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);

  Yaml& value = add_value(1, static_cast<std::uint32_t>(first + 1));
  if (!text.empty()) set_text(value, std::string(text));
  return value;
}

Yaml& YamlDocument::add_value(std::uint32_t line, std::uint32_t column) {
  Yaml& value = values_.emplace_back();
  value.document_ = this;
  value.line_ = line;
  value.column_ = column;
  return value;
}

void YamlDocument::set_text(Yaml& value, const std::string& text) {
  value.kind_ = Yaml::Kind::scalar;
  value.text_ = &*texts_.insert(text).first;
}

void YamlDocument::set_children(Yaml& value, std::span<const Yaml* const> children) {
  if (children.empty()) return;
  const Yaml** kept =
      std::pmr::polymorphic_allocator<const Yaml*>(&children_).allocate(children.size());
  std::ranges::copy(children, kept);
  value.children_ = kept;
  value.child_count_ = static_cast<std::uint32_t>(children.size());
}

std::string suggest_one_of(std::string_view word, std::span<const std::string> known) {
  constexpr std::size_t longest_list = 20;
  std::string suggestion = did_you_mean(word, known);
  if (!suggestion.empty() || known.empty() || known.size() > longest_list) return suggestion;
  return fmt::format("; expected {}{}", known.size() > 1 ? "one of " : "", fmt::join(known, ", "));
}

}  // namespace uvasim::scenario
