#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "models/frontends/cuda/api/api_types.hpp"
#include "models/frontends/cuda/exports.hpp"
#include "models/frontends/cuda/host_functions.hpp"
#include "models/frontends/cuda/memory/allocations.hpp"
#include "models/frontends/cuda/memory/virtual_memory.hpp"
#include "models/frontends/cuda/modules.hpp"
#include "models/frontends/cuda/recorder.hpp"
#include "models/frontends/cuda/work.hpp"
#include "sim/transport/task_group.hpp"

namespace uvasim::runtime {

struct Context {
  static constexpr unsigned all_flags = 0xFF;

  int ordinal = 0;
  unsigned flags = 0;
  bool is_active = false;
  // Of a primary one.
  bool is_runtimes = false;
  unsigned holders = 0;  // besides the runtime
};

/// Where the program wants to read what is wrong with its PTX.
struct ErrorLog {
  Address buffer = 0;
  Size bytes = 0;
};

struct Link {
  cuda::DeviceCode code;
  ErrorLog log;
  std::string image;
  Address room = 0;  // where the program has that
};

/// What a process's contexts on one device share.
struct DeviceState {
  DeviceId id = 0;
  Handle primary = 0;  // context
  StreamPtr legacy_stream;
  std::map<int, Size> limits;  // those that the program has set
  std::map<int, int> choices;  // flags and hints, kept only to be given back
  std::set<DeviceId> peers;
  Handle default_pool = 0;
  Handle pool = 0;
};

struct MemoryPool {
  DeviceId device = 0;
  std::map<int, std::uint64_t> attributes;
  std::map<Address, Size> lent;
  Size reserved = 0;
  std::set<DeviceId> users;  // besides its own device
};

/// The descriptions from which a texture or surface was made.
struct TextureObject {
  DeviceId device = 0;
  ResourceDescription resource;
  SamplingDescription sampling;
};

/// All that CUDA keeps for a process.
struct Runtime {
  Runtime(driver::HostProcess os, std::shared_ptr<RemoteProcess> client, Recorder& log,
          Exports& offered, const std::string& program);

  /// Throws invalid_device.
  DeviceState& device_at(int ordinal);
  /// no_ordinal for one that is hidden from it.
  int ordinal_of(DeviceId device) const;
  /// Among all of the machine's GPUs.
  unsigned place_of(int ordinal);

  StreamPtr make_stream(DeviceId device, unsigned flags, int priority = 0);
  Handle add_node(Graph& graph, Graph::Node node);

  /// Closes the step, if there is one, when the command is done. A fault of it is sticky.
  void follow(const CommandPtr& command, std::optional<StepResult> step);
  bool has_work() const { return unfinished_commands > 0; }

  /// As cudaDeviceReset.
  Task<> reset(driver::HostThread& host, DeviceId device);

  /// Takes away the mappings in a range.
  Task<> unmap(driver::HostThread& host, Address start, Size bytes);
  /// Frees all that a process has left behind.
  Task<> end(driver::HostThread& host);

  const driver::HostProcess process;
  EventQueue& events;
  const std::shared_ptr<RemoteProcess> remote;
  Recorder& recorder;

  Exports& exports;
  Modules modules;
  Allocations memory;
  VirtualMemory virtual_memory;
  std::set<driver::AllocationPtr> exported;
  std::vector<driver::AllocationPtr> opened;  // other processes', once for each opening
  HostFunctions host_functions;
  std::vector<DeviceState> devices;  // the GPUs, by ordinal

  Handles<StreamPtr> streams{1, Error::invalid_resource_handle};
  Handles<Event> cuda_events{2, Error::invalid_resource_handle};
  Handles<Array> arrays{3, Error::invalid_resource_handle};
  Handles<std::vector<Handle>> mipmaps{4, Error::invalid_resource_handle};
  Handles<TextureObject> textures{5, Error::invalid_value};
  Handles<MemoryPool> pools{6, Error::invalid_value};
  Handles<Graph> graphs{7, Error::invalid_value};
  Handles<Graph> executables{8, Error::invalid_value};
  Handles<Context> contexts{10, Error::invalid_context};
  Handles<Link> links{13, Error::invalid_resource_handle};
  std::vector<StreamPtr> capturing;

  Error without_devices = Error::no_device;
  Error sticky_error = Error::success;
  bool is_initialised = false;
  bool has_asserted = false;
  bool catches_touches = false;
  std::vector<std::pair<bool, std::string>> printed;  // by kernels, each with `is_error`
  std::uint64_t unfinished_commands = 0;
  std::uint64_t streams_made = 0;
  Handle last_node = Handle{9} << 32;
  TaskGroup tasks;
};

}  // namespace uvasim::runtime
