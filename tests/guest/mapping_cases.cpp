// Virtual memory management. An H100 with driver 580 passes the cases for one GPU too,
// except where one says otherwise.

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "tests/guest/driver.hpp"

namespace guest {
namespace {

constexpr size_t unit = 2 << 20;
constexpr int reads = 1;
constexpr int writes = 3;

int allow(Pointer start, size_t size, int rights, Location who = {1, 0}) {
  const Access access{who, rights};
  return cuMemSetAccess(start, size, &access, 1);
}

std::uint64_t create(size_t size, MemoryKind kind = {}) {
  std::uint64_t frames = 0;
  OK(cuMemCreate(&frames, size, &kind, 0));
  return frames;
}

Pointer reserve(size_t size) {
  Pointer start = 0;
  OK(cuMemAddressReserve(&start, size, 0, 0, 0));
  return start;
}

Pointer view_of(std::uint64_t frames, int rights = writes) {
  const Pointer start = reserve(unit);
  OK(cuMemMap(start, unit, 0, frames, 0));
  OK(allow(start, unit, rights));
  return start;
}

size_t free_bytes() {
  size_t free = 0;
  size_t all = 0;
  OK(cuMemGetInfo_v2(&free, &all));
  return free;
}

const Case growth("mappings-grow", [] {
  enter_primary_context();
  const Pointer range = reserve(8 * unit);
  const std::array parts{create(unit), create(2 * unit)};
  OK(cuMemMap(range, unit, 0, parts[0], 0));
  OK(cuMemMap(range + unit, 2 * unit, 0, parts[1], 0));
  OK(allow(range, 3 * unit, writes));
  OK(cuMemsetD32_v2(range + unit - bytes, 7, size_t{2} * n));
  OK(launch_on(function_in(adder), range + unit - 256));
  std::array<int, 2> across{};
  OK(cuMemcpyDtoH_v2(across.data(), range + unit - 4, 8));
  EXPECT(across[0] + across[1], 16);

  const Pointer alias = view_of(parts[0]);
  EXPECT(word_at(alias + unit - 4), 8);
  OK(cuMemRelease(parts[0]));
  OK(cuMemUnmap(range, 3 * unit));
  EXPECT(word_at(alias + unit - 4), 8);
  const size_t before = free_bytes();
  OK(cuMemUnmap(alias, unit));
  EXPECT(free_bytes() == before + unit, true);
  OK(cuMemAddressFree(range, 8 * unit));
});

const Case mistakes("mappings-mistakes", [] {
  enter_primary_context();
  const MemoryKind kind;
  std::uint64_t frames = 0;
  Pointer range = 0;
  unsigned word = 0;
  EXPECT(cuMemCreate(&frames, 4096, &kind, 0), 1);
  EXPECT(cuMemCreate(&frames, size_t{1} << 42, &kind, 0), 2);
  EXPECT(cuMemAddressReserve(&range, 4096, 0, 0, 0), 1);
  EXPECT(cuMemAddressReserve(&range, unit, 3 * unit, 0, 0), 1);
  OK(cuMemAddressReserve(&range, 4 * unit, 16 * unit, 0, 0));
  EXPECT(range % (16 * unit) == 0, true);
  frames = create(2 * unit);
  EXPECT(cuMemMap(range + 4096, 2 * unit, 0, frames, 0), 1);
  EXPECT(cuMemMap(range, 3 * unit, 0, frames, 0), 801);
  EXPECT(cuMemMap(range, unit, unit, frames, 0), 801);
  EXPECT(cuMemMap(range, unit, 0, frames, 0), 801);
  EXPECT(allow(range, unit, writes), 1);
  OK(cuMemMap(range, 2 * unit, 0, frames, 0));
  EXPECT(cuMemMap(range + unit, 2 * unit, 0, frames, 0), 1);
  EXPECT(cuMemcpyDtoH_v2(&word, range, 4), 1);
  EXPECT(allow(range, unit, writes), 1);
  EXPECT(allow(range, 3 * unit, writes), 1);
  EXPECT(allow(range, 2 * unit, writes, {2, 0}), 801);
  OK(allow(range, 2 * unit, reads));
  std::uint64_t rights = 0;
  OK(cuMemGetAccess(&rights, &kind.location, range + 8));
  EXPECT(rights == reads, true);
  OK(cuMemcpyDtoH_v2(&word, range, 4));
  EXPECT(cuMemcpyHtoD_v2(range, &word, 4), 1);
  std::uint64_t again = 0;
  OK(cuMemRetainAllocationHandle(&again, range + 8));
  EXPECT(again == frames, true);
  EXPECT(cuMemFree_v2(range), 1);
  EXPECT(cuMemUnmap(range, unit), 1);
  EXPECT(cuMemAddressFree(range, 4 * unit), 1);
  OK(cuMemUnmap(range, 4 * unit));
  EXPECT(cuMemAddressFree(range, unit), 1);
  OK(cuMemAddressFree(range, 4 * unit));
});

// The manual forbids it, though an H100 may let it pass.
const Case beyond("mappings-beyond-reservation", [] {
  enter_primary_context();
  EXPECT(cuMemMap(reserve(unit), 2 * unit, 0, create(2 * unit), 0), 1);
});

// The first launch leaves the page in the TLBs, so the second faults only after a shootdown.
const Case unwritable("mappings-read-only", [] {
  enter_primary_context();
  const Pointer view = view_of(create(unit));
  Handle add = function_in(adder);
  OK(launch_on(add, view));
  OK(cuCtxSynchronize());
  OK(allow(view, unit, reads));
  OK(launch_on(add, view));
  EXPECT(cuCtxSynchronize(), 700);
});

const Case large("mappings-large", [] {
  constexpr size_t size = 1 << 30;
  enter_primary_context();
  const Pointer range = reserve(size);
  const std::uint64_t frames = create(size);
  OK(cuMemMap(range, size, 0, frames, 0));
  OK(allow(range, size, writes));
  OK(cuMemUnmap(range, size));
  OK(cuMemRelease(frames));
});

const Case on_host("mappings-on-host", [] {
  enter_primary_context();
  const Location host{3, 0};
  const Pointer view = view_of(create(unit, {.location = host}));
  OK(allow(view, unit, writes, host));
  auto* const words = reinterpret_cast<int*>(view);  // NOLINT(performance-no-int-to-ptr)
  count_up(words);
  OK(launch_on(function_in(adder), view, n));
  OK(cuCtxSynchronize());
  EXPECT(wrong_in(words, 1), 0);
  OK(cuMemUnmap(view, unit));
});

const Case for_peers("mappings-peers", [] {
  enter_primary_context();
  const Pointer view = view_of(create(unit));
  OK(cuMemsetD32_v2(view, 4, n));
  OK(cuCtxSynchronize());
  enter_primary_context(1);
  Handle add = function_in(adder);
  OK(allow(view, unit, writes, {1, 1}));
  OK(launch_on(add, view));
  EXPECT(word_at(view), 5);
  OK(allow(view, unit, 0, {1, 1}));
  OK(launch_on(add, view));
  EXPECT(cuCtxSynchronize(), 700);
});

const Case descriptors("mappings-between-processes", [] {
  std::array<int, 2> ends{};
  OK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()));
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &data,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  cmsghdr* const rights = CMSG_FIRSTHDR(&message);
  auto* const descriptor = reinterpret_cast<int*>(CMSG_DATA(rights));
  const bool is_child = fork() == 0;
  enter_primary_context();
  std::uint64_t frames = 0;
  if (is_child) {
    EXPECT(recvmsg(ends[0], &message, 0), 1);
    OK(cuMemImportFromShareableHandle(&frames, *descriptor, 1));
    OK(launch_on(function_in(adder), view_of(frames)));
    _exit(cuCtxSynchronize());
  }
  EXPECT(cuMemExportToShareableHandle(descriptor, create(unit), 1, 0), 1);
  frames = create(unit, {.handle_types = 1});
  const Pointer view = view_of(frames);
  OK(cuMemsetD32_v2(view, 41, n));
  OK(cuCtxSynchronize());
  rights->cmsg_len = CMSG_LEN(sizeof(int));
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  OK(cuMemExportToShareableHandle(descriptor, frames, 1, 0));
  EXPECT(sendmsg(ends[1], &message, 0), 1);
  int status = 1;
  wait(&status);
  OK(status);
  EXPECT(word_at(view), 42);
});

}  // namespace
}  // namespace guest
