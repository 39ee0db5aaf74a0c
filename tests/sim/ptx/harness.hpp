#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/ptx/block.hpp"

namespace uvasim::ptx::testing {

/// Loads `declarations` and a kernel "k(.u64 out)" with `body` from its line 10. The body finds
/// %p0-7, %h0-7, %r0-15 and %x0-7 declared, its thread's x index in %t, and its pointer in %out.
std::shared_ptr<const Module> module_with(std::string_view body,
                                          std::string_view declarations = "");
/// A module of just these lines, which start at line 3.
std::shared_ptr<const Module> module_of(std::string_view text);

/// Runs blocks one after another against a small global memory, a warp's event at a time.
class Gpu {
 public:
  static constexpr std::uint64_t out_address = 0x10000;
  static constexpr std::uint64_t image_address = 0x18000;

  /// With a launch of the kernel "k".
  Gpu(std::shared_ptr<const Module> module, simt::Dim3 block, simt::Dim3 grid = {});
  /// With the module's variables in place, and the rest of the launch left to the caller.
  explicit Gpu(std::shared_ptr<const Module> module);

  /// Adds to the global memory, and gives the new part's address.
  std::uint64_t allocate(std::uint64_t bytes);
  std::span<std::byte> memory_at(std::uint64_t address, std::uint64_t bytes);

  /// Returns false at a fault or a deadlock.
  bool run();
  /// Moves the data of a global access.
  void serve(simt::MemoryAccess& access);
  std::uint64_t read(std::uint64_t offset, unsigned bytes) const;
  template <class T>
  void write(std::uint64_t offset, const std::vector<T>& values) {
    std::memcpy(&memory_.at(offset), values.data(), values.size() * sizeof(T));
  }

  Launch launch;
  SharedObserver* observer = nullptr;
  std::optional<WarpFault> fault;
  std::string deadlock;
  InstructionCounts counts;

 private:
  bool step(Warp& warp);
  void signal(Warp& warp);

  std::shared_ptr<const Module> module_;
  std::vector<std::byte> memory_;
};

/// What each thread leaves in %r0.
std::vector<std::uint32_t> results_of(std::string_view body, unsigned threads = 32,
                                      std::string_view declarations = "");

/// Statements, and what the last of them leaves in %r0, %h0, %p0 or %x0.
struct Example {
  const char* text;
  std::uint64_t result;
};

std::uint64_t result_of(const std::string& text);
/// Checks them with each set of vector instructions that the host has.
void check_examples(std::initializer_list<Example> examples);

template <class ValueOf>
std::vector<std::uint32_t> each(unsigned threads, ValueOf value_of) {
  std::vector<std::uint32_t> values;
  for (std::uint32_t thread = 0; thread < threads; ++thread) values.push_back(value_of(thread));
  return values;
}

}  // namespace uvasim::ptx::testing
