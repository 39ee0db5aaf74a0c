#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "models/frontends/cuda/link/mappings.hpp"
#include "sim/formats/cuda/runtime_link.hpp"
#include "sim/host/file_descriptor.hpp"

namespace uvasim::runtime {

namespace link = cuda::link;
using Orders = std::vector<link::Order>;

/// A process that has loaded the stand-in runtime, as far as orders and /proc reach it. Once it has
/// gone, everything fails.
class RemoteProcess {
 public:
  struct Piece {
    std::uint64_t address = 0;
    std::span<std::byte> bytes;
  };
  struct ThreadState {
    int id = 0;
    bool is_asleep = false;
    std::uint64_t cpu_ticks = 0;
  };

  /// What is read passes through the memory file, from `scratch` on.
  RemoteProcess(const link::Hello& hello, FileDescriptor orders, int memory_file,
                std::uint64_t scratch);

  int id() const { return hello_.process; }
  /// CUDA_VISIBLE_DEVICES, as it was at its first call.
  std::optional<std::string> chosen_devices() const {
    const auto& text = hello_.chosen_devices;
    if (hello_.has_chosen_devices == 0) return std::nullopt;
    return std::string(text.begin(), std::ranges::find(text, '\0'));
  }
  /// As we can open a file that it names.
  std::string path_of(const std::string& name) const {
    return name.starts_with('/') ? name : folder_ + "/cwd/" + name;
  }
  const FileDescriptor& socket() const { return orders_; }
  bool is_alive() const { return orders_.is_open(); }
  void hang_up() { orders_ = {}; }
  Mappings& mappings() { return mappings_; }

  bool obey(const Orders& orders);
  bool read(const std::vector<Piece>& pieces);
  bool write(std::uint64_t address, std::span<const std::byte> bytes);
  std::string read_string(std::uint64_t address);

  /// These two leave out the thread that takes orders.
  std::size_t thread_count() const;
  std::vector<ThreadState> threads() const;
  /// Adds the pages of a range that are in its page table. False if the system does not tell.
  bool add_present_pages(std::uint64_t address, std::uint64_t bytes,
                         std::vector<std::uint64_t>& pages) const;

 private:
  link::Hello hello_;
  FileDescriptor orders_;
  int memory_file_;
  std::uint64_t scratch_;
  std::string folder_;
  Mappings mappings_;
};

}  // namespace uvasim::runtime
