#include "sim/formats/scenario/workload/modules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/formats/cuda/compiler.hpp"
#include "sim/formats/scenario/input/names.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/host/files.hpp"
#include "sim/ptx/inspect/plain_names.hpp"

namespace uvasim::scenario {
namespace {

std::shared_ptr<const ptx::Module> load_module_file(const Yaml& file) {
  if (!has_extension(file.text(), {".ptx", ".cu"})) {
    file.fail(fmt::format("a module is a .ptx or a .cu file, and '{}' is neither", file.text()));
  }
  const auto source = read_source(file.path(), file.where());
  return ptx::load_module(has_extension(file.text(), {".cu"}) ? cuda::compile(*source, file.where())
                                                              : *source);
}

}  // namespace

void Modules::load(const Yaml& files) {
  if (files.is_null()) return;
  for (const Yaml* file : one_or_many(files)) {
    if (std::ranges::find(files_, file->text()) != files_.end()) {
      file->fail(fmt::format("the module '{}' is listed twice", file->text()));
    }
    const std::size_t index = modules_.size();
    const ptx::Module& module = *modules_.emplace_back(load_module_file(*file));
    files_.push_back(file->text());
    for (const std::string_view name : module.kernel_names()) {
      const KernelName& kernel =
          *kernel_names_.emplace_back(std::make_shared<KernelName>(KernelName{std::string(name)}));
      for (const std::string& form : ptx::spellings_of(kernel.name))
        kernels_[form].push_back({index, &kernel});
    }
    for (const ptx::Variable& variable : module.variables()) {
      for (const std::string& form : ptx::spellings_of(variable.name))
        variables_[form].push_back({index, &variable});
    }
  }
}

template <class Item>
Modules::Found<Item> Modules::find(const Directory<Item>& directory, std::string_view name,
                                   const Yaml& named_at) const {
  const auto entry = directory.find(ptx::without_spaces(name));
  if (entry == directory.end()) return {};

  const std::vector<Found<Item>>& candidates = entry->second;
  if (candidates.size() == 1) return candidates.front();
  const auto is_exact = [&](const Found<Item>& found) { return found.item->name == name; };
  if (std::ranges::count_if(candidates, is_exact) == 1) {
    return *std::ranges::find_if(candidates, is_exact);
  }
  std::vector<std::string> meanings;
  meanings.reserve(candidates.size());
  for (const Found<Item>& found : candidates) {
    meanings.push_back(
        fmt::format("'{}' in {}", ptx::demangled(found.item->name), files_[found.module]));
  }
  named_at.fail(
      fmt::format("'{}' is ambiguous: it could be {}", name, fmt::join(meanings, " or ")));
}

Modules::Found<ptx::Kernel> Modules::kernel(const Yaml& name) const {
  const Found<KernelName> found = find(kernels_, name.text(), name);
  if (found.item != nullptr) {
    return {found.module, modules_[found.module]->find_kernel(found.item->name)};
  }
  name.fail(fmt::format("unknown kernel '{}'{}", name.text(),
                        modules_.empty() ? "; the scenario lists no 'modules'"
                                         : suggest_one_of(name.text(), names_in(kernels_))));
}

Modules::Found<ptx::Variable> Modules::variable(std::string_view name, const Yaml& named_at) const {
  return find(variables_, name, named_at);
}

}  // namespace uvasim::scenario
