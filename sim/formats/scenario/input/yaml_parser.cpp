// Builds Yaml values from yaml-cpp's events. Its own tree would hide repeated keys, ignore merge
// keys, and put no bound on what aliases expand to.

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <boost/interprocess/streams/bufferstream.hpp>
#include <map>
#include <set>

#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/input/yaml_mistakes.hpp"
#include "sim/host/host_memory.hpp"

namespace uvasim::scenario {
namespace {

/// Any file's aliases may expand to this many values, and a long file's to some for each byte.
constexpr std::uint64_t least_alias_allowance = 2'000'000;
constexpr std::uint64_t aliased_values_per_byte = 4;
constexpr std::size_t text_bytes_per_value = 80;

}  // namespace

class YamlBuilder : public YAML::EventHandler {
 public:
  explicit YamlBuilder(YamlDocument& document) : document_(&document) {}

  const Yaml& build() {
    const std::string& text = document_->source_->text;
    boost::interprocess::ibufferstream stream(text.data(), text.size());
    try {
      YAML::Parser parser(stream);
      parser.HandleNextDocument(*this);
      const Yaml& root = root_ != nullptr ? *root_ : make(Yaml::Kind::null, {});
      if (parser.HandleNextDocument(*this) && (!root_->is_null() || parser)) {
        root_->fail("unexpected text after the end of the YAML document");
      }
      return root;
    } catch (const YAML::Exception& error) {
      const bool is_bracketed = !open_.empty() && open_.back().in_brackets;
      refuse_syntax(error.msg, locate(error.mark), is_bracketed ? open_.back().value : nullptr);
    }
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Yaml& value = make(Yaml::Kind::null, mark);
    const std::string_view text = document_->source_->text;
    const std::string_view rest =
        text.substr(std::min(static_cast<std::size_t>(mark.pos), text.size()), 4);
    value.is_written_ = rest.starts_with('~') || rest == "null" || rest == "Null" || rest == "NULL";
    // The mark of a blank is that of whatever comes next, perhaps lines away.
    if (!open_.empty() && open_.back().value->is_mapping() &&
        (children_.size() - open_.back().first_child) % 2 == 1) {
      value.line_ = children_.back()->line_;
      value.column_ = children_.back()->column_;
    }
    add({&value, anchor});
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Yaml& value = make(Yaml::Kind::scalar, mark);
    document_->set_text(value, text);
    value.plain_ = tag == "?";
    if (!value.plain_) require_closing_quote(mark);
    if (value.plain_ || tag == "!")
      check_characters(value);  // a tag lets a file's name be any bytes
    add({&value, anchor, 1 + text.size() / text_bytes_per_value});
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end()) fail(mark, "an alias cannot be inside the value that it names");
    aliased_values_ += target->second.size;
    const std::uint64_t allowance =
        std::max(least_alias_allowance, aliased_values_per_byte * document_->source_->text.size());
    if (aliased_values_ > allowance) {
      fail(mark, fmt::format("aliases expand to more than {} values", allowance));
    }
    require_shallow(mark, target->second.height);
    add(target->second);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Yaml::Kind::list, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Yaml::Kind::mapping, mark, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Tree {
    Yaml* value = nullptr;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::uint64_t size = 1;  // with aliases expanded
    std::size_t height = 0;
    bool in_brackets = false;
    std::size_t first_child = 0;  // in children_, while it is open
  };

  SourceLocation locate(const YAML::Mark& mark) { return make(Yaml::Kind::null, mark).where(); }

  Yaml& make(Yaml::Kind kind, const YAML::Mark& mark) {
    watch_host_memory();
    Yaml& value = document_->add_value(static_cast<std::uint32_t>(std::max(mark.line, 0)) + 1,
                                       static_cast<std::uint32_t>(std::max(mark.column, 0)) + 1);
    value.kind_ = kind;
    return value;
  }

  [[noreturn]] void fail(const YAML::Mark& mark, std::string message) {
    throw InputError(locate(mark), std::move(message));
  }

  void require_shallow(const YAML::Mark& mark, std::size_t height) {
    if (open_.size() + height > deepest_yaml) refuse_deep_nesting(locate(mark));
  }

  /// yaml-cpp would let an open quote swallow the rest of the file.
  void require_closing_quote(const YAML::Mark& mark) {
    const std::string& text = document_->source_->text;
    const std::size_t start = std::min(static_cast<std::size_t>(mark.pos), text.size());
    const char quote = text[start];
    if ((quote == '"' || quote == '\'') && text.find(quote, start + 1) == std::string::npos) {
      fail(mark, "this quote is not closed");
    }
  }

  void open(Yaml::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    require_shallow(mark, 1);
    open_.push_back(
        {&make(kind, mark), anchor, 1, 1, style == YAML::EmitterStyle::Flow, children_.size()});
  }

  void close() {
    const Tree tree = open_.back();
    open_.pop_back();
    document_->set_children(*tree.value, std::span(children_).subspan(tree.first_child));
    children_.resize(tree.first_child);
    if (tree.in_brackets) check_commas(*tree.value);
    if (tree.value->is_mapping()) settle_keys(*tree.value);
    add(tree);
  }

  void add(const Tree& tree) {
    if (tree.anchor != YAML::NullAnchor) anchors_.try_emplace(tree.anchor, tree);
    if (open_.empty()) {
      root_ = tree.value;
      return;
    }
    Tree& parent = open_.back();
    children_.push_back(tree.value);
    parent.size += tree.size;
    parent.height = std::max(parent.height, tree.height + 1);
  }

  /// Refuses repeated keys, and replaces a merge key by the entries that the mapping lacks.
  void settle_keys(Yaml& mapping) {
    const std::vector<Yaml::Entry> written = mapping.entries();
    std::set<std::string_view> keys;
    for (const Yaml::Entry& entry : written) {
      if (!entry.key->is_scalar()) entry.key->fail("expected a name as the key");
      if (!keys.insert(entry.key->text()).second) {
        entry.key->fail("the key '{}' is repeated", entry.key->text());
      }
    }
    if (!keys.contains("<<")) return;

    std::vector<const Yaml*> merged;
    const auto keep = [&](const Yaml::Entry& entry) {
      merged.insert(merged.end(), {entry.key, entry.value});
    };
    for (const Yaml::Entry& entry : written) {
      if (entry.key->text() != "<<") {
        keep(entry);
        continue;
      }
      for (const Yaml* base : one_or_many(*entry.value)) {
        for (const Yaml::Entry& inherited : base->entries()) {
          if (keys.insert(inherited.key->text()).second) keep(inherited);
        }
      }
    }
    document_->set_children(mapping, merged);
  }

  YamlDocument* document_;
  const Yaml* root_ = nullptr;
  std::vector<Tree> open_;
  std::vector<const Yaml*> children_;  // of all that is open
  std::map<YAML::anchor_t, Tree> anchors_;
  std::uint64_t aliased_values_ = 0;
};

const Yaml& YamlDocument::parse() {
  check_yaml_source(source_);
  return YamlBuilder(*this).build();
}

}  // namespace uvasim::scenario
