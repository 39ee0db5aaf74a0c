#include "tools/teaching/exercises/paper_table.hpp"

#include <fmt/format.h>

#include <numeric>

#include "tools/teaching/exercises/sheet.hpp"

namespace uvasim::exercises {
namespace {

constexpr std::uint64_t entries_per_table = 512;
constexpr std::uint64_t table_memory = 2 * MiB;

std::string meaning_of(const TableFormat::Entry& entry) {
  if (entry.next) return fmt::format("the table at {:#x}", entry.next->node.value);
  if (!entry.page) return "nothing";
  return fmt::format("the {} page at {:#x}{}", format_bytes(entry.page->page_size()),
                     entry.page->frame.value, entry.page->writable ? "" : ", read-only");
}

}  // namespace

VirtualAddress with_index(VirtualAddress near, unsigned level, std::uint64_t index) {
  const std::uint64_t span = base_page_size << 9 * level;
  return near.page_start(span * entries_per_table) + index * span;
}

std::vector<std::uint64_t> some_indices(Random& random, std::size_t count) {
  std::vector<std::uint64_t> indices(entries_per_table);
  std::iota(indices.begin(), indices.end(), 0);
  shuffle(indices, random);
  indices.resize(count);
  return indices;
}

PaperTable::PaperTable(Random& random)
    : memory_({(1 + random.below(100)) * table_memory}, table_memory),
      frames_(memory_.base().value, table_memory),
      table_(1, memory_, frames_, {.format = "radix", .levels = 4}) {}

view::Table PaperTable::listing() const {
  view::Table listing{{{"table at"}, {"entry", true}, {"points to"}}};
  std::vector<TableFormat::Position> tables{table_.format().start_of({})};
  for (std::size_t next = 0; next < tables.size(); ++next) {
    const TableFormat::Position table = tables[next];
    for (std::uint64_t index = 0; index < entries_per_table; ++index) {
      const TableFormat::Entry entry =
          table_.format().read(table, with_index({}, table.level, index));
      if (entry.next) tables.push_back(*entry.next);
      if (!entry.next && !entry.page) continue;
      listing.rows.push_back({{fmt::format("{:#x}{}", table.node.value, next == 0 ? " (root)" : ""),
                               fmt::format("{:#05x}", index), meaning_of(entry)}});
    }
  }
  return listing;
}

PaperTable::Walk PaperTable::walk(VirtualAddress address, bool is_write) const {
  Walk walk;
  std::vector<std::string> indices;
  const TableFormat& format = table_.format();
  TableFormat::Entry entry{.next = format.start_of(address)};
  while (entry.next) {
    const TableFormat::Position table = *entry.next;
    walk.entries.push_back(format.entry_address(table, address));
    indices.push_back(
        fmt::format("{:#05x}", (walk.entries.back() - table.node) / PageTable::entry_bytes));
    entry = format.read(table, address);
  }
  walk.working = fmt::format("The walk for {:#x} takes {} {}, and finds {}.", address.value,
                             indices.size() == 1 ? "entry" : "entries", fmt::join(indices, ", "),
                             meaning_of(entry));
  if (entry.page && (entry.page->writable || !is_write)) {
    walk.result = entry.page->apply(address);
    walk.working += fmt::format(" The offset is {:#x}.", *walk.result - entry.page->frame);
  }
  return walk;
}

std::string PaperTable::Walk::answer_or(std::string_view fault) const {
  return result ? fmt::format("{:#x}", result->value) : std::string(fault);
}

}  // namespace uvasim::exercises
