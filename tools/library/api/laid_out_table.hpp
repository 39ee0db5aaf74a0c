#pragma once

#include <uvasim/translation_policies.hpp>

#include "models/hardware/translation/table_format.hpp"
#include "tools/library/api/guarded.hpp"

namespace uvasim::api {

/// A table that is walked by a program's layout. By itself it is one that the program writes too.
class LaidOutTable : public uvasim::TableFormat {
 public:
  LaidOutTable(Guarded<const TableLayout> layout, std::unique_ptr<api::TableMemory> memory)
      : memory_(std::move(memory)), layout_(std::move(layout)) {}

  Position start_of(VirtualAddress address) const override {
    return own(layout_(&TableLayout::start_of, address.value));
  }
  PhysicalAddress entry_address(Position position, VirtualAddress address) const override {
    return {layout_(&TableLayout::entry_address, theirs(position), address.value)};
  }
  Entry read(Position position, VirtualAddress address) const override {
    const TableLayout::Step step =
        layout_(&TableLayout::read, theirs(position), address.value, *memory_);
    if (!step.page) return {.next = step.next ? std::optional(own(*step.next)) : std::nullopt};
    const Page page = *step.page;
    if (page.bits < base_page_bits || page.bits >= max_address_bits ||
        page.frame % (std::uint64_t{1} << page.bits) != 0) {
      throw uvasim::InputError(
          {}, "the table of '{}' gives {:#x} a page of {} bits at {:#x}, which no page can be",
          layout_.name, address.value, page.bits, page.frame);
    }
    return {Translation{{page.frame}, static_cast<std::uint8_t>(page.bits), page.is_writable}};
  }
  unsigned reach_bits(Position position) const override {
    const unsigned bits = layout_(&TableLayout::reach_bits, theirs(position));
    return bits >= base_page_bits && bits < max_address_bits ? bits : 0;
  }
  unsigned pages_per_line(unsigned /*page_bits*/) const override { return 1; }
  void add(VirtualAddress /*address*/, const Translation& /*page*/) override {
    throw std::logic_error("a table that is not ours was written");
  }
  void remove(VirtualAddress address, std::uint64_t /*bytes*/, bool /*keeps_tables*/) override {
    add(address, {});
  }
  std::string describe(Position position, VirtualAddress address) const override {
    return fmt::format("the entry at {:#x}", entry_address(position, address).value);
  }
  std::vector<Field> fields(unsigned page_bits) const override {
    return {{"page number", page_bits, max_address_bits - page_bits}};
  }

 protected:
  std::unique_ptr<api::TableMemory> memory_;

 private:
  static Position own(TableLayout::Position position) { return {{position.node}, position.level}; }
  static TableLayout::Position theirs(Position position) {
    return {position.node.value, position.level};
  }

  Guarded<const TableLayout> layout_;
};

}  // namespace uvasim::api
