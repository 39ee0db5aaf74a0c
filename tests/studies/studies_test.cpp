// Each case holds a study to what the text of its page says.

#include <catch2/catch.hpp>

#include "tests/studies/page.hpp"

namespace uvasim::studies {
namespace {

TEST_CASE("a direct copy wins most when small, because large staged copies overlap") {
  enum Column : std::uint8_t { staged = 1, pushed, pulled, gain, pin };
  const auto tables = measure("fpga-to-gpu");
  const Table& sizes = tables.at(0);
  CHECK(sizes.number("4KiB", gain) > 1.6);
  CHECK(sizes.number("16MiB", gain) > 1);
  CHECK(sizes.number("16MiB", gain) < 1.15);
  CHECK(sizes.number("64KiB", pulled) < sizes.number("64KiB", staged));
  CHECK(sizes.number("64KiB", pin) >
        2 * (sizes.number("64KiB", staged) - sizes.number("64KiB", pushed)));

  const Table& buffers = tables.at(1);
  CHECK(buffers.number("4MiB", staged) > 1.25 * buffers.number("512KiB", staged));
  CHECK(buffers.number("64KiB", staged) > 1.1 * buffers.number("512KiB", staged));
}

TEST_CASE("a 32-bit device loses only when it bounces") {
  enum Column : std::uint8_t { send = 2, receive, bounced };
  const Table ways = measure("narrow-device").at(0);
  const auto slowdown = [&](const std::string& way, const std::string& size) {
    return ways.number(way + " " + size, send) / ways.number("64-bit " + size, send);
  };
  for (const std::string way : {"low", "translated"}) {
    CAPTURE(way);
    CHECK(slowdown(way, "256KiB") == about(1));
    CHECK(slowdown(way, "8MiB") == about(1));
    CHECK(ways.number(way + " 8MiB", bounced) == 0);
  }
  CHECK(ways.number("bounced 8MiB", bounced) == 2 * 8 * 1024);
  CHECK(slowdown("bounced", "8MiB") > 1.02);
  CHECK(slowdown("bounced", "256KiB") > 1.2 * slowdown("bounced", "8MiB"));
}

TEST_CASE("zero-copy beats a pinned copy up to one read in 16 entries") {
  enum Column : std::uint8_t { zero_copy = 1, pinned, pageable, managed, moved };
  const auto tables = measure("zero-copy-density");
  const Table& reads = tables.at(0);
  CHECK(reads.number("64", zero_copy) < 0.6 * reads.number("64", pinned));
  CHECK(reads.number("16", zero_copy) == about(reads.number("16", pinned), 0.25));
  CHECK(reads.number("8", zero_copy) > 1.4 * reads.number("8", pinned));
  CHECK(reads.number("8", zero_copy) < reads.number("8", pageable));
  CHECK(reads.number("8", moved) == about(4096));
  CHECK(reads.number("1024", managed) > reads.number("1024", pinned));

  const Table& tags = tables.at(1);
  CHECK(tags.number("384", 1) > 1.5 * tags.number("768", 1));

  const Table& one_shot = tables.at(2);
  CHECK(one_shot.number("1024", zero_copy) == about(one_shot.number("1024", pinned), 0.25));
}

TEST_CASE("a list is followed in place or migrated, but not copied") {
  enum Column : std::uint8_t { first = 1, second, cpu, sent };
  const auto tables = measure("linked-list");
  const Table& gpu = tables.at(0);
  CHECK(gpu.text("separate", first) == "illegal_address");
  CHECK(gpu.text("uva", first) == "illegal_address");
  CHECK(gpu.number("uva-pinned", second) == about(gpu.number("zero-copy", second)));
  CHECK(gpu.number("uva-pinned", sent) == about(gpu.number("zero-copy", sent) + 1024));
  CHECK(gpu.number("svm", first) > gpu.number("svm", second));
  CHECK(gpu.number("managed", first) > gpu.number("managed", second));
  CHECK(gpu.number("managed", second) < gpu.number("zero-copy", second) / 4);
  CHECK(gpu.number("managed", cpu) < gpu.number("zero-copy", cpu));

  const Table& fpga = tables.at(1);
  CHECK(fpga.text("managed", 1) == "iommu_fault");
  CHECK(fpga.number("svm", 1) > 1.25 * fpga.number("zero-copy", 1));
  CHECK(fpga.number("svm", 2) > 4096.0 / 2);
}

TEST_CASE("small reads fall off the IOTLB's cliff, unless pages are huge") {
  enum Column : std::uint8_t { small = 1, walks, huge, large, published_small, published_large };
  const auto tables = measure("iotlb-cliff");
  const Table& windows = tables.at(0);
  const double peak = windows.number("256KiB", small);
  CHECK(windows.number("64MiB", small) == about(peak / 3, 0.15));
  CHECK(windows.number("64MiB", huge) == about(peak));
  for (const Table::Row& row : windows.rows) {
    const std::string& window = row.at(0);
    CAPTURE(window);

    CHECK(windows.number(window, small) == about(windows.number(window, published_small), 0.15));
    CHECK(windows.number(window, large) == about(windows.number(window, published_large)));
  }

  const Table& cures = tables.at(1);
  CHECK(cures.number("more-entries", small) == about(peak));
  CHECK(cures.number("more-walkers", small) == about(peak));
  CHECK(cures.number("more-walkers", walks) == about(cures.number("preset", walks)));
}

TEST_CASE("one block too many makes every sweep migrate everything") {
  enum Column : std::uint8_t { time = 1, migrated, evicted, random_time, random_migrated };
  const Table sizes = measure("oversubscription").at(0);
  CHECK(sizes.number("16MiB", migrated) == 16);
  CHECK(sizes.number("16MiB", evicted) == 0);
  CHECK(sizes.number("18MiB", migrated) == 4 * 18);
  CHECK(sizes.number("18MiB", time) > 4 * sizes.number("16MiB", time));
  CHECK(sizes.number("18MiB", random_time) < 0.6 * sizes.number("18MiB", time));
  CHECK(sizes.number("32MiB", random_time) > 0.6 * sizes.number("32MiB", time));
}

TEST_CASE("a cache that spills is best streamed, or read in place if sparsely", "[.][real-size]") {
  enum Column : std::uint8_t { dense = 1, moved, sparse, sparsely_moved };
  const Table ways = measure("kv-cache").at(0);
  const auto against_streaming = [&](const std::string& way, Column column) {
    return ways.number(way, column) / ways.number("streaming", column);
  };
  for (const std::string way : {"streaming", "managed", "zero-copy", "coherent"})
    CHECK(ways.number(way, moved) == about(20));
  CHECK(against_streaming("zero-copy", dense) == about(1.1, 0.1));
  CHECK(against_streaming("managed", dense) > 10);
  CHECK(against_streaming("coherent", dense) < 0.25);
  CHECK(ways.number("streaming", sparse) == about(ways.number("streaming", dense)));
  CHECK(ways.number("managed", sparsely_moved) == about(20));
  CHECK(against_streaming("zero-copy", sparse) < 0.2);
}

TEST_CASE("attention pays once for managed memory, and for each block across a link") {
  enum Column : std::uint8_t { first = 1, second, moved, prefill_first, prefill, prefill_moved };
  const Table places = measure("attention-memory").at(0);
  const auto slowdown = [&](const std::string& place, Column column) {
    return places.number(place, column) / places.number("GPU", column);
  };
  CHECK(slowdown("managed", first) > 2 * slowdown("PCIe", first));
  CHECK(slowdown("managed", second) == about(1));
  CHECK(slowdown("coherent", second) < 2);
  CHECK(slowdown("PCIe", second) > 5);
  for (const std::string link : {"coherent", "PCIe"}) {
    CHECK(slowdown(link, prefill) > 1.5 * slowdown(link, second));
    CHECK(places.number(link, prefill_moved) == about(4 * places.number(link, moved)));
  }
}

TEST_CASE("a card that maps every packet needs lazy invalidation and walkers, and no ATS") {
  const Table points = measure("packet-mappings").at(0);
  enum Column : std::uint8_t { rate = 4, reads, optimal };
  CHECK(points.text("lazy false 16 8", optimal) == "true");
  CHECK(points.number("lazy false 16 8", rate) > 380);
  CHECK(points.number("lazy false 16 2", rate) < 0.7 * points.number("lazy false 16 8", rate));
  CHECK(points.number("lazy true 16 8", rate) < 0.9 * points.number("lazy false 16 8", rate));
  CHECK(points.number("strict false 256 8", rate) < points.number("lazy false 16 2", rate) / 3);
}

TEST_CASE("an all-reduce is as slow as the slowest link of its ring") {
  const Table rings = measure("all-reduce").at(0);
  CHECK(rings.number("passthrough", 1) > 4 * rings.number("NVLink", 1));
  CHECK(rings.number("translating", 1) > 1.5 * rings.number("passthrough", 1));
  CHECK(rings.number("sockets", 1) == about(rings.number("passthrough", 1)));
  CHECK(rings.number("narrow", 1) > 2 * rings.number("sockets", 1));
}

TEST_CASE("strict invalidation costs a trace's cores their wait for one queue") {
  const Table modes = measure("mapping-trace").at(0);
  enum Column : std::uint8_t { time = 1, mapping, waiting };
  CHECK(modes.number("lazy", time) == about(modes.number("passthrough", time)));
  CHECK(modes.number("strict", time) > 1.2 * modes.number("lazy", time));
  CHECK(modes.number("strict", waiting) > modes.number("strict", mapping) / 2);
  CHECK(modes.number("parallel", mapping) < modes.number("strict", mapping) / 4);
}

TEST_CASE("ACS costs latency, and the bandwidth of a shared uplink") {
  enum Column : std::uint8_t { latency = 1, alone, exchange, beside, upload, uplink };
  const Table routes = measure("acs-redirect").at(0);
  const auto ratio = [&](const std::string& route, Column column) {
    return routes.number(route, column) / routes.number("direct", column);
  };
  CHECK(routes.number("direct", uplink) == 0);
  for (const std::string route : {"ACS", "IOMMU", "IOMMU+ATS"}) {
    CAPTURE(route);
    CHECK(ratio(route, latency) > 1.3);
    CHECK(ratio(route, alone) == about(0.8));
    CHECK(ratio(route, exchange) == about(0.4));
    CHECK(ratio(route, upload) < 0.9);
  }
  CHECK(ratio("ACS+fast-uplink", exchange) == about(0.8));
  CHECK(ratio("ACS+fast-uplink", latency) > 1.3);
  CHECK(ratio("IOMMU+ATS+direct", exchange) == about(1));
}

TEST_CASE("loads slow down where each of a GPU's TLBs runs out") {
  enum Column : std::uint8_t { cycles = 1, misses, walks, published };
  const auto tables = measure("gpu-tlb-reach");
  const Table& ranges = tables.at(0);
  for (const std::string range : {"32MiB", "128MiB", "144MiB", "2GiB"}) {
    CAPTURE(range);
    CHECK(ranges.number(range, cycles) == about(ranges.number(range, published), 0.02));
  }
  CHECK(ranges.number("144MiB", misses) > 100 * ranges.number("128MiB", misses));
  CHECK(ranges.number("2304MiB", walks) > 10 * ranges.number("2GiB", walks));
  CHECK(ranges.number("2304MiB", cycles) - ranges.number("2GiB", cycles) == about(250));

  const Table& small_pages = tables.at(1);
  CHECK(small_pages.number("4MiB", cycles) == about(ranges.number("128MiB", cycles)));
  CHECK(small_pages.number("5MiB", cycles) == about(ranges.number("144MiB", cycles)));
  CHECK(small_pages.number("64MiB", cycles) == about(ranges.number("2GiB", cycles)));
  CHECK(small_pages.number("72MiB", cycles) > ranges.number("2304MiB", cycles));
}

TEST_CASE("tiling a traced transpose pays only once the second TLB is too small") {
  enum Column : std::uint8_t { time = 2, first_misses, second_misses };
  const Table runs = measure("transpose-trace").at(0);
  CHECK(runs.number("preset rows", first_misses) == about(4 * 128 * 128));
  CHECK(runs.number("preset rows", second_misses) == about(2 * 128));
  CHECK(runs.number("preset rows", time) < runs.number("preset tiles", time));
  CHECK(runs.number("small-TLB rows", time) > 2.5 * runs.number("small-TLB tiles", time));
  CHECK(runs.number("small-TLB+2MiB rows", time) == about(runs.number("preset rows", time)));
}

}  // namespace
}  // namespace uvasim::studies
