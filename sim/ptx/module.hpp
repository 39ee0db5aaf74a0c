#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/diagnostics.hpp"
#include "sim/ptx/pointer_uses.hpp"
#include "sim/ptx/simt/lanes.hpp"
#include "sim/ptx/simt/memory_access.hpp"
#include "sim/ptx/timing_program.hpp"
#include "sim/ptx/types.hpp"

namespace uvasim::ptx {

struct DecodedModule;
struct Program;

struct Parameter {
  std::string name;
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
  bool is_float = false;
  bool is_signed = false;
  bool is_untyped = false;  // .b8 to .b64
  bool is_array = false;    // as a struct is
};

/// Where an instruction came from.
struct Line {
  SourceLocation ptx;
  std::string source_file;  // from .loc; empty without debug lines
  std::uint32_t source_line = 0;
};

struct Kernel {
  std::string name;
  SourceLocation where;
  std::vector<Parameter> parameters;
  std::uint32_t parameter_bytes = 0;
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t local_bytes = 0;               // of a thread, without the frames of its calls
  std::optional<std::uint32_t> max_threads;    // from .maxntid
  std::optional<simt::Dim3> required_block;    // from .reqntid
  std::optional<simt::Dim3> required_cluster;  // from .reqnctapercluster
  std::uint32_t max_cluster_blocks = simt::max_cluster_blocks;
  bool needs_cluster = false;             // from .explicitcluster
  std::uint32_t estimated_registers = 0;  // roughly what ptxas would report
  bool uses_heap = false;                 // may call malloc or free
  bool uses_library = false;              // may call any function of the device library
  bool may_wait = false;  // it spins, sleeps or reads a clock, so its work depends on time
  PointerUses pointer_uses;
  std::shared_ptr<const Program> program;  // null if the kernel is not supported
  std::optional<InputError> unsupported;

  /// Throws the InputError that names what the kernel needs and we lack. The other functions,
  /// and a Block, are only for kernels that pass.
  void require_supported() const;
  /// As the assembler would order it for an SM with these timings.
  const TimingProgram& timing(const simt::OpTimings& timings = {}) const;
  Line line_of(std::uint32_t instruction) const;
};

/// A .global or .const variable.
struct Variable {
  std::string name;
  simt::Space space = simt::Space::global;
  std::uint64_t offset = 0;  // in the module's image
  std::uint64_t bytes = 0;
  Type element = Type::b8;
  bool is_managed = false;
};

/// A pointer, or one byte of a pointer, in a variable's initial value.
struct Relocation {
  std::uint64_t offset = 0;  // of the pointer in the image
  std::uint64_t value = 0;   // its target, from the start of the image
  unsigned bytes = 8;
  unsigned shift = 0;
  bool to_managed = false;  // `value` counts from the start of the managed range instead

  void apply(std::uint64_t base_address, std::span<std::byte> image) const;
};

/// The memory that holds all of a module's variables: the .const ones, the managed ones, and the
/// rest.
struct Image {
  std::vector<Variable> variables;
  std::uint64_t bytes = 0;
  std::uint64_t alignment = 256;
  std::uint64_t constant_bytes = 0;
  std::uint64_t managed_offset = 0;
  std::uint64_t managed_bytes = 0;
  std::vector<std::byte> contents;  // up to the last initialised byte
  std::vector<Relocation> relocations;
};

/// When the statements of a module's functions are checked. Its syntax always is at once.
enum class Checking : std::uint8_t {
  at_load,
  on_use,  // for a compiler's output: a mistake spoils only the kernels that reach it
};

/// A PTX file. Each kernel is made ready to run when it is first asked for, so two threads must
/// not use a module at once.
class Module {
 public:
  explicit Module(std::shared_ptr<DecodedModule> decoded);

  /// In the order of the text.
  std::span<const std::string_view> kernel_names() const { return kernel_names_; }
  /// Null if there is none of this exact name.
  const Kernel* find_kernel(std::string_view name) const;
  /// Costly in a large module.
  std::span<const Kernel> kernels() const;

  /// Of its .target: 90 for sm_90.
  std::uint32_t architecture() const;
  std::span<const Variable> variables() const { return image_.variables; }
  std::uint64_t image_bytes() const { return image_.bytes; }
  std::uint64_t image_alignment() const { return image_.alignment; }
  std::uint64_t constant_bytes() const { return image_.constant_bytes; }
  /// The range of the image that holds the __managed__ variables. A launch may find it elsewhere.
  std::uint64_t managed_offset() const { return image_.managed_offset; }
  std::uint64_t managed_bytes() const { return image_.managed_bytes; }
  /// The first bytes of an image that is placed at `base_address`. The rest are zero.
  std::vector<std::byte> initial_image(std::uint64_t base_address,
                                       std::optional<std::uint64_t> managed_address = {}) const;

 private:
  std::shared_ptr<DecodedModule> decoded_;
  const Image& image_;
  std::vector<std::string_view> kernel_names_;
  std::map<std::string_view, std::size_t> kernel_index_;
  mutable std::vector<Kernel> kernels_;  // each without a name until it is linked
};

/// The same kernel with each instruction as it was written, for Warp::step. It has no timing.
Kernel link_as_written(const Kernel& kernel);

/// Throws an InputError if the text is not valid PTX.
std::shared_ptr<const Module> load_module(SourceFile source, Checking checking = Checking::at_load);

}  // namespace uvasim::ptx
