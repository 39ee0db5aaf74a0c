#include "sim/ptx/syntax/joining.hpp"

#include <deque>
#include <map>
#include <set>

#include "sim/base/lookup.hpp"
#include "sim/ptx/syntax/lexer.hpp"
#include "sim/ptx/syntax/parser.hpp"

namespace uvasim::ptx {
namespace {

using syntax::Linkage;
using syntax::Token;

struct Definition {
  std::string_view name;  // in its module's text
  Linkage linkage;
};

struct Part {
  Source source;
  std::vector<Definition> definitions;
  std::set<std::string_view> names;  // also those that it only declares
  std::uint32_t last_file = 0;
};

Part read_part(const SourceFile& file) {
  Part part{{std::make_shared<const SourceFile>(file)}};
  const syntax::Module tree = syntax::parse(part.source);
  for (const syntax::Function& function : tree.functions) {
    part.names.insert(function.name);
    if (function.is_defined) part.definitions.push_back({function.name, function.linkage});
  }
  for (const syntax::Declaration& variable : tree.variables) {
    part.names.insert(variable.name);
    if (!variable.is_extern) part.definitions.push_back({variable.name, variable.linkage});
  }
  if (!tree.debug_files->empty()) part.last_file = tree.debug_files->rbegin()->first;
  return part;
}

/// How one module's text changes.
struct Changes {
  std::string suffix;
  std::set<std::string_view> own_names;
  std::set<const char*> unused_definitions;
  std::uint32_t files_before = 0;
};

void append_changed(const Part& part, const Changes& changes, std::string& joined) {
  const std::string_view text = part.source.file->text;
  const char* copied = text.data();
  const auto replace = [&](const Token& token, std::string_view with) {
    joined.append(copied, token.text.data()).append(with);
    copied = token.text.data() + token.text.size();
  };
  const bool is_first = joined.empty();
  syntax::Lexer lexer(part.source);
  while (!lexer.at(Token::Kind::end)) {
    const Token token = lexer.take();
    if (token.text == ".version" && !is_first) {
      replace(token, "");
      replace(lexer.take(), "");
    } else if (token.text == ".file" || token.text == ".loc" || token.text == "inlined_at") {
      const Token file = lexer.take();
      replace(file, std::to_string(to_number(file.text).value_or(0) + changes.files_before));
    } else if (changes.own_names.contains(token.text) ||
               changes.unused_definitions.contains(token.text.data())) {
      replace(token, std::string(token.text) + changes.suffix);
    }
  }
  joined.append(copied, text.data() + text.size()).append("\n");
}

}  // namespace

std::string join_modules(std::span<const SourceFile> modules) {
  if (modules.size() == 1) return modules.front().text;
  std::deque<Part> parts;
  std::map<std::string_view, std::size_t> mentions;
  std::map<std::string_view, Definition> chosen;
  for (const SourceFile& file : modules) {
    const Part& part = parts.emplace_back(read_part(file));
    for (const std::string_view name : part.names) ++mentions[name];
    for (const Definition& each : part.definitions) {
      if (each.linkage == Linkage::own) continue;
      const auto [earlier, is_new] = chosen.try_emplace(each.name, each);
      if (is_new || each.linkage == Linkage::weak) continue;
      if (earlier->second.linkage == Linkage::visible)
        throw InputError({}, "'{}' is defined in {} and in an earlier module", each.name,
                         file.name);
      earlier->second = each;
    }
  }

  std::string joined;
  std::uint32_t files = 0;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    Changes changes{.suffix = fmt::format("$in{}", index + 1), .files_before = files};
    for (const Definition& each : parts[index].definitions) {
      if (each.linkage == Linkage::own && mentions[each.name] > 1)
        changes.own_names.insert(each.name);
      if (each.linkage == Linkage::weak && chosen.at(each.name).name.data() != each.name.data())
        changes.unused_definitions.insert(each.name.data());
    }
    append_changed(parts[index], changes, joined);
    files += parts[index].last_file;
  }
  return joined;
}

}  // namespace uvasim::ptx
