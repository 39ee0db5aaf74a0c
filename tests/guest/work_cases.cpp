#include <atomic>
#include <future>
#include <thread>

#include "tests/guest/guest.hpp"

namespace guest {
namespace {

constexpr unsigned non_blocking = 1;

Handle new_stream() {
  Handle stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, non_blocking));
  return stream;
}

Handle event_in(Handle stream) {
  Handle event = nullptr;
  OK(cudaEventCreate(&event));
  OK(cudaEventRecord(event, stream));
  return event;
}

int* counted_pinned() {
  int* x = nullptr;
  OK(cudaMallocHost(&x, bytes));
  count_up(x);
  return x;
}

void add_ten(void* data) {
  for (int i = 0; i < n; ++i) static_cast<int*>(data)[i] += 10;
}

const Case streams("streams", [] {
  int* x = counted_pinned();
  Handle first = new_stream();
  Handle second = new_stream();
  Handle start = event_in(first);
  OK(launch(increase, x, n, first));
  OK(cudaStreamWaitEvent(second, event_in(first), 0));
  OK(cudaLaunchHostFunc(second, add_ten, x));
  OK(launch(increase, x, n, second));
  Handle end = event_in(second);
  while (cudaStreamQuery(second) == 600) continue;
  OK(cudaGetLastError());
  EXPECT(wrong_in(x, 12), 0);
  float milliseconds = 0;
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  std::printf("%.6f\n", static_cast<double>(milliseconds));
});

const Case awaited_function("awaited-function", [] {
  std::promise<void> has_run;
  int* x = counted_pinned();
  OK(launch(increase, x));
  OK(cudaLaunchHostFunc(
      nullptr, [](void* data) { static_cast<std::promise<void>*>(data)->set_value(); }, &has_run));
  has_run.get_future().wait();
  EXPECT(wrong_in(x, 1), 0);
  OK(cudaDeviceSynchronize());
});

const Case spinning("spinning", [] {
  int* memory = nullptr;
  OK(cudaMallocHost(&memory, 12));
  volatile int* x = memory;
  for (int i = 0; i < 3; ++i) x[i] = 0;
  int* on_device = nullptr;
  const int small = 0;
  OK(cudaMalloc(&on_device, sizeof small));
  OK(launch(shake_hands, memory, 1));
  OK(cudaMemcpyAsync(on_device, &small, sizeof small, to_device, nullptr));  // must not wait
  while (x[0] == 0) continue;
  x[1] = 7;
  while (x[2] == 0) continue;
  EXPECT(x[2], 7);
});

const Case graphs("graphs", [] {
  int* x = counted_pinned();
  int* y = counted_pinned();
  Handle origin = new_stream();
  Handle branch = new_stream();
  Handle graph = nullptr;
  const auto capture = [&](bool joins) {
    OK(cudaStreamBeginCapture(origin, 0));
    OK(launch(increase, x, n, origin));
    OK(cudaStreamWaitEvent(branch, event_in(origin), 0));
    OK(cudaMemcpyAsync(y, x, bytes, inferred, branch));
    OK(cudaLaunchHostFunc(branch, add_ten, y));
    if (joins) OK(cudaStreamWaitEvent(origin, event_in(branch), 0));
    return cudaStreamEndCapture(origin, &graph);
  };
  EXPECT(capture(false), 904);
  OK(capture(true));
  EXPECT(wrong_in(x, 0), 0);
  Handle executable = nullptr;
  OK(cudaGraphInstantiate(&executable, graph, 0));
  for (int round = 0; round < 3; ++round) OK(cudaGraphLaunch(executable, origin));
  OK(cudaStreamSynchronize(origin));
  EXPECT(wrong_in(x, 3) + wrong_in(y, 13), 0);

  OK(cudaStreamBeginCapture(origin, 0));
  EXPECT(cudaStreamSynchronize(origin), 900);
  EXPECT(cudaStreamEndCapture(origin, &graph), 901);
});

const Case threads("threads", [] {
  const auto work = [](int* x, Handle stream) {
    for (int round = 0; round < 3; ++round) {
      OK(launch(increase, x, n, stream));
      OK(cudaStreamSynchronize(stream));
    }
    EXPECT(wrong_in(x, 3), 0);
    EXPECT(cudaSetDevice(9), 101);
  };
  std::thread first(work, counted_pinned(), new_stream());
  std::thread second(work, counted_pinned(), new_stream());
  first.join();
  second.join();
  OK(cudaGetLastError());
});

const Case errors("errors", [] {
  int* x = counted_pinned();
  void* argument = &x;
  EXPECT(launch(increase, x, 1025), CUDA_MAJOR == 12 ? 9 : 1);
  EXPECT(launch("not a kernel", x), 98);
  EXPECT(cudaLaunchCooperativeKernel(increase, {1 << 20}, {32}, &argument, 0, nullptr), 720);
  EXPECT(cudaMemcpy(x, reinterpret_cast<void*>(16), 4, inferred), 1);  // NOLINT
  EXPECT(cudaGetLastError(), 1);
  OK(cudaGetLastError());

  OK(launch(increase, nullptr));
  OK(launch(increase, x));
  EXPECT(cudaDeviceSynchronize(), 700);
  EXPECT(wrong_in(x, 0), 0);
  EXPECT(cudaGetLastError(), 700);
  EXPECT(cudaMalloc(&x, 4), 700);
  OK(cudaDeviceReset());
  x = counted_pinned();
  OK(launch(increase, x));
  OK(cudaDeviceSynchronize());
  EXPECT(wrong_in(x, 1), 0);
});

const Case unsupported_call("unsupported-call", [] {
  OK(cudaFuncSetCacheConfig(increase, 1));
  for (int round = 0; round < 2; ++round) EXPECT(cudaImportExternalMemory(nullptr, nullptr), 801);
  std::puts(cudaGetErrorName(cudaGetLastError()));
});

const Case unsupported_kernel("unsupported-kernel", [] {
  int blocks = 0;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, strange, 1024, 0));
  std::puts("before");
  launch(strange, nullptr);
});

const Case printing("printing", [] {
  OK(launch(greet, nullptr, 1));
  std::puts("launched");
  OK(cudaDeviceSynchronize());
});

const Case failing("failing", [] { std::exit(17); });

}  // namespace
}  // namespace guest
