#include "models/frontends/cuda/modules.hpp"

#include <filesystem>

#include "models/frontends/cuda/caller.hpp"
#include "models/frontends/cuda/grid_functions.hpp"
#include "sim/base/lookup.hpp"
#include "sim/formats/cuda/binary_reader.hpp"
#include "sim/ptx/inspect/plain_names.hpp"
#include "sim/ptx/syntax/joining.hpp"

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

std::string read_binary(Caller& caller, std::uint64_t address) {
  return cuda::DeviceCode::read_binary(address, [&](std::uint64_t start, std::uint64_t bytes) {
    std::string text(bytes, '\0');
    if (caller.runtime.remote->read({{start, std::as_writable_bytes(std::span(text))}}))
      return text;
    throw cuda::DamagedBinary("a part of it lies beyond the program's memory");
  });
}

template <class Read>
auto unless_damaged(const std::string& program, Read read) {
  try {
    return read();
  } catch (const cuda::DamagedBinary& damage) {
    throw InputError({}, "the device code of '{}' is damaged: {}", program, damage.what());
  }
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
  cuda::DeviceCode code;
  const auto add = [&](std::uint64_t address) {
    unless_damaged(program_,
                   [&] { code.add(read_binary(caller, address), caller.compute_capability()); });
  };
  add(wrapper.fat_binary);
  const bool is_linked = wrapper.version == 2 && wrapper.before_linking != 0 && code.ptx.empty();
  for (std::uint64_t next = wrapper.before_linking; is_linked; next += sizeof next) {
    const auto part = caller.load<std::uint64_t>(next);
    if (part == 0) break;
    add(part);
  }
  if (code.ptx.empty()) fail_without_ptx();
  binaries_[binary] = binary_of(code);
}

void Modules::fail_without_ptx() const {
  throw InputError(
      {},
      "'{}' has machine code but no PTX; build it again with "
      "NVCC_APPEND_FLAGS='-gencode arch=compute_90,code=compute_90' in the environment",
      program_);
}

std::string Modules::read_image(Caller& caller, std::uint64_t address) const {
  std::string text = caller.runtime.remote->read_string(address);
  if (!cuda::DeviceCode::is_binary(text)) return text;
  return unless_damaged(program_, [&] { return read_binary(caller, address); });
}

void Modules::add_image(Caller& caller, std::string_view image, cuda::DeviceCode& code) const {
  const std::size_t before = code.ptx.size();
  unless_damaged(program_, [&] { code.add(image, caller.compute_capability()); });
  if (code.ptx.size() > before) return;
  throw InputError({},
                   "'{}' loads machine code that has no PTX; have its compiler give PTX, or else "
                   "line information, with which a cubin keeps that",
                   program_);
}

std::string Modules::ptx_of(const cuda::DeviceCode& code) const {
  std::vector<SourceFile> parts;
  for (const std::string& text : code.ptx)
    parts.push_back({fmt::format("part {} of a link", parts.size() + 1), text});
  if (std::ranges::any_of(code.ptx,
                          [](const auto& text) { return contains(text, "cudaCGSynchronize"); }))
    parts.push_back({"the device's runtime", std::string(grid_functions)});
  return ptx::join_modules(parts);
}

Modules::Binary Modules::binary_of(const cuda::DeviceCode& code) {
  const std::string name = fmt::format(
      "{}.{}.ptx", std::filesystem::path(program_).filename().string(), loaded_.size() + 1);
  loaded_.push_back(ptx::load_module({name, ptx_of(code)}, ptx::Checking::on_use));
  return {loaded_.back(), code.registers};
}

std::uint64_t Modules::add_binary(const cuda::DeviceCode& code) {
  Binary made = binary_of(code);
  binaries_[last_handle_ += 16] = std::move(made);
  return last_handle_;
}

const ptx::Module& Modules::module_of(std::uint64_t binary) const {
  const Binary* found = find_in(binaries_, binary);
  require(found != nullptr, Error::invalid_resource_handle);
  return *found->module;
}

Task<> Modules::place_managed_variables(Caller& caller, std::uint64_t binary) {
  Binary* found = find_in(binaries_, binary);
  if (found == nullptr || found->managed_address || found->module->managed_bytes() == 0) co_return;
  const ptx::Module& module = *found->module;
  const driver::HostProcess& process = caller.runtime.process;
  const driver::AllocationPtr range = process.assume(
      {"the __managed__ variables", module.managed_bytes(), driver::MemoryKind::managed});
  found->managed_address = range->address.value;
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

std::optional<Function> Modules::find_function(std::uint64_t binary,
                                               const std::string& name) const {
  const ptx::Module& module = module_of(binary);
  const ptx::Kernel* kernel = module.find_kernel(name);
  if (kernel == nullptr) return std::nullopt;
  Function function{binary, &module, kernel, ptx::bare_name(name)};
  if (const std::uint32_t* count = find_in(binaries_.at(binary).registers, name))
    function.registers = *count;
  return function;
}

Function& Modules::function(Caller& caller, std::uint64_t host_function) {
  const std::uint64_t name = name_of(host_function);
  KnownFunction& known = functions_[host_function];
  if (known.function) return *known.function;
  load(caller, known.entry.binary);
  known.function = find_function(known.entry.binary, caller.runtime.remote->read_string(name));
  if (!known.function) throw Refusal{Error::invalid_device_function};
  return *known.function;
}

std::uint64_t Modules::function_named(std::uint64_t binary, const std::string& name) {
  std::optional<Function> found = find_function(binary, name);
  require(found.has_value(), Error::not_found);
  const auto [entry, is_new] = binaries_.at(binary).handles.try_emplace(name, last_handle_ + 16);
  if (is_new) functions_[last_handle_ += 16] = {{binary}, std::move(found)};
  return entry->second;
}

std::uint64_t Modules::name_of(std::uint64_t function) const {
  const auto found = functions_.find(function);
  require(found != functions_.end(), Error::invalid_device_function);
  return found->second.entry.name;
}

Task<Symbol> Modules::variable_named(Caller& caller, std::uint64_t binary, std::string name) {
  const ptx::Module& module = module_of(binary);
  const ptx::Variable* variable = find_variable(module, name);
  require(variable != nullptr, Error::not_found);
  co_await place_managed_variables(caller, binary);
  if (const Binary* found = find_in(binaries_, binary); found != nullptr && variable->is_managed)
    co_return Symbol{
        found->managed_address.value_or(0) + variable->offset - module.managed_offset(),
        variable->bytes};
  const driver::AllocationPtr image = co_await caller.host().image_of(module, caller.device());
  co_return Symbol{image->address.value + variable->offset, variable->bytes};
}

Task<Symbol> Modules::symbol(Caller& caller, std::uint64_t host_variable) {
  if (managed_sizes_.contains(host_variable))
    co_return Symbol{host_variable, managed_sizes_[host_variable]};
  require(variables_.contains(host_variable), Error::invalid_symbol);
  const Entry entry = variables_[host_variable];
  load(caller, entry.binary);
  std::string name = caller.runtime.remote->read_string(entry.name);
  require(find_variable(module_of(entry.binary), name) != nullptr, Error::invalid_symbol);
  Task<Symbol> finding = variable_named(caller, entry.binary, std::move(name));
  co_return co_await finding;
}

}  // namespace uvasim::runtime
