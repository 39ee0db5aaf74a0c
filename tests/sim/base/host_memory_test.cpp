#include "sim/host/host_memory.hpp"

#include <catch2/catch.hpp>

#include "sim/base/units.hpp"
#include "tests/sim/base/scratch_folder.hpp"

namespace uvasim {
namespace {

/// The files of a computer that has 6 GiB available, and 2 GiB of swap.
struct PretendHost : testing::ScratchFolder {
  PretendHost() {
    write("proc/meminfo",
          "MemTotal: 16777216 kB\nMemAvailable: 6291456 kB\nSwapFree: 2097152 kB\n");
  }

  SpareMemory spare() const { return spare_host_memory(path("")); }
};

}  // namespace

TEST_CASE_METHOD(PretendHost, "Without a limit, a run may take the free memory and swap") {
  write("proc/self/cgroup", "4:memory:/job\n0::/job\n");
  write("sys/fs/cgroup/job/memory.max", "max\n");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "9223372036854771712\n");
  CHECK(spare().bytes == 8 * GiB);
  CHECK(spare().bound == "on this computer");
}

TEST_CASE_METHOD(PretendHost, "The tightest control group above a run bounds it, less its files") {
  write("proc/self/cgroup", "0::/slurm/job/step\n");
  write("sys/fs/cgroup/slurm/job/step/memory.max", "5000\n");
  write("sys/fs/cgroup/slurm/job/memory.max", "4000\n");
  write("sys/fs/cgroup/slurm/job/memory.current", "3000\n");
  write("sys/fs/cgroup/slurm/job/memory.stat", "anon 2300\ninactive_file 500\nactive_file 200\n");
  CHECK(spare().bytes == 1700);
  CHECK_THAT(std::string(spare().bound), Catch::Contains("cgroup"));
}

TEST_CASE_METHOD(PretendHost, "A container of version 1 has its own group at the top") {
  write("proc/self/cgroup", "5:cpu:/docker/abc\n4:memory:/docker/abc\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n");
  write("sys/fs/cgroup/memory/memory.usage_in_bytes", "3000\n");
  write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n");
  CHECK(spare().bytes == 1500);
}

}  // namespace uvasim
