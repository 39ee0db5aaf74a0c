#include "uvasim/machine.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "models/machine/simulation.hpp"
#include "sim/base/floating_point.hpp"
#include "sim/formats/scenario/data/fills.hpp"
#include "tools/analysis/report/host_use.hpp"
#include "tools/library/api/public_error.hpp"
#include "tools/library/api/yaml_entries.hpp"

namespace uvasim::api {
namespace {

scenario::FillPointer fill_with(std::span<const std::byte> bytes) {
  return scenario::fill_by([bytes](std::uint64_t offset, std::span<std::byte> out, const auto&) {
    const std::span rest = bytes.subspan(std::min<std::size_t>(offset, bytes.size()));
    const auto end = std::copy_n(rest.begin(), std::min(rest.size(), out.size()), out.begin());
    std::fill(end, out.end(), std::byte{});
  });
}

scenario::Buffer& buffer_named(const std::string& name, scenario::Scenario& scenario) {
  if (scenario::Buffer* buffer = find_named(scenario.buffers, name)) return *buffer;
  throw uvasim::InputError({}, "the workload has no buffer '{}'{}", name,
                           did_you_mean(name, names_of(scenario.buffers)));
}

void give_bytes(scenario::Buffer& buffer, std::span<const std::byte> bytes) {
  if (buffer.made_by_step || buffer.memory == scenario::Memory::symbol) {
    throw uvasim::InputError(
        buffer.where, "'{}' is not among `buffers`, so it cannot be given contents", buffer.name);
  }
  if (bytes.size() > buffer.bytes) {
    throw uvasim::InputError(buffer.where, "'{}' has {} bytes, and cannot be filled with {}",
                             buffer.name, buffer.bytes, bytes.size());
  }
  buffer.fill = fill_with(bytes);
}

}  // namespace

std::string version() { return UVASIM_VERSION; }

Machine::Machine(std::string platform) : platform_(std::move(platform)) {}

Machine& Machine::add_node(const std::string& name, const std::string& yaml) {
  nodes_ += mapping_entry(name, yaml.empty() ? "{}" : yaml);
  return *this;
}

Machine& Machine::add_link(const std::string& name, const std::string& yaml) {
  links_ += mapping_entry(name, yaml.empty() ? "{}" : yaml);
  return *this;
}

Machine& Machine::set_design(std::string design) {
  design_ = std::move(design);
  return *this;
}

Machine& Machine::set(const std::string& path, const std::string& value) {
  settings_.push_back(path + "=" + value);
  return *this;
}

Machine& Machine::set_functional(bool functional) {
  functional_ = functional;
  return *this;
}

std::string Machine::platform_text() const {
  return (platform_ ? "extends: " + report::json_string(*platform_) + "\n" : "") +
         section("nodes", nodes_) + section("links", links_);
}

Result Machine::run(const Workload& workload) const try {
  static std::mutex one_kernel;  // SystemC has one for the process
  const std::lock_guard turn(one_kernel);
  const DefaultFloatingPoint arithmetic;
  const auto start = std::chrono::steady_clock::now();

  scenario::LoadOptions options{platform_, design_, settings_};
  if (!nodes_.empty() || !links_.empty()) {
    options.platform_text = std::make_shared<SourceFile>(SourceFile{"machine", platform_text()});
  }
  scenario::Scenario scenario =
      workload.is_file_ ? scenario::load_scenario(workload.name_, options, settings_catalogue())
                        : scenario::load_scenario(SourceFile{workload.name_, workload.text()},
                                                  options, settings_catalogue());
  for (const auto& [name, bytes] : workload.fills_) give_bytes(buffer_named(name, scenario), bytes);
  std::map<std::string, std::vector<std::byte>> contents;
  for (const std::string& name : workload.kept_) contents[buffer_named(name, scenario).name];

  auto whole = std::make_shared<uvasim::Result>(
      simulate(scenario, {.functional = functional_, .contents = &contents}));
  whole->host = report::host_use_since(start);
  Result result(std::move(whole));
  result.contents = std::move(contents);
  return result;
} catch (const uvasim::InputError& error) {
  throw as_public(error);
}

}  // namespace uvasim::api
