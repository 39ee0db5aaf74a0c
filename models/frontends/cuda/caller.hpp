#pragma once

#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include "models/frontends/cuda/runtime.hpp"

namespace uvasim::runtime {

/// A pointer through which a call gives a result.
template <class T>
struct Out {
  Address address = 0;
};

/// What the runtime keeps for a thread of the program.
struct ThreadState {
  std::optional<std::uint32_t> core;  // from its first need of one
  std::optional<driver::HostThread> host;
  int ordinal = 0;
  std::vector<Handle> contexts;  // the current one is last
  int capture_mode = 0;
  bool runs_host_functions = false;
  std::map<DeviceId, StreamPtr> own_streams;  // cudaStreamPerThread
};

/// Those in use: each of a program's threads gets one of its own.
using Cores = std::set<std::uint32_t>;

/// One call of a thread: who makes it, and what goes back.
class Caller {
 public:
  Caller(Runtime& state, ThreadState& own, Cores& cores, bool has_own_default_stream)
      : runtime(state),
        thread(own),
        cores_(cores),
        has_own_default_stream_(has_own_default_stream) {}

  driver::HostThread& host();
  DeviceState& state() { return runtime.device_at(thread.ordinal); }
  DeviceId device() { return state().id; }
  driver::DeviceFacts facts() { return runtime.process.facts_of(device()); }
  std::uint32_t compute_capability() {
    return runtime.process.gpu_settings(device()).compute_capability;
  }
  /// Zero if the thread has none.
  Handle context() const { return thread.contexts.empty() ? 0 : thread.contexts.back(); }
  /// As the runtime does: without a current one, the primary one of its device is made that.
  void provide_context();
  StreamPtr stream(Handle handle);

  /// These throw invalid_value for a pointer that leads nowhere.
  void read(std::vector<RemoteProcess::Piece> pieces);
  template <class T>
  std::vector<T> load(Address address, Size count) {
    require(count <= 16 * MiB);
    std::vector<T> values(count);
    read({{address, std::as_writable_bytes(std::span(values))}});
    return values;
  }
  template <class T>
  T load(Address address) {
    return load<T>(address, 1).front();
  }
  void store_bytes(Address address, std::span<const std::byte> bytes);
  /// As much of it as fits with its null.
  void store_text(Address address, Size room, const std::string& text);
  template <class T>
  void store(Out<T> where, const std::type_identity_t<T>& value) {
    store_bytes(where.address, std::as_bytes(std::span(&value, 1)));
  }
  template <class T>
  void store_if_wanted(Out<T> where, const std::type_identity_t<T>& value) {
    if (where.address != 0) store(where, value);
  }

  /// Issues the work, or adds it to the stream's capture and gives null.
  Task<CommandPtr> submit(StreamPtr stream, Work work);
  /// For a call that has nothing more to do.
  Task<> queue(Handle stream, Work work);
  /// Then delivers what kernels have printed, and throws the sticky error if there is one.
  Task<> wait_for(driver::Commands commands);
  /// The same, after which the pools give back what they need not keep.
  Task<> synchronize(driver::Commands commands);
  /// The same if they are done. Otherwise it takes the time of a call, and throws not_ready.
  Task<> query(driver::Commands commands);
  /// For a call that adds to a graph.
  void add_node(Out<Handle> node, Handle graph, Address dependencies, Size count, Work work);
  /// Throws, and spoils the captures, if any forbids a call that may synchronise.
  void forbid_in_capture();
  void deliver_printed();
  /// Enters what the thread has done since `start` as a step.
  void add_step(std::string op, std::string detail, Size bytes, Time start);
  StepResult step(std::string op, std::string detail, Size bytes = 0);

  const std::string& effects() const { return effects_; }

  Runtime& runtime;
  ThreadState& thread;
  int cuda_major = 0;  // of the runtime that it has called, if any

 private:
  void add_effect(link::Effect effect, const void* bytes);

  Cores& cores_;
  bool has_own_default_stream_;
  std::string effects_;
};

}  // namespace uvasim::runtime
