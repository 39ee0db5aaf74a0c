#include "sim/ptx/module.hpp"

#include "sim/base/lookup.hpp"
#include "sim/ptx/decode/decoder.hpp"
#include "sim/ptx/library/library.hpp"
#include "sim/ptx/link/linker.hpp"
#include "sim/ptx/link/program.hpp"
#include "sim/ptx/syntax/parser.hpp"

namespace uvasim::ptx {
namespace {

std::shared_ptr<DecodedModule> parse_module(std::shared_ptr<const SourceFile> file) {
  auto module = std::make_shared<DecodedModule>();
  module->source = {std::move(file)};
  module->tree = syntax::parse(module->source);
  provide_library(module->tree);
  module->layout = lay_out_module(module->tree, module->source);
  module->functions.resize(module->tree.functions.size());
  return module;
}

}  // namespace

void Kernel::require_supported() const {
  if (unsupported) throw InputError(*unsupported);
}

const TimingProgram& Kernel::timing(const simt::OpTimings& timings) const {
  if (const TimingProgram* known = find_in(program->assembled, timings)) return *known;
  return program->assembled[timings] = program->assemble(timings);
}

Line Kernel::line_of(std::uint32_t instruction) const {
  const Origin& origin = program->origins.at(instruction);
  Line line{.ptx = {where.file, origin.position.line, origin.position.column}};
  const std::string* const file = find_in(*program->debug_files, origin.debug_line.file);
  if (file != nullptr && origin.debug_line.line != 0) {
    line.source_file = *file;
    line.source_line = origin.debug_line.line;
  }
  return line;
}

void Relocation::apply(std::uint64_t base_address, std::span<std::byte> image) const {
  const std::uint64_t bits = (base_address + value) >> shift;
  for (unsigned byte = 0; byte < bytes; ++byte) {
    image[offset + byte] = static_cast<std::byte>(bits >> 8 * byte);
  }
}

Module::Module(std::shared_ptr<DecodedModule> decoded)
    : decoded_(std::move(decoded)), image_(decoded_->layout.image) {
  for (const syntax::Function& function : decoded_->tree.functions) {
    if (!function.is_kernel || !function.is_defined) continue;
    kernel_index_[function.name] = kernel_names_.size();
    kernel_names_.push_back(function.name);
  }
  kernels_.resize(kernel_names_.size());
}

const Kernel* Module::find_kernel(std::string_view name) const {
  const auto found = kernel_index_.find(name);
  if (found == kernel_index_.end()) return nullptr;
  Kernel& kernel = kernels_[found->second];
  if (kernel.name.empty()) kernel = link_kernel(*decoded_, decoded_->tree.function_index.at(name));
  return &kernel;
}

std::uint32_t Module::architecture() const { return decoded_->tree.architecture; }

std::span<const Kernel> Module::kernels() const {
  for (const std::string_view name : kernel_names_) find_kernel(name);
  return kernels_;
}

std::vector<std::byte> Module::initial_image(std::uint64_t base_address,
                                             std::optional<std::uint64_t> managed_address) const {
  const std::uint64_t managed = managed_address.value_or(base_address + image_.managed_offset);
  std::vector<std::byte> bytes = image_.contents;
  for (const Relocation& relocation : image_.relocations) {
    relocation.apply(relocation.to_managed ? managed : base_address, bytes);
  }
  return bytes;
}

const Function& DecodedModule::function(std::uint32_t index) {
  std::optional<Function>& decoded = functions[index];
  if (!decoded) {
    decoded = decode_function(tree, tree.functions[index], layout, source);
    tree.functions[index].statements = std::vector<syntax::Statement>();  // most of its memory
  }
  return *decoded;
}

Kernel link_as_written(const Kernel& kernel) {
  const auto module = parse_module(kernel.where.file);
  module->as_written = true;
  return link_kernel(*module, module->tree.function_index.at(kernel.name));
}

std::shared_ptr<const Module> load_module(SourceFile source, Checking checking) {
  const auto module = parse_module(std::make_shared<const SourceFile>(std::move(source)));
  if (checking == Checking::at_load) {
    for (std::uint32_t index = 0; index < module->functions.size(); ++index) {
      if (module->tree.functions[index].is_defined) module->function(index);
    }
  }
  return std::make_shared<const Module>(module);
}

}  // namespace uvasim::ptx
