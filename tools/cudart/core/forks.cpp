// Private pages that are lent lie in the simulator's file, which a forked child would share. What
// it wrote to a heap page beside a registered buffer would then change its parent's data.

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "tools/cudart/core/core.hpp"

namespace uvasim::cudart {
namespace {

// A pipe, at which the parent waits until the child has its copies.
UVASIM_THREAD_LOCAL std::array<int, 2> fork_gate{-1, -1};

void copy_if_lent(const char* mapping) {
  char* rest = nullptr;
  const std::uint64_t start = std::strtoull(mapping, &rest, 16);
  const std::uint64_t end = std::strtoull(rest + 1, &rest, 16);
  if (link::is_in_window(start) || std::strstr(rest, " /memfd:uvasim ") == nullptr) return;
  take_back({.address = start,
             .bytes = end - start,
             .protection =
                 PROT_READ | (rest[2] == 'w' ? PROT_WRITE : 0) | (rest[3] == 'x' ? PROT_EXEC : 0)});
}

// Without stdio, whose buffers would be in the heap.
void copy_lent_pages() {
  const int list = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  std::array<char, 4096> chunk{};
  std::array<char, 128> line{};
  std::size_t length = 0;
  for (ssize_t got = 0; (got = read(list, chunk.data(), chunk.size())) > 0;) {
    for (std::size_t at = 0; at < static_cast<std::size_t>(got); ++at) {
      if (chunk[at] == '\n') {
        line[length] = '\0';
        copy_if_lent(line.data());
        length = 0;
      } else if (length + 1 < line.size()) {
        line[length++] = chunk[at];
      }
    }
  }
  close(list);
}

void pass_gate(bool is_child) {
  const auto [waiting_end, open_end] = fork_gate;
  if (waiting_end < 0) return;
  const int error = errno;
  if (is_child) copy_lent_pages();
  char word = 0;
  if (is_child) TEMP_FAILURE_RETRY(write(open_end, &word, 1));
  close(open_end);
  if (!is_child) TEMP_FAILURE_RETRY(read(waiting_end, &word, 1));
  close(waiting_end);
  errno = error;
}

}  // namespace

void separate_forks() {
  pthread_atfork(
      [] {
        if (!has_lent_pages() || pipe2(fork_gate.data(), O_CLOEXEC) != 0) fork_gate = {-1, -1};
      },
      [] { pass_gate(false); }, [] { pass_gate(true); });
}

}  // namespace uvasim::cudart
