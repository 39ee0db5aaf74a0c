#pragma once

#include <iosfwd>
#include <nlohmann/json.hpp>
#include <string>

#include "tools/analysis/report/hints/hints.hpp"
#include "tools/analysis/report/json_view.hpp"

namespace uvasim::report::html {

using Json = nlohmann::json;

/// A page as data, which script/page.js draws. No text is ever written as markup.
class Document {
 public:
  explicit Document(const std::string& title, const std::string& subtitle = "");

  /// Blocks go into the section that was started last. One that gets none is left out.
  void start_section(const std::string& title);
  void add(const view::Section& section);
  void add(const view::Block& block);
  /// Without the columns that are empty in every row.
  void add_unless_empty(view::Table table);
  void add_hints(const std::vector<Hint>& hints);
  /// A block that only pages have. `kind` names its painter in script/page.js.
  void add(const char* kind, Json block);

  void write(std::ostream& out) &&;

 private:
  Json page_;
};

}  // namespace uvasim::report::html
