#include <fmt/format.h>

#include "sim/formats/scenario/input/names.hpp"
#include "sim/formats/scenario/input/yaml.hpp"
#include "tools/uvasim/outputs.hpp"
#include "tools/uvasim/schema/parts.hpp"
#include "tools/uvasim/suggestions.hpp"

namespace uvasim::cli::schema {
namespace {

const Option output_option{"--output", "FILE", "Write the schema here, not to standard output",
                           PathUse::written_or_dash};

Suggestions suggest_kinds(const Arguments& /*earlier*/, const std::string& /*typed*/) {
  return as_suggestions(scenario::names_in(kinds_of_file));
}

std::string schema_text(const Word& kind) {
  const auto found = kinds_of_file.find(kind.text);
  if (found == kinds_of_file.end()) {
    kind.fail("there is no schema for '{}'{}", kind.text,
              scenario::suggest_one_of(kind.text, scenario::names_in(kinds_of_file)));
  }
  Definitions definitions;
  json root = found->second(definitions);
  root["$schema"] = "http://json-schema.org/draft-07/schema#";
  root["title"] = fmt::format("A {} for uvasim " UVASIM_VERSION, kind.text);
  root["definitions"] = definitions.all();
  return root.dump(1, ' ', true, json::error_handler_t::replace) + "\n";
}

ExitStatus print_schema(const Arguments& arguments) {
  const Outputs outputs(arguments);
  const std::string schema =
      schema_text(arguments.operands.empty() ? Word{"scenario"} : arguments.operands.front());
  outputs.write(arguments.has(output_option) ? "" : schema,
                {{output_option, [&](std::ostream& out) { out << schema; }}});
  return ExitStatus::done;
}

const CommandRegistration schema_registration(
    Purpose::look_up, {"schema",
                       "Print a JSON Schema, with which an editor checks and completes YAML",
                       {{"KIND", "scenario (the default), platform, design, part or plan", false,
                         PathUse::none, suggest_kinds}},
                       {output_option},
                       print_schema});

}  // namespace
}  // namespace uvasim::cli::schema
