// The kernel answers EFAULT for a managed page that is away, where the program would have faulted
// and brought it back. So the calls that hand it a buffer touch the buffer first.

#include <sys/random.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "tools/cudart/core/core.hpp"

#undef fread_unlocked
#undef fwrite_unlocked

namespace uvasim::cudart {
namespace {

void touch(const void* buffer, std::size_t bytes, bool is_write) {
  constexpr std::uint64_t page_bytes = 4096;
  const auto start = reinterpret_cast<std::uintptr_t>(buffer);
  if (!link::is_in_window(start)) return;
  const std::uint64_t end = start + std::min(bytes, link::window_bytes);
  for (std::uint64_t address = start; address < end; address += page_bytes - address % page_bytes) {
    auto* byte = reinterpret_cast<volatile char*>(address);  // NOLINT(performance-no-int-to-ptr)
    if (is_write) {
      const volatile char no_bits = 0;  // Clang would make a load of an "or" with a known zero
      __atomic_fetch_or(byte, no_bits, __ATOMIC_RELAXED);
    } else {
      [[maybe_unused]] const char seen = *byte;
    }
  }
}

void fills(void* buffer, std::size_t bytes) { touch(buffer, bytes, true); }
void reads(const void* buffer, std::size_t bytes) { touch(buffer, bytes, false); }
void touch_all(const iovec* parts, int count, bool is_write) {
  for (int i = 0; i < count; ++i) touch(parts[i].iov_base, parts[i].iov_len, is_write);
}
void touch_message(const msghdr* message, bool is_write) {
  touch_all(message->msg_iov, static_cast<int>(message->msg_iovlen), is_write);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define WRAP(Result, name, parameters, arguments, touching)     \
  UVASIM_EXPORT Result name parameters {                        \
    static auto* const real = hidden<Result parameters>(#name); \
    touching;                                                   \
    return real arguments;                                      \
  }

// clang-format off
WRAP(ssize_t, read, (int f, void* p, size_t n), (f, p, n), fills(p, n))
WRAP(ssize_t, __read_chk, (int f, void* p, size_t n, size_t room), (f, p, n, room), fills(p, n))
WRAP(ssize_t, pread, (int f, void* p, size_t n, off_t at), (f, p, n, at), fills(p, n))
WRAP(ssize_t, pread64, (int f, void* p, size_t n, off_t at), (f, p, n, at), fills(p, n))
WRAP(ssize_t, readv, (int f, const iovec* v, int n), (f, v, n), touch_all(v, n, true))
WRAP(ssize_t, recv, (int f, void* p, size_t n, int how), (f, p, n, how), fills(p, n))
WRAP(ssize_t, preadv, (int f, const iovec* v, int n, off_t at), (f, v, n, at), touch_all(v, n, true))
WRAP(ssize_t, preadv64, (int f, const iovec* v, int n, off_t at), (f, v, n, at),
     touch_all(v, n, true))
WRAP(ssize_t, recvfrom, (int f, void* p, size_t n, int how, sockaddr* from, socklen_t* size),
     (f, p, n, how, from, size), fills(p, n))
WRAP(ssize_t, recvmsg, (int f, msghdr* m, int how), (f, m, how), touch_message(m, true))
WRAP(ssize_t, getrandom, (void* p, size_t n, unsigned how), (p, n, how), fills(p, n))
WRAP(size_t, fread, (void* p, size_t s, size_t n, FILE* f), (p, s, n, f), fills(p, s * n))
WRAP(size_t, fread_unlocked, (void* p, size_t s, size_t n, FILE* f), (p, s, n, f), fills(p, s * n))
WRAP(size_t, __fread_chk, (void* p, size_t room, size_t s, size_t n, FILE* f), (p, room, s, n, f),
     fills(p, s * n))

WRAP(ssize_t, write, (int f, const void* p, size_t n), (f, p, n), reads(p, n))
WRAP(ssize_t, pwrite, (int f, const void* p, size_t n, off_t at), (f, p, n, at), reads(p, n))
WRAP(ssize_t, pwrite64, (int f, const void* p, size_t n, off_t at), (f, p, n, at), reads(p, n))
WRAP(ssize_t, writev, (int f, const iovec* v, int n), (f, v, n), touch_all(v, n, false))
WRAP(ssize_t, send, (int f, const void* p, size_t n, int how), (f, p, n, how), reads(p, n))
WRAP(ssize_t, pwritev, (int f, const iovec* v, int n, off_t at), (f, v, n, at),
     touch_all(v, n, false))
WRAP(ssize_t, pwritev64, (int f, const iovec* v, int n, off_t at), (f, v, n, at),
     touch_all(v, n, false))
WRAP(ssize_t, sendto, (int f, const void* p, size_t n, int how, const sockaddr* to, socklen_t size),
     (f, p, n, how, to, size), reads(p, n))
WRAP(ssize_t, sendmsg, (int f, const msghdr* m, int how), (f, m, how), touch_message(m, false))
WRAP(size_t, fwrite, (const void* p, size_t s, size_t n, FILE* f), (p, s, n, f), reads(p, s * n))
WRAP(size_t, fwrite_unlocked, (const void* p, size_t s, size_t n, FILE* f), (p, s, n, f),
     reads(p, s * n))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

}  // namespace uvasim::cudart
