#include <sqlite3.h>
#include <zstd.h>

#include "tests/traces/replayer.hpp"

namespace uvasim::end_to_end {
namespace {

template <class... Numbers>
std::string packed(Numbers... numbers) {
  return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
}

/// A thread of drmemtrace that loads from `pages` pages.
std::string dr_thread(std::uint64_t pages) {
  const auto entry = [](std::uint16_t type, std::uint16_t size, std::uint64_t address) {
    return packed(type, size, address);
  };
  std::string bytes = entry(25, 0, 6) + entry(22, 4, 77);
  for (std::uint64_t page = 0; page < pages; ++page)
    bytes += entry(10, 3, 0x401000) + entry(0, 8, 0x7f0000000000 + 4096 * page);
  return bytes + entry(26, 0, 0);
}

TEST_CASE_METHOD(Replayer, "DynamoRIO's trace replays as the same accesses of lackey's do") {
  std::string lines;
  for (std::uint64_t page = 0; page < 50; ++page)
    lines += fmt::format("I  00401000,3\n L {:x},8\n", 0x7f0000000000 + 4096 * page);
  const json lackey = replay_text(lines);
  const json own = replay_text(dr_thread(50));
  CHECK(own["cpu.page_faults"] == 50);
  CHECK(own["time_ns"] == lackey["time_ns"]);

  write("t", dr_thread(50).substr(0, 600));
  CHECK_THAT(refusal_of({"run", "t"}), Contains("entry 51, at byte 600") && Contains("cut"));
}

TEST_CASE_METHOD(Replayer, "a folder of DynamoRIO's has a thread for each file") {
  std::filesystem::create_directory(path() / "trace");
  write("trace/drmemtrace.app.1.0001.trace", dr_thread(30));
  write("trace/drmemtrace.app.2.0002.trace", dr_thread(40));
  const json result = run({"trace"});
  CHECK(result["steps"].size() == 2);
  CHECK(result["stats"]["trace.records"] == 2 * (30 + 40));
}

TEST_CASE_METHOD(Replayer, "Accel-Sim's .tracez replays as its text does") {
  const std::string lines =
      "0000 ffffffff 1 R2 LDG.E 1 R4 4 1 0x7f1000000000 4\n0010 ffffffff 0 EXIT 0 0\n";
  std::string frame(ZSTD_compressBound(lines.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), lines.data(), lines.size(), 1));
  std::string file = accelsim_header() + '\0' + packed(0U, 0U);
  const std::uint64_t warp_at = file.size();
  file += packed(2U, 1U, static_cast<std::uint32_t>(frame.size())) + frame;
  const std::uint64_t index_at = file.size();
  file += packed(1U, std::array<std::uint32_t, 10>{}, 1U, 2U, 1U, warp_at, 0U, index_at);

  CHECK(replay_text(file) == replay_text(accelsim_header() + accelsim_block(0, {lines})));
  write("t", file.substr(0, file.size() - 3));
  CHECK_THAT(refusal_of({"run", "t"}), Contains("damaged or cut"));
}

struct NsysUser : Replayer {
  /// A kernel of 900 us, during which 2 MiB migrate to its GPU.
  NsysUser() {
    sqlite3* database = nullptr;
    sqlite3_open((path() / "t").c_str(), &database);
    const int code = sqlite3_exec(database, R"(
      CREATE TABLE StringIds (id, value);
      INSERT INTO StringIds VALUES (1, 'scale'), (2, 'cudaLaunchKernel_v7000'), (3, 'cudaDeviceSynchronize_v3020');
      CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, correlationId, nameId);
      INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1000, 6000, 1, 2), (7000, 910000, 2, 3);
      CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, shortName);
      INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (8000, 908000, 0, 7, 1, 1);
      CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, deviceId, streamId, bytes, copyKind, srcKind, dstKind, virtualAddress, migrationCause);
      INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES
        (50000, 400000, 0, 0, 1048576, 11, 4, 4, 139637976727552, 2),
        (450000, 890000, 0, 0, 1048576, 11, 4, 4, 139637977776128, 2);)",
                                  nullptr, nullptr, nullptr);
    sqlite3_close(database);
    REQUIRE(code == SQLITE_OK);
  }
};

TEST_CASE_METHOD(NsysUser,
                 "the pages that migrated in Nsight Systems' database follow the design") {
  const json managed = replay("t", "managed");
  CHECK(managed["driver.migrated_bytes"] == 2 * 1024 * 1024);
  CHECK(managed["gpu0.page_faults"] > 0);
  const json in_place = replay("t", "zero-copy");
  CHECK(in_place["driver.migrated_bytes"] == 0);
  CHECK(in_place["gpu0.link.downstream_bytes"] >= 2 * 1024 * 1024);
}

TEST_CASE_METHOD(NsysUser, "a database that is cut is refused") {
  std::filesystem::resize_file(path() / "t", 9000);
  CHECK_THAT(refusal_of({"run", "t"}), Contains("damaged or cut"));
}

TEST_CASE_METHOD(Replayer, "a kernel of NCCL's is transfers, where the platform has its GPUs") {
  write(
      "t",
      kineto_file(kineto_entry(
          "kernel", "ncclDevKernel_AllReduce_Sum_f32_RING_LL", 10, 5000,
          R"("stream": 7, "Collective name": "allreduce", "In msg nelems": 1048576, "Out msg nelems": 1048576, "Group size": 4, "dtype": "Float")")));
  CHECK(number(run({"t"})["time_ns"]) == near(5e6));
  const double on_wire_ns = 2 * 0.75 * 4 * 1048576 / 10;
  const json ring =
      run({"t", "--platform", "eight-gpu-nvlink", "--set", "nvlink0.bandwidth=10GB/s"});
  CHECK(ring["time_ns"] > on_wire_ns);
  CHECK(ring["time_ns"] < 1.5 * on_wire_ns);
}

}  // namespace
}  // namespace uvasim::end_to_end
