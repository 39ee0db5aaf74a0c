#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "tests/guest/guest.hpp"

namespace guest {
namespace {

const Case copies("copies", [] {
  std::vector<int> host(n);
  count_up(host.data());
  int* x = nullptr;
  const int five = 5;
  OK(cudaMalloc(&x, bytes));
  OK(cudaMemcpy(x, host.data(), bytes, to_device));
  OK(launch(increase, x));
  OK(cudaMemcpyToSymbol(step, &five, sizeof five, 0, to_device));
  OK(launch(increase, x));
  OK(cudaMemcpy(host.data(), x, bytes, to_host));
  EXPECT(wrong_in(host.data(), 6), 0);

  std::array<int, 9> corner{};  // two elements of each of three rows
  OK(cudaMemcpy2D(corner.data(), 12, x + 1, 400, 8, 3, to_host));
  EXPECT((corner == std::array{7, 8, 0, 107, 108, 0, 207, 208, 0}), true);
  OK(cudaFree(x));
});

const Case managed("managed", [] {
  int* x = nullptr;
  OK(cudaMallocManaged(&x, bytes, 1));
  count_up(x);
  OK(launch(increase, x));
  OK(cudaDeviceSynchronize());
  EXPECT(wrong_in(x, 1), 0);
#if CUDA_MAJOR == 12
  OK(cudaMemPrefetchAsync(x, bytes, 0, nullptr));
#else
  OK(cudaMemPrefetchAsync(x, bytes, {1, 0}, 0, nullptr));
#endif
  int place = -1;
  OK(cudaMemRangeGetAttribute(&place, 4, 4, x + n / 2, 4));  // of the last prefetch
  EXPECT(place, 0);
  OK(launch(increase, x));
  OK(cudaDeviceSynchronize());
  EXPECT(wrong_in(x, 2), 0);
});

const Case managed_variable("managed-variable", [] {
  EXPECT(__cudaInitModule(binary), 1);
  *tally += 2;
  OK(launch(count, nullptr, 8));
  OK(cudaDeviceSynchronize());
  EXPECT(*tally, 50);
});

const Case managed_files("managed-files", [] {
  int* from = nullptr;
  int* to = nullptr;
  OK(cudaMallocManaged(&from, bytes, 1));
  OK(cudaMallocManaged(&to, bytes, 1));
  count_up(from);
  OK(launch(increase, from));
  OK(cudaDeviceSynchronize());
  std::array<int, 2> ends{};
  OK(pipe(ends.data()));
  EXPECT(write(ends[1], from, bytes), bytes);
  EXPECT(read(ends[0], to, bytes), bytes);
  EXPECT(wrong_in(to, 1), 0);

  OK(launch(increase, from));
  OK(launch(increase, to));
  OK(cudaDeviceSynchronize());
  OK(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends.data()));
  iovec part{to, bytes};
  msghdr message{.msg_iov = &part, .msg_iovlen = 1};
  EXPECT(sendto(ends[1], from, bytes, 0, nullptr, 0), bytes);
  EXPECT(recvmsg(ends[0], &message, 0), bytes);
  EXPECT(wrong_in(to, 2), 0);
});

// Two ranges on the stack that share a page.
const Case registered("registered", [] {
  std::array<int, 2 * n + 1> both{};
  int* first = both.data() + 1;
  int* second = first + n;
  for (int* x : {first, second}) {
    count_up(x);
    OK(cudaHostRegister(x, bytes, 0));
    OK(launch(increase, x));
  }
  EXPECT(cudaHostRegister(first + 9, 4, 0), 712);
  OK(cudaHostUnregister(first));
  OK(launch(increase, second));
  OK(cudaHostUnregister(second));
  EXPECT(wrong_in(first, 1) + wrong_in(second, 2), 0);
});

const Case own_memory("own-memory", [] {
  for (int round = 0; round < 2; ++round) {
    std::vector<int> host(n);
    count_up(host.data());
    OK(launch(increase, host.data()));
    OK(cudaDeviceSynchronize());
    EXPECT(wrong_in(host.data(), 1), 0);
  }
});

const Case pooled("pooled", [] {
  std::vector<int> host(n);
  count_up(host.data());
  int* x = nullptr;
  OK(cudaMallocAsync(&x, bytes, nullptr));
  OK(cudaMemcpyAsync(x, host.data(), bytes, inferred, nullptr));
  OK(launch(increase, x));
  OK(cudaMemcpyAsync(host.data(), x, bytes, inferred, nullptr));
  OK(launch(increase, x));
  OK(cudaFreeAsync(x, nullptr));
  EXPECT(cudaFree(x), 1);
  OK(cudaDeviceSynchronize());
  EXPECT(wrong_in(host.data(), 1), 0);
});

const Case peers("peers", [] {
  std::vector<int> host(n);
  count_up(host.data());
  int devices = 0;
  int* first = nullptr;
  int* second = nullptr;
  OK(cudaGetDeviceCount(&devices));
  EXPECT(devices, 2);
  OK(cudaMalloc(&first, bytes));
  OK(cudaMemcpy(first, host.data(), bytes, inferred));
  OK(cudaSetDevice(1));
  OK(cudaMalloc(&second, bytes));
  OK(cudaDeviceEnablePeerAccess(0, 0));
  EXPECT(cudaDeviceEnablePeerAccess(0, 0), 704);
  OK(launch(increase, first));
  OK(cudaMemcpyPeer(second, 1, first, 0, bytes));
  OK(cudaMemcpy(host.data(), second, bytes, inferred));
  EXPECT(wrong_in(host.data(), 1), 0);
});

// Each copy or fill is issued on one GPU while the other still has work on its buffer.
const Case across_gpus("across-gpus", [] {
  std::vector<int> host(n);
  count_up(host.data());
  int* first = nullptr;
  int* second = nullptr;
  OK(cudaMalloc(&first, bytes));
  OK(cudaMemcpy(first, host.data(), bytes, to_device));
  OK(cudaSetDevice(1));
  OK(cudaMalloc(&second, bytes));
  const auto add_four_to_first = [&] {
    OK(cudaSetDevice(0));
    for (int i = 0; i < 4; ++i) OK(launch(increase, first));
  };
  const auto read_on_gpu1 = [&](const int* x) {
    OK(cudaSetDevice(1));
    OK(cudaMemcpy(host.data(), x, bytes, to_host));
    return host.data();
  };

  add_four_to_first();
  OK(cudaSetDevice(1));
  OK(cudaMemcpyPeer(second, 1, first, 0, bytes));
  EXPECT(wrong_in(read_on_gpu1(second), 4), 0);

  add_four_to_first();
  OK(cudaMemcpy(second, first, bytes, inferred));
  EXPECT(wrong_in(read_on_gpu1(second), 8), 0);

  add_four_to_first();
  EXPECT(wrong_in(read_on_gpu1(first), 12), 0);

  add_four_to_first();
  OK(cudaSetDevice(1));
  OK(cudaMemset(first, 0, bytes));
  read_on_gpu1(first);
  EXPECT(host == std::vector<int>(n), true);
});

const Case unchecked_copy("unchecked-copy", [] {
  const std::vector<int> host(n);
  int* x = nullptr;
  OK(cudaMalloc(&x, bytes));
  cudaMemcpy(x, host.data(), bytes, inferred);
});

const Case device_pointer("device-pointer", [] {
  int* x = nullptr;
  OK(cudaMalloc(&x, bytes));
  x[3] = 1;
});

const Case own_handler("own-handler", [] {
  std::signal(SIGSEGV, [](int /*number*/) { _exit(42); });
  int* x = nullptr;
  OK(cudaMallocManaged(&x, bytes, 1));
  count_up(x);
  OK(cudaFree(x));
  std::puts("touched");
  std::fflush(stdout);
  count_up(x);
});

const Case overrun("overrun", [] {
  int* x = nullptr;
  OK(cudaMalloc(&x, bytes));
  OK(cudaMemset(x, 0, bytes));
  OK(launch(increase, x + 1));
  OK(cudaFree(x));
});

}  // namespace
}  // namespace guest
