#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/driver/terms/requests.hpp"
#include "sim/transport/task.hpp"

namespace uvasim::runtime {

class Caller;

/// Every GPU claims this compute capability, since any of them runs any PTX that we support.
inline constexpr std::uint32_t compute_capability = 90;

/// A kernel of the program.
struct Function {
  std::uint64_t binary = 0;
  const ptx::Module* module = nullptr;
  const ptx::Kernel* kernel = nullptr;
  std::string short_name;                  // without parameters or template arguments
  std::uint32_t architecture = 0;          // of its PTX
  std::optional<std::uint32_t> registers;  // of the program's machine code
  std::map<driver::DeviceId, std::uint64_t> dynamic_shared_limits;  // where the program has set one
};

struct Symbol {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
};

/// What the program has registered. Names and code are read from it when they are first needed.
class Modules {
 public:
  /// A kernel or a variable, by the addresses of its fat binary and its name.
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
  /// Of a binary that is loaded, before any of them or of its kernels is used.
  Task<> place_managed_variables(Caller& caller, std::uint64_t binary);

  std::uint64_t name_of(std::uint64_t host_function) const;

 private:
  struct Code {
    std::shared_ptr<const ptx::Module> module;
    std::uint32_t architecture = 0;
  };
  struct Binary {
    std::vector<Code> codes;  // several where nvcc has linked device code
    std::map<std::string, std::uint32_t> registers;
    bool has_placed_variables = false;
  };
  struct RegisteredFunction {
    Entry entry;
    std::optional<Function> function;
  };

  void add_code(Caller& caller, std::uint64_t address, Binary& binary);
  Task<> place_managed_variables(Caller& caller, std::uint64_t binary, const ptx::Module& module);

  std::string program_;
  std::map<std::uint64_t, Binary> binaries_;
  std::vector<std::shared_ptr<const ptx::Module>> loaded_;  // queued work may outlast a binary
  std::map<std::uint64_t, RegisteredFunction> functions_;
  std::map<std::uint64_t, Entry> variables_;
  std::map<std::uint64_t, Entry> managed_;
  std::map<std::uint64_t, std::uint64_t> managed_sizes_;  // by address
};

}  // namespace uvasim::runtime
