#include "sim/formats/scenario/workload/modules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/lookup.hpp"
#include "sim/formats/cuda/compiler.hpp"
#include "sim/formats/scenario/input/names.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/host/files.hpp"
#include "sim/ptx/inspect/plain_names.hpp"

namespace uvasim::scenario {
namespace {

std::shared_ptr<const ptx::Module> load_module_file(const Yaml& file) {
  if (!has_extension(file.text(), {".ptx", ".cu"})) {
    file.fail("a module is a .ptx or a .cu file, and '{}' is neither", file.text());
  }
  const auto source = read_source(file.path(), file.where());
  return ptx::load_module(has_extension(file.text(), {".cu"}) ? cuda::compile(*source, file.where())
                                                              : *source);
}

}  // namespace

void Modules::load(const Yaml& files) {
  if (files.is_null()) return;
  for (const Yaml* file : one_or_many(files)) {
    if (is_among(file->text(), files_)) {
      file->fail("the module '{}' is listed twice", file->text());
    }
    const std::size_t index = modules_.size();
    const ptx::Module& module = *modules_.emplace_back(load_module_file(*file));
    files_.push_back(file->text());
    for (const std::string_view name : module.kernel_names()) {
      for (const std::string& form : ptx::spellings_of(std::string(name)))
        kernels_[form].push_back({index, name});
    }
    for (const ptx::Variable& variable : module.variables()) {
      for (const std::string& form : ptx::spellings_of(variable.name))
        variables_[form].push_back({index, variable.name, &variable});
    }
  }
}

const Modules::Entry* Modules::find(const Directory& directory, std::string_view name,
                                    const Yaml& named_at) const {
  const std::vector<Entry>* candidates = find_in(directory, ptx::without_spaces(name));
  if (candidates == nullptr) return nullptr;
  if (candidates->size() == 1) return &candidates->front();
  const auto is_exact = [&](const Entry& entry) { return entry.name == name; };
  if (std::ranges::count_if(*candidates, is_exact) == 1) return first_that(*candidates, is_exact);

  std::vector<std::string> meanings;
  for (const Entry& entry : *candidates) {
    meanings.push_back(
        fmt::format("'{}' in {}", ptx::demangled(std::string(entry.name)), files_[entry.module]));
  }
  named_at.fail("'{}' is ambiguous: it could be {}", name, fmt::join(meanings, " or "));
}

Modules::Found<ptx::Kernel> Modules::kernel(const Yaml& name) const {
  if (const Entry* found = find(kernels_, name.text(), name)) {
    return {found->module, modules_[found->module]->find_kernel(found->name)};
  }
  name.fail("unknown kernel '{}'{}", name.text(),
            modules_.empty() ? "; the scenario lists no 'modules'"
                             : suggest_one_of(name.text(), names_in(kernels_)));
}

Modules::Found<ptx::Variable> Modules::variable(std::string_view name, const Yaml& named_at) const {
  const Entry* found = find(variables_, name, named_at);
  if (found == nullptr) return {};
  return {found->module, found->variable};
}

}  // namespace uvasim::scenario
