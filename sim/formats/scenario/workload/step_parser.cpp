#include <set>

#include "sim/base/lookup.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/workload/step_list.hpp"

namespace uvasim::scenario {
namespace {

/// Reads the structure of a thread's steps, and checks all that needs no expression to be worked
/// out.
class StepParser {
 public:
  StepParser(BufferTable& buffers, StepNames& names) : buffers_(&buffers), names_(&names) {}

  std::vector<WrittenStep> parse(const Yaml& list) {
    std::vector<WrittenStep> steps;
    steps.reserve(list.items().size());
    for (const Yaml* item : list.items()) steps.push_back(parse_step(*item));
    return steps;
  }

  std::size_t count() const { return count_; }

 private:
  WrittenStep parse_step(const Yaml& item) {
    WrittenStep step = split(item);
    step.number = count_++;
    const Operation& operation = operations()[read_choice(*step.op, "step", op_names_)];
    step.keys->allow_keys(operation.name, names_of<std::string_view>(operation.keys));
    if (operation.read == nullptr) {
      parse_repeat(step);
      return step;
    }
    step.operation = &operation;
    if (step.op->text() == "alloc") buffers_->expect_alloc(step.keys->require("buffer").text());
    step.has_placeholders = has_placeholders(*step.keys);
    if (!step.has_placeholders) names_->note(*step.op, *step.keys);
    return step;
  }

  /// Takes "- op: {keys}" apart, or a bare "- op".
  static WrittenStep split(const Yaml& item) {
    if (item.is_scalar()) return {&item, &item.no_value()};
    if (!item.is_mapping() || item.entries().empty()) {
      item.fail("expected a step, such as '- sync' or '- copy: {from: a, to: b}'");
    }
    const std::vector<Yaml::Entry> entries = item.entries();
    if (entries.size() > 1) {
      entries[1].key->fail("'{}' must be inside the step '{}', or start a new step with '- '",
                           entries[1].key->text(), entries[0].key->text());
    }
    return {entries[0].key, entries[0].value};
  }

  void parse_repeat(WrittenStep& repeat) {
    if (const Yaml* fault = repeat.keys->find("fault")) {
      fault->fail("a repeat cannot fault; give 'fault' to the step inside it that does");
    }
    repeat.keys->require("times");
    if (const Yaml* index = repeat.keys->find("index"))
      repeat.index_name = read_name(*index, "param");
    repeat.body = parse(repeat.keys->require("steps"));
  }

  BufferTable* buffers_;
  StepNames* names_;
  std::vector<std::string_view> op_names_ = names_of<std::string_view>(operations());
  std::size_t count_ = 0;
};

}  // namespace

void StepNames::note(const Yaml& op, const Yaml& keys) {
  if (const Yaml* name = keys.find("name")) steps[name->text()] |= op.text() == "dma";
  if (const Yaml* event = keys.find("event")) {
    if (op.text() == "record") recorded.insert(event->text());
    awaited.try_emplace(event->text(), event);
  }
}

void StepNames::require_recorded(std::string_view where) const {
  for (const auto& [name, event] : awaited) {
    if (recorded.contains(name)) continue;
    const std::vector<std::string> names(recorded.begin(), recorded.end());
    event->fail("no step{} records the event '{}'{}", where, name, suggest_one_of(name, names));
  }
}

std::vector<StepList> parse_threads(const std::vector<WrittenThread>& threads,
                                    StepContext& context) {
  std::vector<StepList> lists;
  context.names.resize(context.scope.processes.size());
  for (const WrittenThread& thread : threads) {
    StepParser parser(context.scope.buffers, context.names[thread.process]);
    StepList list{.thread = lists.size(), .process = thread.process, .indices = thread.indices};
    if (thread.steps != nullptr) list.steps = parser.parse(*thread.steps);
    list.written_count = parser.count();
    lists.push_back(std::move(list));
  }
  return lists;
}

}  // namespace uvasim::scenario
