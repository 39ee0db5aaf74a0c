#include "tools/analysis/sweep/store/recipe.hpp"

#include "sim/formats/scenario/lifetime.hpp"
#include "tools/analysis/sweep/store/json_file.hpp"

namespace uvasim::sweep {
namespace {

json json_of(const Recipe& recipe) {
  json object;
  object["id"] = recipe.id;
  object["directory"] = recipe.directory;
  if (recipe.program.empty()) object["workload"] = recipe.workload;
  if (!recipe.program.empty()) object["program"] = recipe.program;
  if (recipe.options.platform) object["platform"] = *recipe.options.platform;
  if (recipe.options.design) object["design"] = *recipe.options.design;
  object["set"] = recipe.options.settings;
  object["functional"] = recipe.functional;
  object["lifetime"] = name_of(recipe.options.lifetime);
  object["inputs"] = recipe.inputs;
  object["simulator"] = recipe.simulator;
  return object;
}

Recipe recipe_in(const json& object) {
  Recipe recipe;
  object.at("id").get_to(recipe.id);
  object.at("directory").get_to(recipe.directory);
  if (object.contains("program")) object["program"].get_to(recipe.program);
  if (recipe.program.empty()) object.at("workload").get_to(recipe.workload);
  if (object.contains("platform")) object["platform"].get_to(recipe.options.platform.emplace());
  if (object.contains("design")) object["design"].get_to(recipe.options.design.emplace());
  object.at("set").get_to(recipe.options.settings);
  object.at("functional").get_to(recipe.functional);
  recipe.options.lifetime = scenario::read_lifetime(object.value("lifetime", "steady"), {});
  object.at("inputs").get_to(recipe.inputs);
  object.at("simulator").get_to(recipe.simulator);
  return recipe;
}

}  // namespace

std::string point_json(const Recipe& recipe, std::string result_json) {
  result_json.erase(result_json.rfind("\n}"));
  result_json += fmt::format(",\n  \"point\": {}\n}}\n", dump(json_of(recipe)));
  return result_json;
}

std::string point_json(const Recipe& recipe, const Failure& failure) {
  json root;
  root["version"] = format_version;
  root["status"] = failure.status;
  root["error"] = failure.cause;
  if (!failure.time_limit.empty()) root["time_limit"] = failure.time_limit;
  root["transient"] = failure.is_transient;
  return point_json(recipe, dump(root, 2));
}

std::string task_json(const Task& task) {
  json root{
      {"version", format_version}, {"timeout", task.timeout}, {"time_limit", task.time_limit}};
  for (const Recipe& recipe : task.points) root["points"].push_back(json_of(recipe));
  return dump(root) + "\n";
}

Recipe read_recipe(const std::string& point_file, const SourceLocation& named_at) {
  return read_json(point_file, named_at, "a point of a sweep; those are in its folder 'points'",
                   [](const json& root) { return recipe_in(root.at("point")); });
}

Task read_task(const std::string& task_file, const SourceLocation& named_at) {
  return read_json(task_file, named_at, "a task of a sweep", [](const json& root) {
    Task task;
    for (const json& point : root.at("points")) task.points.push_back(recipe_in(point));
    root.at("timeout").get_to(task.timeout);
    root.at("time_limit").get_to(task.time_limit);
    return task;
  });
}

}  // namespace uvasim::sweep
