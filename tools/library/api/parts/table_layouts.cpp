#include <stdexcept>
#include <uvasim/parts.hpp>

namespace uvasim::api {
namespace {

/// Tables of 512 words. A position's level counts from 0 at the leaves, and has a flag.
class Tree : public TableLayout {
 public:
  Tree(std::uint64_t root, unsigned levels, unsigned address_bits)
      : root_(root), levels_(levels), address_bits_(address_bits) {
    if (levels != 3 && levels != 4) throw std::invalid_argument("a table has 3 or 4 levels");
    if (root % 4096 != 0) throw std::invalid_argument("a table's root starts a page");
  }

  Position start_of(std::uint64_t /*address*/) const override { return {root_, levels_ - 1}; }
  std::uint64_t entry_address(Position position, std::uint64_t address) const override {
    return position.node + (address >> page_bits(position)) % 512 * sizeof address;
  }
  Step read(Position position, std::uint64_t address, TableMemory& memory) const override {
    if (address >> address_bits_ != 0) return {};
    const Step step = decode(memory.load(entry_address(position, address)), position);
    const bool is_misaligned =
        step.page && step.page->frame % (std::uint64_t{1} << step.page->bits) != 0;
    return is_misaligned || (step.next && level_of(position) == 0) ? Step() : step;
  }
  unsigned reach_bits(Position position) const override { return page_bits(position) + 9; }

 protected:
  static constexpr unsigned read_only = 8;

  static unsigned level_of(Position position) { return position.level % read_only; }
  static unsigned page_bits(Position position) { return 12 + 9 * level_of(position); }
  virtual Step decode(std::uint64_t word, Position position) const = 0;

 private:
  std::uint64_t root_;
  unsigned levels_;
  unsigned address_bits_;
};

// A write needs its bit at every level.
class VtdTree : public Tree {
 public:
  VtdTree(std::uint64_t root, unsigned levels) : Tree(root, levels, 12 + 9 * levels) {}

 private:
  Step decode(std::uint64_t word, Position position) const override {
    constexpr std::uint64_t reads = 1, writes = 2, is_large = 1 << 7,
                            frame_bits = 0xf'ffff'ffff'f000;
    if ((word & (reads | writes)) == 0) return {};
    if ((word & writes) == 0) position.level |= read_only;
    if (level_of(position) > 0 && (word & is_large) == 0)
      return {.next = Position{word & frame_bits, position.level - 1}};
    return {Page{word & frame_bits, page_bits(position), position.level < read_only}};
  }
};

class RiscvTree : public Tree {
 public:
  RiscvTree(std::uint64_t root, unsigned levels) : Tree(root, levels, 11 + 9 * levels) {}

 private:
  Step decode(std::uint64_t word, Position position) const override {
    constexpr std::uint64_t is_valid = 1, reads = 2, writes = 4, executes = 8;
    const std::uint64_t frame = (word >> 10) % (std::uint64_t{1} << 44) << 12;
    if ((word & is_valid) == 0) return {};
    if ((word & (reads | writes | executes)) == 0)
      return {.next = Position{frame, position.level - 1}};
    if ((word & reads) == 0) return {};
    return {Page{frame, page_bits(position), (word & writes) != 0}};
  }
};

}  // namespace

std::shared_ptr<const TableLayout> vtd_table(std::uint64_t root, unsigned levels) {
  return std::make_shared<VtdTree>(root, levels);
}
std::shared_ptr<const TableLayout> riscv_table(std::uint64_t root, unsigned levels) {
  return std::make_shared<RiscvTree>(root, levels);
}

}  // namespace uvasim::api
