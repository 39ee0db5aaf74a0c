#include "tests/docs/references.hpp"

#include <algorithm>
#include <cctype>
#include <regex>

#include "sim/host/files.hpp"

namespace uvasim::docs {
namespace {

using end_to_end::Markdown;

/// As GitHub makes it.
std::string anchor_of(const std::string& heading) {
  std::string anchor;
  for (const unsigned char letter : heading) {
    if (letter == ' ' || letter == '-') anchor += '-';
    if (std::isalnum(letter) || letter == '_') anchor += static_cast<char>(std::tolower(letter));
  }
  return anchor;
}

/// An installed manual lacks them.
bool is_among_sources(const std::filesystem::path& target) {
  const auto path = target.lexically_normal().lexically_relative(UVASIM_SOURCE_DIR);
  if (path.empty()) return false;
  const std::string top = *path.begin();
  return top == "sim" || top == "models" || top == "tools" || top == "tests";
}

bool leads_somewhere(const std::string& link, const std::filesystem::path& from) {
  const std::size_t hash = link.find('#');
  const std::filesystem::path target = hash == 0 ? from : from.parent_path() / link.substr(0, hash);
  if (!exists(target) || is_among_sources(target)) return false;
  if (hash == std::string::npos) return true;
  const std::vector<std::string> headings = read_page(target).headings;
  return std::any_of(headings.begin(), headings.end(), [&](const std::string& heading) {
    return anchor_of(heading) == link.substr(hash + 1);
  });
}

}  // namespace

Markdown read_page(const std::filesystem::path& file) {
  return Markdown(read_source(file, {})->text);
}

std::vector<std::string> broken_links(const std::filesystem::path& file) {
  std::vector<std::string> links = read_page(file).links;
  std::erase_if(links, [&](const std::string& link) {
    return link.find("://") != std::string::npos || leads_somewhere(link, file);
  });
  return links;
}

std::vector<std::string> missing_paths(const Markdown& page) {
  static const std::regex path(R"((?:^|[\s'"=])((?:sim|models|configs|workloads|tests|tools|docs)"
                               R"(|\.ci)(?:/(?![A-Z]+(?:/|\.yaml|\s|$))[\w.-]+(?![\w.*{-]))+))");
  std::string code;
  for (const std::string& span : page.code_spans) code += span + "\n";
  for (const Markdown::Block& block : page.blocks) code += block.text;

  std::vector<std::string> missing;
  for (std::sregex_iterator match(code.begin(), code.end(), path), end; match != end; ++match) {
    const std::string named = match->str(1);
    if (!std::filesystem::exists(UVASIM_SOURCE_DIR "/" + named)) missing.push_back(named);
  }
  return missing;
}

}  // namespace uvasim::docs
