#include "models/hardware/iommu/iommu.hpp"

#include <array>
#include <catch2/catch.hpp>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "models/hardware/memory/memory_system.hpp"
#include "tests/models/lab.hpp"
#include "tests/models/pcie/endpoints.hpp"
#include "tests/models/statistic.hpp"

namespace uvasim {
namespace {

using Addresses = std::vector<std::uint64_t>;
using Statuses = std::vector<tlm::tlm_response_status>;

constexpr std::uint64_t page = 4 * KiB;
constexpr std::uint64_t frames = GiB;

/// A look-up takes 5 ns, and a walk's read 1 us, against which the host's memory takes no time.
IommuSettings iommu_of(IommuMode mode = IommuMode::translate) {
  return {.mode = mode,
          .clock = {1e9},
          .context_latency = Latency::of_cycles(2),
          .walk_read_latency = Latency::of(1us),
          .iotlb = {.entries = 16, .latency = Latency::of_cycles(3)},
          .walker = {.walkers = 4, .cache_entries = 0}};
}

MemorySystem::Parts instant_memory() {
  const Latency none = Latency::of_cycles(0);
  return {.memory = {.bandwidth = {1e15}, .latency = none, .activate_interval = none},
          .cache = SharedCacheSettings{{.latency = none}},
          .cache_name = "cache",
          .clock = {1e12},
          .device_read = AccessType::read};
}

/// Sends requests of any device, each at its time.
struct Requester : sc_core::sc_module {
  Requester(const sc_core::sc_module_name& name, EventQueue& events)
      : sc_module(name),
        out("out", events,
            {.on_ready = [this] { send(); },
             .on_response =
                 [this, &events](Payload& payload) {
                   statuses.push_back(payload.get_response_status());
                   last_response = events.now();
                 }}) {}
  void send() {
    while (out.ready() && sent < payloads.size()) out.send(payloads[sent++]);
  }

  BusInitiator out;
  std::deque<Payload> payloads;
  std::size_t sent = 0;
  Statuses statuses;
  Time last_response{};
};

struct IommuRig {
  explicit IommuRig(const IommuSettings& settings = iommu_of())
      : iommu("iommu", {environment, "iommu"}, settings, host.table_frames) {
    iommu.tables.out.bind(host.bus);
    requester.out.socket.bind(iommu.in.socket);
    iommu.out.socket.bind(sink.in.socket);
    iommu.add_device("first", 0);
    iommu.add_device("second", 1);
    iommu.domain(0).map({0}, {frames}, 64 * page, page);
  }

  void request(Time time, tlm::tlm_command command, std::uint64_t address, RequesterId device = 0,
               std::optional<Pasid> pasid = {}) {
    environment.events.at(time, [=, this] {
      Payload& payload = requester.payloads.emplace_back();
      payload.set_command(command);
      payload.set_address(address);
      payload.set_data_length(8);
      sideband_of(payload).requester = device;
      sideband_of(payload).pasid = pasid;
      requester.send();
    });
  }
  void read(Time time, std::uint64_t address, RequesterId device = 0) {
    request(time, tlm::TLM_READ_COMMAND, address, device);
  }
  /// Returns what came out of the IOMMU.
  Addresses run() {
    environment.run();
    return sink.addresses;
  }
  double end() const { return to_nanoseconds(requester.last_response); }
  Counter count(const std::string& name) const {
    return testing::counter(environment.statistics, "iommu." + name);
  }

