#include "sim/formats/scenario/workload/thread_reader.hpp"

#include <algorithm>

#include "sim/formats/scenario/input/instances.hpp"
#include "sim/formats/scenario/input/values.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::size_t most_processes = 64;
constexpr std::size_t most_threads = 256;
constexpr const char* unnamed_process = "main";

/// Adds the thread's process if it is new. A thread that names none belongs to the first.
std::size_t join_process(const Yaml& thread, std::vector<std::string>& processes) {
  const Yaml* name = thread.find("process");
  if (name == nullptr) {
    if (processes.empty()) processes.emplace_back(unnamed_process);
    return 0;
  }
  const auto known = std::ranges::find(processes, name->text());
  if (known != processes.end()) return static_cast<std::size_t>(known - processes.begin());
  if (processes.size() == most_processes) {
    name->fail("a scenario may have up to {} processes", most_processes);
  }
  processes.push_back(name->text());
  return processes.size() - 1;
}

}  // namespace

WrittenThreads read_threads(const Yaml& scenario, Params& params) {
  const Yaml* list = scenario.find("threads");
  if (list == nullptr) return {{unnamed_process}, {{.steps = scenario.find("steps")}}};
  scenario.one_of({"steps", "threads"});

  WrittenThreads written;
  for (const Yaml* item : list->items()) {
    item->allow_keys("thread", {"for", "process", "background", "steps"});
    const Yaml* flag = item->find("background");
    const bool background = flag != nullptr && read_flag(*flag);
    for_each_instance(*item, params, [&](const Params::Indices& indices) {
      if (written.threads.size() == most_threads)
        item->fail("a scenario may have up to {} threads", most_threads);
      written.threads.push_back({join_process(with_values(*item, params), written.processes),
                                 background, &item->require("steps"), indices});
    });
  }
  if (std::ranges::all_of(written.threads, &WrittenThread::background))
    list->fail("at least one thread must run in the foreground, since the run ends with those");
  return written;
}

}  // namespace uvasim::scenario
