#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/driver/terms/requests.hpp"
#include "sim/formats/cuda/device_code.hpp"
#include "sim/transport/task.hpp"

namespace uvasim::runtime {

class Caller;

/// A kernel of the program.
struct Function {
  std::uint64_t binary = 0;
  const ptx::Module* module = nullptr;
  const ptx::Kernel* kernel = nullptr;
  std::string short_name;                  // without parameters or template arguments
  std::optional<std::uint32_t> registers;  // of the program's machine code
  std::map<driver::DeviceId, std::uint64_t> dynamic_shared_limits;  // where the program has set one
  bool allows_large_clusters = false;
};

struct Symbol {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
};

/// The program's device code. What it has registered with the runtime is known by its addresses,
/// and read from it when that is first needed. What it has loaded itself is known by handles.
class Modules {
 public:
  /// A kernel or a variable, by its binary and the address of its name.
  struct Entry {
    std::uint64_t binary = 0;
    std::uint64_t name = 0;
  };

  explicit Modules(std::string program) : program_(std::move(program)) {}

  void add_function(std::uint64_t host_function, Entry entry) {
    functions_[host_function] = {entry};
  }
  void add_variable(std::uint64_t host_variable, Entry entry) { variables_[host_variable] = entry; }
  void add_managed_variable(std::uint64_t pointer, Entry entry) { managed_[pointer] = entry; }
  void remove_binary(std::uint64_t binary);

  /// All three throw an InputError for code that cannot be simulated.
  void load(Caller& caller, std::uint64_t binary);
  Function& function(Caller& caller, std::uint64_t host_function);
  /// On the caller's device.
  Task<Symbol> symbol(Caller& caller, std::uint64_t host_variable);

  /// PTX, a fat binary or a cubin. Throws an InputError if it is damaged.
  std::string read_image(Caller& caller, std::uint64_t address) const;
  /// The same, and if it has only machine code.
  void add_image(Caller& caller, std::string_view image, cuda::DeviceCode& code) const;
  /// Links them. Throws an InputError for invalid PTX.
  std::string ptx_of(const cuda::DeviceCode& code) const;
  /// The same, and gives the binary's handle.
  std::uint64_t add_binary(const cuda::DeviceCode& code);
  /// These throw invalid_resource_handle for the binary, and not_found for the name.
  const ptx::Module& module_of(std::uint64_t binary) const;
  std::uint64_t function_named(std::uint64_t binary, const std::string& name);
  Task<Symbol> variable_named(Caller& caller, std::uint64_t binary, std::string name);

  /// Of a binary that is loaded, before any of its variables or kernels is used.
  Task<> place_managed_variables(Caller& caller, std::uint64_t binary);
  /// Zero for a function that was not registered with the runtime.
  std::uint64_t name_of(std::uint64_t function) const;

 private:
  struct Binary {
    std::shared_ptr<const ptx::Module> module;
    std::map<std::string, std::uint32_t> registers;
    std::map<std::string, std::uint64_t> handles;  // of its functions
    std::optional<std::uint64_t> managed_address;  // once they are placed
  };
  struct KnownFunction {
    Entry entry;
    std::optional<Function> function;
  };

  Binary binary_of(const cuda::DeviceCode& code);
  std::optional<Function> find_function(std::uint64_t binary, const std::string& name) const;
  [[noreturn]] void fail_without_ptx() const;

  std::string program_;
  std::map<std::uint64_t, Binary> binaries_;
  std::vector<std::shared_ptr<const ptx::Module>> loaded_;  // queued work may outlast a binary
  std::map<std::uint64_t, KnownFunction> functions_;
  std::map<std::uint64_t, Entry> variables_;
  std::map<std::uint64_t, Entry> managed_;
  std::map<std::uint64_t, std::uint64_t> managed_sizes_;  // by address
  std::uint64_t last_handle_ = std::uint64_t{11} << 32;   // where no program has an address
};

}  // namespace uvasim::runtime
