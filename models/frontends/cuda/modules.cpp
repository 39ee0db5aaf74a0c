#include "models/frontends/cuda/modules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "models/frontends/cuda/caller.hpp"
#include "sim/base/lookup.hpp"
#include "sim/formats/cuda/fat_binary.hpp"
#include "sim/ptx/inspect/plain_names.hpp"

namespace uvasim::runtime {
namespace {

/// What the compiler registers.
struct Wrapper {
  std::uint32_t magic;
  std::uint32_t version;
  std::uint64_t fat_binary;
  std::uint64_t before_linking;  // in version 2, a list of fat binaries that ends with null
};

const ptx::Variable* find_variable(const ptx::Module& module, const std::string& name) {
  const auto variables = module.variables();
  return first_that(variables, [&](const ptx::Variable& each) { return each.name == name; });
}

std::string read_fat_binary(Caller& caller, std::uint64_t address) {
  const auto read = [&](std::uint64_t bytes) {
    std::string text(bytes, '\0');
    if (caller.runtime.remote->read({{address, std::as_writable_bytes(std::span(text))}}))
      return text;
    throw cuda::DamagedBinary("a part of it lies beyond the program's memory");
  };
  return read(cuda::FatBinary::size_from(read(cuda::FatBinary::header_bytes)));
}

}  // namespace

void Modules::remove_binary(std::uint64_t binary) {
  binaries_.erase(binary);
  std::erase_if(functions_, [&](const auto& each) { return each.second.entry.binary == binary; });
  for (auto* entries : {&variables_, &managed_}) {
    std::erase_if(*entries, [&](const auto& each) { return each.second.binary == binary; });
  }
}

void Modules::load(Caller& caller, std::uint64_t binary) {
  if (binaries_.contains(binary)) return;
  const auto wrapper = caller.load<Wrapper>(binary);
  Binary made;
  try {
    add_code(caller, wrapper.fat_binary, made);
    const bool is_linked =
        wrapper.version == 2 && wrapper.before_linking != 0 && made.codes.empty();
    for (std::uint64_t next = wrapper.before_linking; is_linked; next += sizeof next) {
      const auto part = caller.load<std::uint64_t>(next);
      if (part == 0) break;
      add_code(caller, part, made);
    }
  } catch (const cuda::DamagedBinary& damage) {
    throw InputError({}, "the device code of '{}' is damaged: {}", program_, damage.what());
  }
  if (made.codes.empty()) {
    throw InputError({},
                     "'{}' has machine code but no PTX; build it with 'nvcc "
                     "-arch=sm_90', or add '-gencode arch=compute_90,code=compute_90'",
                     program_);
  }
  binaries_[binary] = std::move(made);
}

void Modules::add_code(Caller& caller, std::uint64_t address, Binary& binary) {
  const std::string bytes = read_fat_binary(caller, address);
  const cuda::FatBinary fat_binary(bytes);
  binary.registers.merge(fat_binary.registers_on(compute_capability));
  auto code = fat_binary.ptx_for(compute_capability);
  if (!code) return;
  const std::string name = fmt::format(
      "{}.{}.ptx", std::filesystem::path(program_).filename().string(), loaded_.size() + 1);
  loaded_.push_back(ptx::load_module({name, std::move(code->text)}, ptx::Checking::on_use));
  binary.codes.push_back({loaded_.back(), code->architecture});
}

Task<> Modules::place_managed_variables(Caller& caller, std::uint64_t binary) {
  Binary* found = find_in(binaries_, binary);
  if (found == nullptr || std::exchange(found->has_placed_variables, true)) co_return;
  const std::vector<Code> codes = found->codes;
  for (const Code& code : codes) co_await place_managed_variables(caller, binary, *code.module);
}

Task<> Modules::place_managed_variables(Caller& caller, std::uint64_t binary,
                                        const ptx::Module& module) {
  if (module.managed_bytes() == 0) co_return;
  const driver::HostProcess& process = caller.runtime.process;
  const driver::AllocationPtr range = process.assume(
      {"the __managed__ variables", module.managed_bytes(), driver::MemoryKind::managed});
  caller.runtime.memory.adopt({MemoryType::managed, caller.device(), 0, true, range});
  process.populate(*range);
  process.place_managed_variables(module, range->address);

  const driver::AllocationPtr others = co_await caller.host().image_of(module, caller.device());
  std::vector<std::byte> image = module.initial_image(others->address.value, range->address.value);
  image.resize(module.managed_offset() + module.managed_bytes());
  process.write({range}, range->bytes(), [&](std::uint64_t offset, std::span<std::byte> out) {
    std::copy_n(image.data() + module.managed_offset() + offset, out.size(), out.data());
  });

  for (const auto& [pointer, entry] : managed_) {
    if (entry.binary != binary) continue;
    const auto* variable = find_variable(module, caller.runtime.remote->read_string(entry.name));
    if (variable == nullptr) continue;
    const std::uint64_t address = range->address.value + variable->offset - module.managed_offset();
    managed_sizes_[address] = variable->bytes;
    caller.store(Out<std::uint64_t>{pointer}, address);
  }
}

Function& Modules::function(Caller& caller, std::uint64_t host_function) {
  const std::uint64_t name_address = name_of(host_function);
  RegisteredFunction& registered = functions_[host_function];
  if (registered.function) return *registered.function;
  load(caller, registered.entry.binary);
  const Binary& binary = binaries_[registered.entry.binary];
  const std::string name = caller.runtime.remote->read_string(name_address);
  for (const Code& code : binary.codes) {
    const ptx::Kernel* kernel = code.module->find_kernel(name);
    if (kernel == nullptr) continue;
    registered.function = {registered.entry.binary, code.module.get(), kernel, ptx::bare_name(name),
                           code.architecture};
    if (binary.registers.contains(name)) registered.function->registers = binary.registers.at(name);
    return *registered.function;
  }
  throw Refusal{Error::invalid_device_function};
}

std::uint64_t Modules::name_of(std::uint64_t host_function) const {
  const auto found = functions_.find(host_function);
  require(found != functions_.end(), Error::invalid_device_function);
  return found->second.entry.name;
}

Task<Symbol> Modules::symbol(Caller& caller, std::uint64_t host_variable) {
  if (managed_sizes_.contains(host_variable))
    co_return Symbol{host_variable, managed_sizes_[host_variable]};
  require(variables_.contains(host_variable), Error::invalid_symbol);
  const Entry entry = variables_[host_variable];
  load(caller, entry.binary);
  const std::vector<Code> codes = binaries_[entry.binary].codes;
  const std::string name = caller.runtime.remote->read_string(entry.name);
  co_await place_managed_variables(caller, entry.binary);
  for (const Code& code : codes) {
    const ptx::Variable* variable = find_variable(*code.module, name);
    if (variable == nullptr) continue;
    const driver::AllocationPtr image =
        co_await caller.host().image_of(*code.module, caller.device());
    co_return Symbol{image->address.value + variable->offset, variable->bytes};
  }
  throw Refusal{Error::invalid_symbol};
}

}  // namespace uvasim::runtime
