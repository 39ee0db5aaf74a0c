// Several processes. An H100 with driver 580 passes these cases too.

#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "tests/guest/driver.hpp"

struct IpcHandle {
  std::array<char, 64> bytes;
};

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int cudaEventCreateWithFlags(Handle*, unsigned);
int cudaIpcGetMemHandle(IpcHandle*, void*);
int cudaIpcOpenMemHandle(int**, IpcHandle, unsigned);
int cudaIpcCloseMemHandle(void*);
int cudaIpcGetEventHandle(IpcHandle*, Handle);
int cudaIpcOpenEventHandle(Handle*, IpcHandle);
}
// NOLINTEND(readability-identifier-naming)

namespace guest {
namespace {

void expect_children_to_succeed(int children) {
  for (int status = 1; children > 0; --children) {
    wait(&status);
    OK(status);
  }
}

const Case ranks("ranks", [] {
  constexpr int children = 3;
  for (int rank = 0; rank < children; ++rank) {
    if (fork() != 0) continue;
    int* own = nullptr;
    OK(cudaMalloc(&own, bytes));
    const auto start = reinterpret_cast<Pointer>(own);
    OK(cuMemsetD32_v2(start, static_cast<unsigned>(100 * rank), n));
    Handle add = function_in(adder);
    for (int round = 0; round < 20; ++round) OK(launch_on(add, start, n));
    EXPECT(word_at(start), 100L * rank + 20);
    _exit(0);
  }
  expect_children_to_succeed(children);
});

const Case handles("handles-between-processes", [] {
  std::array<int, 2> ends{};
  OK(pipe(ends.data()));
  std::array<IpcHandle, 2> sent{};
  int* buffer = nullptr;
  Handle event = nullptr;
  if (fork() == 0) {
    EXPECT(read(ends[0], sent.data(), sizeof sent), sizeof sent);
    EXPECT(cudaIpcOpenMemHandle(&buffer, {}, 1), 1);
    OK(cudaIpcOpenMemHandle(&buffer, sent[0], 1));
    OK(cudaIpcOpenEventHandle(&event, sent[1]));
    OK(cudaStreamWaitEvent(nullptr, event, 0));
    EXPECT(word_at(reinterpret_cast<Pointer>(buffer)), 30);
    OK(launch_on(function_in(adder), reinterpret_cast<Pointer>(buffer), n));
    OK(cudaDeviceSynchronize());
    EXPECT(cudaIpcCloseMemHandle(buffer), 0);
    _exit(0);
  }
  int* other = nullptr;
  OK(cudaMallocHost(&other, bytes));
  EXPECT(cudaIpcGetMemHandle(sent.data(), other), 1);
  OK(cudaEventCreate(&event));
  EXPECT(cudaIpcGetEventHandle(&sent[1], event), 400);
  OK(cudaMalloc(&other, bytes));
  OK(cudaMalloc(&buffer, bytes));
  OK(cudaMemset(buffer, 0, bytes));
  OK(cudaEventCreateWithFlags(&event, 6));
  OK(cudaIpcGetMemHandle(sent.data(), buffer));
  OK(cudaIpcGetEventHandle(&sent[1], event));
  EXPECT(cudaIpcOpenMemHandle(&other, sent[0], 1), 201);
  Handle add = function_in(adder);
  for (int round = 0; round < 30; ++round) OK(launch_on(add, reinterpret_cast<Pointer>(buffer), n));
  OK(cudaEventRecord(event, nullptr));
  EXPECT(write(ends[1], sent.data(), sizeof sent), sizeof sent);
  expect_children_to_succeed(1);
  EXPECT(word_at(reinterpret_cast<Pointer>(buffer + n - 1)), 31);
});

}  // namespace
}  // namespace guest
