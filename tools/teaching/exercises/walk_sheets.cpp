#include <fmt/format.h>

#include "tools/teaching/exercises/paper_table.hpp"
#include "tools/teaching/exercises/sheet.hpp"

namespace uvasim::exercises {
namespace {

constexpr std::uint64_t small_page = 4 * KiB;
constexpr std::uint64_t large_page = 2 * MiB;

struct Probe {
  VirtualAddress address;
  bool is_write = false;
};

/// Some 1 GiB of the lower half of the address space.
VirtualAddress some_region(Random& random) { return {(1 + random.below(0x1ffff)) * GiB}; }

/// Above 4 GiB, each in a GiB of its own.
PhysicalAddress some_frame(Random& random, std::uint64_t gibibyte, std::uint64_t size) {
  return {(4 + gibibyte) * GiB + random.below(GiB / size) * size};
}

VirtualAddress somewhere_in(Random& random, VirtualAddress page, std::uint64_t size) {
  return page + 4 * random.below(size / 4);
}

}  // namespace

Sheet walk_sheet(Random& random) {
  PaperTable paper(random);
  const VirtualAddress region = some_region(random);
  const std::vector<std::uint64_t> blocks = some_indices(random, 4);
  const std::vector<std::uint64_t> pages = some_indices(random, 3);
  const auto block = [&](std::size_t which) { return with_index(region, 1, blocks[which]); };
  const auto page = [&](std::size_t in, std::size_t which) {
    return with_index(block(in), 0, pages[which]);
  };

  std::vector<Probe> probes;
  const auto map = [&](VirtualAddress start, std::uint64_t size, bool writable) {
    paper.table().map(start, some_frame(random, probes.size(), size), size, size, writable);
    probes.push_back({somewhere_in(random, start, size), random.below(2) == 0});
  };
  map(page(0, 0), small_page, true);
  map(page(1, 0), small_page, true);  // the same last index in another table
  map(block(2), large_page, true);
  map(page(0, 1), small_page, false);
  probes.push_back(
      {somewhere_in(random, random.below(2) == 0 ? page(1, 1) : page(3, 0), small_page)});

  const VirtualAddress first = probes[random.below(2)].address;
  const VirtualAddress second = probes[random.below(probes.size())].address;
  shuffle(probes, random);

  Sheet sheet{{"The page table", {view::Paragraph{std::string(address_fields)}, paper.listing()}}};
  for (const Probe& probe : probes) {
    const PaperTable::Walk walk = paper.walk(probe.address, probe.is_write);
    sheet.questions.push_back(
        {fmt::format("Which physical address does a {} {:#x} reach? Or answer 'fault'.",
                     probe.is_write ? "write to" : "read of", probe.address.value),
         walk.answer_or("fault"),
         "Write the address in binary. The bits that the walk has not used are the offset.",
         walk.working});
  }
  const PaperTable::Walk to_page = paper.walk(first);
  sheet.questions.push_back(
      {fmt::format("At which physical address is the last entry that the walk for {:#x} reads?",
                   first.value),
       fmt::format("{:#x}", to_page.entries.back().value),
       "An entry lies at its table's address plus 8 times its index.", to_page.working});
  const PaperTable::Walk counted = paper.walk(second);
  sheet.questions.push_back(
      {fmt::format("How many entries does the walk for {:#x} read?", second.value),
       std::to_string(counted.entries.size()),
       "A walk stops at a page, or at an empty entry, which counts too.", counted.working});
  return sheet;
}

Sheet iommu_sheet(Random& random) {
  PaperTable gpu(random);
  PaperTable iommu(random);
  const VirtualAddress region = some_region(random);
  const VirtualAddress buffer = with_index(region, 1, random.below(512));
  const VirtualAddress window = with_index({3 * GiB}, 1, random.below(512));
  const std::vector<std::uint64_t> pages = some_indices(random, 4);
  const std::vector<std::uint64_t> bus_pages = some_indices(random, 4);

  // Two pages are whole, one has lost its entry in the IOMMU, and one that in the GPU.
  std::vector<VirtualAddress> probes;
  for (std::size_t which = 0; which < pages.size(); ++which) {
    const VirtualAddress page = with_index(buffer, 0, pages[which]);
    const VirtualAddress on_bus = with_index(window, 0, bus_pages[which]);
    const PhysicalAddress frame = some_frame(random, which, small_page);
    if (which != 2) iommu.table().map(on_bus, frame, small_page, small_page);
    if (which != 3) gpu.table().map(page, {on_bus.value}, small_page, small_page);
    probes.push_back(somewhere_in(random, page, small_page));
  }
  const VirtualAddress sent = probes[random.below(3)];
  shuffle(probes, random);

  Sheet sheet{
      {"The GPU's table, then the IOMMU's",
       {view::Paragraph{fmt::format("A GPU reads the host's memory. Its own table turns a pointer "
                                    "into a bus address, and the IOMMU's turns that into a "
                                    "physical address. {}",
                                    address_fields)},
        gpu.listing(), iommu.listing()}}};
  const PaperTable::Walk to_bus = gpu.walk(sent);
  sheet.questions.push_back(
      {fmt::format("Which bus address does a read of {:#x} put on the link?", sent.value),
       to_bus.answer_or(""), "The IOMMU is at the far end of the link.", to_bus.working});
  for (const VirtualAddress probe : probes) {
    PaperTable::Walk walk = gpu.walk(probe);
    std::string answer = "gpu";
    if (walk.result) {
      const PaperTable::Walk second = iommu.walk({walk.result->value});
      answer = second.answer_or("iommu");
      walk.working += " In the IOMMU: " + second.working;
    }
    sheet.questions.push_back(
        {fmt::format("Which physical address does a read of {:#x} reach? If it faults, say where: "
                     "'gpu' or 'iommu'.",
                     probe.value),
         answer, "Walk the GPU's table, and then the IOMMU's with what that gave.", walk.working});
  }
  return sheet;
}

}  // namespace uvasim::exercises
