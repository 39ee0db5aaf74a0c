#include "tools/uvasim/outputs.hpp"

#include <filesystem>
#include <optional>

#include "tools/analysis/report/html/page.hpp"
#include "tools/analysis/report/view_text.hpp"
#include "tools/uvasim/common.hpp"

namespace uvasim::cli {
namespace {

bool name_one_file(const std::string& first, const std::string& second) {
  std::error_code ignored;
  return resolved(first) == resolved(second) && !std::filesystem::is_character_file(first, ignored);
}

}  // namespace

Outputs::Outputs(const Arguments& arguments) {
  for (const auto& given : arguments.options) {
    const Option& option = given.first;
    if (!option.is_output() || files_.contains(option.name)) continue;
    const Word path = *arguments.last(option);
    const bool may_print = option.path == PathUse::written_or_dash;
    if (path.text == "-" && !may_print) {
      path.fail("{} needs a file: standard output is taken", option.name);
    }
    const OutputFile file(path.text, path.where);
    for (const auto& [other, earlier] : files_) {
      if (!name_one_file(path.text, earlier.name())) continue;
      path.fail("{} and {} name the same file", option.name, other);
    }
    takes_standard_output_ |= may_print && file.is_standard_output();
    files_.emplace(option.name, file);
  }
  for (const Word& operand : arguments.operands) protect(operand.text);
  for (const Word& word : arguments.program) protect(word.text);
}

void Outputs::protect(const std::string& input) const {
  for (const auto& entry : files_) entry.second.protect(input);
}

void Outputs::write(std::string_view text, const std::vector<Output>& outputs) const {
  std::optional<InputError> first_failure;
  const auto attempt = [&](const auto& writing) {
    try {
      writing();
    } catch (const InputError& error) {
      if (!first_failure) first_failure = error;
    }
  };
  for (const Output& output : outputs) {
    const OutputFile* file = find_in(files_, output.option.name);
    if (file != nullptr) attempt([&] { file->write(output.contents); });
  }
  if (!takes_standard_output_) attempt([&] { print(text); });
  if (first_failure) throw InputError(*first_failure);
}

void Outputs::write(const view::Page& page, const Contents& json) const {
  write(report::format_page(page), {{json_option, json}, {report_option, [&](std::ostream& out) {
                                                            report::write_html(out, page);
                                                          }}});
}

}  // namespace uvasim::cli
