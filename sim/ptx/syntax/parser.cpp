#include "sim/ptx/syntax/parser.hpp"

#include <charconv>
#include <limits>

#include "sim/base/lookup.hpp"
#include "sim/ptx/syntax/declaration.hpp"
#include "sim/ptx/syntax/expression.hpp"
#include "sim/ptx/syntax/function.hpp"
#include "sim/ptx/syntax/lexer.hpp"

namespace uvasim::ptx::syntax {
namespace {

class ModuleParser {
 public:
  explicit ModuleParser(const Source& source) : lexer_(source) {}

  Module parse() {
    if (!lexer_.accept(".version")) lexer_.fail_expecting("'.version', with which PTX begins");
    parse_number(lexer_);
    if (!lexer_.at(".target")) lexer_.fail_expecting("'.target'");
    while (!lexer_.at(Token::Kind::end)) parse_directive();
    return std::move(module_);
  }

 private:
  void parse_directive() {
    if (lexer_.accept(".target")) {
      do {
        module_.is_for_debugging |= lexer_.at("debug");
        const std::string_view name =
            lexer_.expect(Token::Kind::word, "a target, such as sm_90").text;
        if (const std::size_t digits = name.find_first_of("123456789");
            digits != name.npos && !name.starts_with("map"))
          std::from_chars(name.data() + digits, name.data() + name.size(), module_.architecture);
      } while (lexer_.accept(","));
    } else if (lexer_.accept(".address_size")) {
      if (!lexer_.accept("64")) lexer_.fail_expecting("64, the only address size supported");
    } else if (lexer_.accept(".file")) {
      parse_debug_file();
    } else if (lexer_.accept(".section")) {
      lexer_.take();
      lexer_.expect("{");
      lexer_.skip_past("}");
    } else if (lexer_.accept(".alias")) {
      parse_alias();
    } else if (!skip_pragma(lexer_)) {
      parse_definition();
    }
  }

  void parse_debug_file() {
    const auto number = static_cast<std::uint32_t>(
        parse_count(lexer_, "a file's number", 0, std::numeric_limits<std::uint32_t>::max()));
    std::string& path = (*module_.debug_files)[number];
    path.clear();
    do {  // clang may give the directory apart from the name
      const std::string_view quoted = lexer_.expect(Token::Kind::string, "a file's name").text;
      if (!path.empty()) path += '/';
      path += quoted.substr(1, quoted.size() - 2);
    } while (lexer_.at(Token::Kind::string));
    while (lexer_.accept(",")) parse_number(lexer_);
  }

  void parse_alias() {
    const Token alias = lexer_.expect(Token::Kind::word, "a name");
    lexer_.expect(",");
    const Token original = lexer_.expect(Token::Kind::word, "a function");
    lexer_.expect(";");
    const std::uint32_t* const index = find_in(module_.function_index, original.text);
    if (index == nullptr) lexer_.fail(original.position, "unknown function '{}'", original.text);
    const std::uint32_t* const earlier = find_in(module_.function_index, alias.text);
    if (earlier != nullptr && module_.functions[*earlier].name == alias.text &&
        module_.functions[*earlier].is_defined) {
      fail_on_duplicate(alias.text, alias.position);
    }
    module_.function_index[alias.text] = *index;
  }

  void parse_definition() {
    const bool is_extern = lexer_.accept(".extern");
    Linkage linkage = Linkage::own;
    while (lexer_.at(".visible") || lexer_.at(".weak") || lexer_.at(".common"))
      linkage = lexer_.take().text == ".visible" ? Linkage::visible : Linkage::weak;
    if (lexer_.at(".entry") || lexer_.at(".func")) {
      Function function = parse_function(lexer_);
      function.linkage = linkage;
      return add(std::move(function));
    }
    if (!at_declaration(lexer_)) fail_on_directive();
    for (Declaration& variable : parse_declarations(lexer_)) {
      variable.is_extern = is_extern;
      variable.linkage = linkage;
      add(std::move(variable));
    }
  }

  [[noreturn]] void fail_on_directive() const {
    if (!lexer_.at(Token::Kind::directive)) lexer_.fail_expecting("a directive, such as .entry");
    const std::vector<std::string> known{
        ".address_size", ".alias",  ".const",   ".entry",  ".extern", ".file",    ".func",
        ".global",       ".pragma", ".section", ".shared", ".target", ".visible", ".weak"};
    const Token& token = lexer_.peek();
    lexer_.fail(token.position, "unexpected directive '{}'{}", token.text,
                did_you_mean(token.text, known));
  }

  [[noreturn]] void fail_on_duplicate(std::string_view name, Position position) const {
    lexer_.fail(position, "'{}' is already defined", name);
  }

  void add(Function function) {
    const auto [entry, is_new] =
        module_.function_index.emplace(function.name, module_.functions.size());
    if (is_new) return module_.functions.push_back(std::move(function));
    if (!function.is_defined) return;
    Function& earlier = module_.functions[entry->second];
    if (earlier.is_defined) fail_on_duplicate(function.name, function.position);
    earlier = std::move(function);
  }

  void add(Declaration variable) {
    if (variable.space == StateSpace::reg || variable.space == StateSpace::param) {
      lexer_.fail(variable.position, "a .{} variable must be inside a function",
                  name_of(variable.space));
    }
    const auto [entry, is_new] =
        module_.variable_index.emplace(variable.name, module_.variables.size());
    if (is_new) return module_.variables.push_back(std::move(variable));
    if (variable.is_extern) return;
    Declaration& earlier = module_.variables[entry->second];
    if (!earlier.is_extern) fail_on_duplicate(variable.name, variable.position);
    earlier = std::move(variable);
  }

  Lexer lexer_;
  Module module_;
};

}  // namespace

Module parse(const Source& source) { return ModuleParser(source).parse(); }

}  // namespace uvasim::ptx::syntax
