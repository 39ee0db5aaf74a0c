// Memory that a kernel shares with a file, another process or a running thread.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <thread>

#include "tests/guest/guest.hpp"

namespace guest {
namespace {

constexpr unsigned read_only = 8;
constexpr int illegal_address = 700;

int* map(int protection, int flags, int file = -1, off_t offset = 0) {
  void* start = mmap(nullptr, bytes, protection, flags, file, offset);
  EXPECT(start == MAP_FAILED, false);
  return static_cast<int*>(start);
}
int* map_shared(int file, off_t offset = 0) {
  return map(PROT_READ | PROT_WRITE, MAP_SHARED | (file < 0 ? MAP_ANONYMOUS : 0), file, offset);
}

int new_file(const char* name) {
  const int file = open(name, O_RDWR | O_CREAT | O_TRUNC, 0600);
  OK(ftruncate(file, 2 * bytes));
  return file;
}

bool is_writable(void* address) {
  const int zeros = open("/dev/zero", O_RDONLY);
  const bool is_written = read(zeros, address, 1) == 1;
  close(zeros);
  return is_written;
}

/// `mine` and `theirs` show the same memory.
void share(int* mine, int* theirs, bool registers) {
  if (registers) OK(cudaHostRegister(mine, bytes, 0));
  count_up(theirs);
  OK(launch(increase, mine));
  OK(cudaDeviceSynchronize());
  EXPECT(wrong_in(theirs, 1), 0);

  const pid_t other = fork();
  if (other == 0) {  // answers a kernel that is running
    alarm(60);
    volatile int* words = theirs + 4;
    while (words[0] != 1) usleep(100);
    words[1] = 77;
    _exit(0);
  }
  theirs[5] = 0;
  OK(launch(shake_hands, mine + 4, 1));
  OK(cudaDeviceSynchronize());
  EXPECT(waitpid(other, nullptr, 0), other);
  EXPECT(theirs[6], 77);

  if (registers) OK(cudaHostUnregister(mine));
  mine[n - 1] = -3;
  EXPECT(theirs[n - 1] + theirs[6], 74);
}

void share_each_kind(bool registers) {
  const int named = new_file("named");
  share(map_shared(named, bytes), map_shared(named, bytes), registers);
  int saved = 0;
  EXPECT(pread(named, &saved, sizeof saved, bytes + 6 * sizeof saved), sizeof saved);
  EXPECT(saved, 77);

  const int gone = new_file("gone");
  const std::array<int*, 2> views{map_shared(gone), map_shared(gone)};
  OK(close(gone) + unlink("gone"));
  share(views[0], views[1], registers);

  int* anonymous = map_shared(-1);
  share(anonymous, anonymous, registers);

  const int segment = shmget(IPC_PRIVATE, 2 * bytes, 0600);
  const auto attach = [segment] { return static_cast<int*>(shmat(segment, nullptr, 0)) + n; };
  const std::array<int*, 2> attached{attach(), attach()};
  OK(shmctl(segment, IPC_RMID, nullptr));
  share(attached[0], attached[1], registers);

  int* fresh = nullptr;  // in frames that have been lent
  OK(cudaMallocHost(&fresh, bytes));
  count_up(fresh);
  EXPECT(attached[1][6] + anonymous[6] + views[1][6], 3L * 77);
}

const Case registered_sharing("registered-sharing", [] { share_each_kind(true); });
const Case borrowed_sharing("borrowed-sharing", [] { share_each_kind(false); });

const Case forked("forked", [] {
  int* x = map(PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
  count_up(x);
  OK(cudaHostRegister(x, bytes, 0));
  const pid_t child = fork();
  if (child == 0) {
    const bool has_copy = wrong_in(x, 0) == 0;
    std::fill_n(x, n, -1);
    _exit(has_copy ? 0 : 1);
  }
  OK(launch(increase, x));
  OK(cudaDeviceSynchronize());
  int status = -1;
  EXPECT(waitpid(child, &status, 0), child);
  EXPECT(status + wrong_in(x, 1), 0);
});

const Case unreachable_sharing("unreachable-sharing", [] {
  cudaHostRegister(map_shared(open("/dev/zero", O_RDWR)), bytes, 0);
});

void read_only_memory(bool registers) {
  EXPECT(__cudaInitModule(binary), 1);
  int* writer = map_shared(new_file("table"));
  const int file = open("table", O_RDONLY);
  int* device = nullptr;
  OK(cudaMalloc(&device, bytes));
  for (const int sharing : {MAP_SHARED, MAP_PRIVATE}) {
    int* table = map(PROT_READ, sharing, file);
    writer[0] = 5;
    if (registers) {
      EXPECT(cudaHostRegister(table, bytes, 0), 1);  // as on an H100
      OK(cudaHostRegister(table, bytes, read_only));
      EXPECT(cudaMemcpy(table, device, 4, to_host), 1);
    }
    if (sharing == MAP_SHARED) writer[0] = 6;
    OK(launch(fetch, table, 1));
    OK(cudaDeviceSynchronize());
    EXPECT(*tally, writer[0]);
    EXPECT(is_writable(table), false);
    if (registers) OK(cudaHostUnregister(table));
    EXPECT(is_writable(table), false);
  }
  EXPECT(cudaHostRegister(map(PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS), bytes, read_only), 1);
  EXPECT(cudaHostRegister(map(PROT_READ, MAP_SHARED, file, 2 * bytes), bytes, read_only), 1);

  int* table = map(PROT_READ, MAP_SHARED, file);
  if (registers) OK(cudaHostRegister(table, bytes, read_only));
  OK(launch(increase, table));
  EXPECT(cudaDeviceSynchronize(), illegal_address);
  EXPECT(writer[0], 5);
}

const Case registered_read_only("registered-read-only", [] { read_only_memory(true); });
const Case borrowed_read_only("borrowed-read-only", [] { read_only_memory(false); });

void contend_for(int* x) {
  constexpr unsigned threads = 64;
  constexpr long by_kernel = 200L * threads;
  auto* wide = reinterpret_cast<long*>(x + 2);
  auto* neighbour = reinterpret_cast<std::uint8_t*>(x + 4) + 1;
  std::fill_n(x, 5, 0);
  std::atomic<bool> stops = false;
  long by_host = 0;
  std::thread helper([&] {
    for (; !stops; ++by_host) {
      __atomic_fetch_add(x, 1, __ATOMIC_RELAXED);
      __atomic_fetch_add(wide, 1, __ATOMIC_RELAXED);
      __atomic_fetch_add(neighbour, 1, __ATOMIC_RELAXED);
    }
  });
  OK(launch(contend, x, threads));
  OK(cudaDeviceSynchronize());
  stops = true;
  helper.join();
  EXPECT(x[0], by_host + by_kernel);
  EXPECT(*wide, by_host + by_kernel);
  EXPECT(*neighbour, by_host % 256);
}

const Case borrowed_contention("borrowed-contention", [] {
  std::vector<int> own(n);
  contend_for(own.data());
});

const Case contention("contention", [] {
  int* x = nullptr;
  OK(cudaMallocHost(&x, bytes));
  contend_for(x);
  OK(cudaMallocManaged(&x, bytes, 1));
  contend_for(x);
  for (const int sharing : {MAP_SHARED, MAP_PRIVATE}) {
    x = map(PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS);
    OK(cudaHostRegister(x, bytes, 0));
    contend_for(x);
  }
});

}  // namespace
}  // namespace guest
