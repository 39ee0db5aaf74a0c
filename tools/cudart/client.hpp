#pragma once

#include <dlfcn.h>

#include <cstring>

#include "sim/formats/cuda/runtime_link.hpp"

#define UVASIM_EXPORT extern "C" __attribute__((visibility("default")))
// A signal handler may use these.
#define UVASIM_THREAD_LOCAL thread_local __attribute__((tls_model("initial-exec")))

/// The stand-in libcudart. It knows little of CUDA: it passes calls to the simulator, which reads
/// and writes the program's memory through orders.
namespace uvasim::cudart {

using cuda::Error;
namespace link = cuda::link;

// connection.cpp

/// Waits for the simulator's answer, and carries out its effects.
link::Reply exchange(const link::Call& call);
/// A new socket to the simulator, for this thread.
int open_socket(bool takes_orders);
/// Ends the program, which cannot go on without the simulator.
[[noreturn]] void give_up();

template <class... Arguments>
link::Reply request(const char* name, const Arguments&... arguments) {
  link::Call call;
  std::strncpy(call.name.data(), name, call.name.size() - 1);
  std::uint64_t* word = call.words.data();
  // NOLINTNEXTLINE(bugprone-sizeof-expression)
  ((std::memcpy(word, &arguments, sizeof(Arguments)), word += (sizeof(Arguments) + 7) / 8), ...);
  return exchange(call);
}

// errors.cpp

/// Keeps the thread's last error.
Error note(const link::Reply& reply);

// orders.cpp

/// Never returns.
void obey_orders(int socket, int shared_file);
/// Waits while pages are lent or taken back, and says whether any were since this thread last
/// asked.
bool were_pages_moved();
bool has_lent_pages();
/// Gives this process a copy of its own of lent pages.
bool take_back(const link::Order& order);

// forks.cpp

/// From now on, a forked child shares no lent page with its parent.
void separate_forks();

// shared_mappings.cpp

/// mmap as the system has it.
void* map_plainly(void* address, std::size_t bytes, int protection, int flags, int file,
                  off_t offset);

// faults.cpp

void catch_faults();
/// Lets this thread take a fault on its own stack's pages. Gives what is to be freed, or null.
void* add_signal_stack();
void remove_signal_stack(void* stack);

/// The function of this name that ours hides.
template <class Function>
Function* hidden(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace uvasim::cudart