  testing::Lab environment;
  MemorySystem host{"host", {environment, "host"}, {}, instant_memory()};
  Iommu iommu;
  Requester requester{"requester", environment.events};
  testing::Sink sink{"sink", environment.events};
};

}  // namespace

TEST_CASE("The IOMMU's mode decides a request's address and delay") {
  const auto [mode, address, nanoseconds] = GENERATE(table<IommuMode, std::uint64_t, double>({
      {IommuMode::disabled, 24, 0},
      {IommuMode::passthrough, 24, 2},
      {IommuMode::translate, frames + 24, 5 + 4 * 1000},
  }));
  IommuRig rig(iommu_of(mode));
  rig.read(0ns, 24);
  CHECK(rig.run() == Addresses{address});
  CHECK(rig.end() == Approx(nanoseconds).margin(0.5));
}

TEST_CASE_METHOD(IommuRig, "The IOTLB misses once on a page, merges during the walk, then hits") {
  read(0us, 0);
  read(1us, 8);
  read(2us, 16);
  read(10us, 24);
  run();
  CHECK(end() == Approx(10'005));
  CHECK(count("iotlb.misses") == 1);
  CHECK(count("iotlb.merged") == 2);
  CHECK(count("iotlb.hits") == 1);
  CHECK(count("page_walks") == 1);
}

TEST_CASE_METHOD(IommuRig, "Each device has its own domain and its share of the statistics") {
  iommu.domain(1).map({0}, {2 * frames}, page, page);
  read(0us, 0, 0);
  read(10us, 0, 1);
  read(20us, page, 0);
  read(30us, page, 1);
  CHECK(run() == Addresses{frames, 2 * frames, frames + page});
  CHECK(requester.statuses.back() == tlm::TLM_GENERIC_ERROR_RESPONSE);
  CHECK(count("iotlb.second.misses") == 2);
  CHECK(count("iotlb.misses") == 4);
}

TEST_CASE_METHOD(IommuRig, "A PASID chooses a process's table, and hits no other's entries") {
  PageTable first(Iommu::first_process_space, host.storage, host.table_frames);
  PageTable second(Iommu::first_process_space + 1, host.storage, host.table_frames);
  first.map({0}, {2 * frames}, 2 * page, page);
  second.map({0}, {3 * frames}, page, page);
  iommu.bind(0, first, {});
  iommu.bind(1, second, {});
  read(0us, 0);
  request(10us, tlm::TLM_READ_COMMAND, 0, 0, 0);
  request(20us, tlm::TLM_READ_COMMAND, 0, 0, 1);
  request(30us, tlm::TLM_READ_COMMAND, page, 0, 0);
  request(40us, tlm::TLM_READ_COMMAND, page, 0, 1);
  CHECK(run() == Addresses{frames, 2 * frames, 3 * frames, 2 * frames + page});
  CHECK(count("faults") == 1);
}

TEST_CASE_METHOD(IommuRig, "The IOMMU refuses what is not mapped, and serves what follows") {
  request(0ns, tlm::TLM_WRITE_COMMAND, GENERATE(64 * page, 64 * page - 4, 256 * TiB));
  read(0ns, 0);
  CHECK(run() == Addresses{frames});
  CHECK(requester.statuses == Statuses{tlm::TLM_GENERIC_ERROR_RESPONSE, tlm::TLM_OK_RESPONSE});
  CHECK(count("faults") == 1);
}

TEST_CASE_METHOD(IommuRig, "An unmapped page stays in the IOTLB until it is invalidated") {
  read(0us, 0);
  environment.events.at(10us, [this] { iommu.domain(0).unmap({0}, page); });
  read(20us, 8);
  environment.events.at(30us, [this] { iommu.invalidate(iommu.domain(0), {0}, page); });
  read(40us, 16);
  CHECK(run() == Addresses{frames, frames + 8});
  CHECK(count("faults") == 1);
}

TEST_CASE_METHOD(IommuRig, "Of a device's requests, any overtakes a read, and none a write") {
  const auto misses = GENERATE(tlm::TLM_READ_COMMAND, tlm::TLM_WRITE_COMMAND);
  const auto hits = GENERATE(tlm::TLM_READ_COMMAND, tlm::TLM_WRITE_COMMAND);
  CAPTURE(misses, hits);
  read(0us, 0);
  request(10us, misses, page);
  request(11us, hits, 8);
  const bool overtakes = misses == tlm::TLM_READ_COMMAND;
  CHECK(run().at(1) == frames + (overtakes ? 8 : page));
}

TEST_CASE_METHOD(IommuRig, "One device's walk does not hold up another's writes") {
  iommu.domain(1).map({0}, {2 * frames}, page, page);
  read(0us, 0, 1);
  request(10us, tlm::TLM_WRITE_COMMAND, 0, 0);
  request(11us, tlm::TLM_WRITE_COMMAND, 8, 1);
  CHECK(run() == Addresses{2 * frames, 2 * frames + 8, frames});
}

TEST_CASE("The IOMMU walks for as many pages at once as its walkers and queue allow") {
  const auto [walkers, queue_entries, rounds] = GENERATE(
      table<std::uint32_t, std::uint32_t, int>({{1, 64, 8}, {4, 64, 2}, {8, 64, 1}, {8, 2, 4}}));
  IommuSettings settings = iommu_of();
  settings.walker.walkers = walkers;
  settings.queue_entries = queue_entries;
  IommuRig rig(settings);
  for (std::uint64_t number = 0; number < 8; ++number) rig.read(0ns, number * page);
  CHECK(rig.run().size() == 8);
  CHECK(rig.end() == Approx(rounds * 4000).epsilon(0.01));
}

}  // namespace uvasim
