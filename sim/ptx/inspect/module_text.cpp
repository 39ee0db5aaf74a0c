#include "sim/ptx/inspect/module_text.hpp"

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "sim/base/text.hpp"
#include "sim/ptx/inspect/provenance.hpp"
#include "sim/ptx/operations/layout.hpp"
#include "sim/ptx/syntax/parser.hpp"

namespace uvasim::ptx {
namespace {

std::unordered_set<std::string_view> names_read_in(const syntax::Function& function) {
  std::unordered_set<std::string_view> names;
  for (const syntax::Statement& statement : function.statements) {
    if (statement.guard) names.insert(statement.guard->name);
    for (const std::string_view name : sources_of(statement)) names.insert(name);
  }
  return names;
}

}  // namespace

ModuleText::ModuleText(std::shared_ptr<const SourceFile> file)
    : source_{std::move(file)},
      tree_(syntax::parse(source_)),
      variables_(lay_out_module(tree_, source_).image.variables) {
  const std::string& text = source_.file->text;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n') line_starts_.push_back(at + 1);
  }
  for (const syntax::Function& function : tree_.functions) {
    if (function.is_defined) unread_[{function.end.line, function.end.column}] = &function;
  }
}

const Written& ModuleText::of(const Kernel& kernel, std::uint32_t instruction) {
  const SourceLocation where = kernel.line_of(instruction).ptx;
  const Place place{where.line, where.column};
  if (const auto around = unread_.lower_bound(place);
      around != unread_.end() && !statements_.contains(place)) {
    read(*around->second);
    unread_.erase(around);
  }
  return statements_[place];
}

void ModuleText::read(const syntax::Function& function) {
  const Provenance provenance(tree_, function);
  const std::unordered_set<std::string_view> read_names = names_read_in(function);
  for (const syntax::Statement& statement : function.statements) {
    const std::string_view opcode = statement.opcode;
    Written& written = statements_[{statement.position.line, statement.position.column}];
    written.results = results_of(statement);
    written.result_is_read = std::ranges::any_of(
        written.results, [&](std::string_view name) { return read_names.contains(name); });
    written.is_aligned_barrier = opcode.starts_with("bar.") || contains(opcode, ".aligned");
    written.is_vector = contains(opcode, ".v2") || contains(opcode, ".v4");

    written.variable = provenance.variable_accessed_by(statement);
  }
}

std::string ModuleText::spelling_of(const Kernel& kernel, std::uint32_t instruction) const {
  const SourceLocation where = kernel.line_of(instruction).ptx;
  if (where.line == 0 || where.line > line_starts_.size()) return "";
  const std::string_view text = source_.file->text;
  const std::size_t opcode = std::min(line_starts_[where.line - 1] + where.column, text.size()) - 1;
  if (text[opcode] == '}') return "ret";
  const std::size_t begin = text.find_last_of(";{}:\n", opcode) + 1;

  std::string spelling;
  for (const char letter : text.substr(begin, text.find(';', opcode) - begin)) {
    if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
      spelling += letter;
    } else if (!spelling.empty() && spelling.back() != ' ') {
      spelling += ' ';
    }
  }
  return spelling;
}

const Variable* ModuleText::find_variable(std::string_view name) const {
  const auto found = std::ranges::find(variables_, name, &Variable::name);
  return found != variables_.end() ? &*found : nullptr;
}

}  // namespace uvasim::ptx
