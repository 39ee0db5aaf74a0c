#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "tools/cudart/core/core.hpp"

namespace uvasim::cudart {
namespace {

using Kind = link::Order::Kind;

constexpr int read_and_write = PROT_READ | PROT_WRITE;

// Odd while pages are moved. It has a page to itself, which is therefore never among them.
struct alignas(4096) {
  std::atomic<std::uint64_t> count;
} moves;
UVASIM_THREAD_LOCAL std::uint64_t moves_seen = 0;

void* start_of(const link::Order& order) {
  return reinterpret_cast<void*>(order.address);  // NOLINT(performance-no-int-to-ptr)
}

// By system calls, so that a bad pointer is an error and no crash.
bool transfer(long system_call, const link::Order& order, int file) {
  for (std::uint64_t done = 0; done < order.bytes;) {
    const long part =
        syscall(system_call, file, order.address + done, order.bytes - done, order.offset + done);
    if (part <= 0) return false;
    done += static_cast<std::uint64_t>(part);
  }
  return true;
}

bool map_file(const link::Order& order, int file, int placing) {
  return map_plainly(start_of(order), order.bytes, order.protection, MAP_SHARED | placing, file,
                     static_cast<off_t>(order.offset)) == start_of(order);
}

bool lend(const link::Order& order, int file) {
  return transfer(SYS_pwrite64, order, file) && map_file(order, file, MAP_FIXED);
}

// A thread that writes to the pages meanwhile faults and waits, so nothing is lost.
bool move_pages(const link::Order& order, int file) {
  if (msync(start_of(order), order.bytes, MS_ASYNC) != 0) return false;  // not all are mapped
  ++moves.count;
  const int frozen = (order.protection & ~PROT_WRITE) | PROT_READ;
  const bool is_moved = mprotect(start_of(order), order.bytes, frozen) == 0 &&
                        (order.kind == Kind::lend ? lend(order, file) : take_back(order));
  if (!is_moved) mprotect(start_of(order), order.bytes, order.protection);
  ++moves.count;
  return is_moved;
}

bool obey(const link::Order& order, int file) {
  switch (order.kind) {
    case Kind::to_file: return transfer(SYS_pwrite64, order, file);
    case Kind::from_file: return transfer(SYS_pread64, order, file);
    case Kind::map: return map_file(order, file, MAP_FIXED_NOREPLACE);
    case Kind::unmap: return syscall(SYS_munmap, order.address, order.bytes) == 0;
    case Kind::protect: return mprotect(start_of(order), order.bytes, order.protection) == 0;
    case Kind::forget: return madvise(start_of(order), order.bytes, MADV_DONTNEED) == 0;
    case Kind::lend:
    case Kind::take_back: return move_pages(order, file);
  }
  return false;
}

}  // namespace

bool take_back(const link::Order& order) {
  void* copy = mmap(nullptr, order.bytes, read_and_write, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (copy == MAP_FAILED) return false;
  std::memcpy(copy, start_of(order), order.bytes);
  return (order.protection == read_and_write ||
          mprotect(copy, order.bytes, order.protection) == 0) &&
         mremap(copy, order.bytes, order.bytes, MREMAP_MAYMOVE | MREMAP_FIXED, start_of(order)) !=
             MAP_FAILED;
}

bool has_lent_pages() { return moves.count > 0; }

void obey_orders(int socket, int shared_file) {
  std::array<link::Order, 256> orders;
  for (std::uint64_t left = 0; link::receive_all(socket, &left, sizeof left);) {
    bool is_done = true;
    while (left > 0) {
      const std::size_t count = std::min<std::uint64_t>(left, orders.size());
      if (!link::receive_all(socket, orders.data(), count * sizeof(link::Order))) give_up();
      for (std::size_t i = 0; i < count; ++i) is_done = is_done && obey(orders[i], shared_file);
      left -= count;
    }
    link::send_all(socket, &is_done, sizeof is_done);
  }
  give_up();
}

bool were_pages_moved() {
  std::uint64_t count = moves.count;
  for (; count % 2 == 1; count = moves.count) sched_yield();
  return std::exchange(moves_seen, count) != count;
}

}  // namespace uvasim::cudart
