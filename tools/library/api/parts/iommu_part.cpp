#include "models/hardware/iommu/iommu.hpp"
#include "tools/library/api/laid_out_table.hpp"
#include "tools/library/api/parts/inside.hpp"

namespace uvasim::api {
namespace {

/// The program's memory, by debug transport. A walk takes its time from a read of the same word.
class ForeignMemory : public TableMemory {
 public:
  ForeignMemory(std::string iommu, BusInitiator& out) : iommu_(std::move(iommu)), out_(out) {}

  std::uint64_t load(std::uint64_t address) override {
    std::uint64_t word = 0;
    Payload payload;
    aim(payload, false, {address}, std::as_writable_bytes(std::span(&word, 1)));
    if (out_.socket->transport_dbg(payload) == sizeof word) return word;
    throw uvasim::InputError({},
                             "{} cannot read the entry at {:#x}: its socket 'tables' must lead to "
                             "a memory that has that address, and serves transport_dbg",
                             iommu_, address);
  }
  void store(std::uint64_t /*address*/, std::uint64_t /*word*/) override { refuse(); }
  std::uint64_t allocate(std::uint64_t /*bytes*/) override { refuse(); }
  void free(std::uint64_t /*address*/, std::uint64_t /*bytes*/) override { refuse(); }

 private:
  [[noreturn]] void refuse() const {
    throw uvasim::InputError({}, "a layout may only read {}'s tables", iommu_);
  }

  std::string iommu_;
  BusInitiator& out_;
};

/// Whichever table a device has now.
struct AttachedTable : TableLayout {
  static constexpr std::uint64_t no_entry = ~std::uint64_t{0};

  Position start_of(std::uint64_t address) const override {
    return table ? table->start_of(address) : Position{no_entry};
  }
  std::uint64_t entry_address(Position position, std::uint64_t address) const override {
    return leads_on(position) ? table->entry_address(position, address) : no_entry;
  }
  Step read(Position position, std::uint64_t address, TableMemory& memory) const override {
    return leads_on(position) ? table->read(position, address, memory) : Step();
  }
  unsigned reach_bits(Position position) const override { return table->reach_bits(position); }
  bool leads_on(Position position) const { return table && position.node != no_entry; }

  std::shared_ptr<const TableLayout> table;
};

IommuSettings iommu_settings(const char* name, const Settings& given) {
  auto settings = read_for<IommuSettings>(name, given, {"nested", "page_table", "invalidation"});
  if (settings.mode == IommuMode::nested)
    throw InputError(
        fmt::format("{} has no hypervisor's table, so its mode cannot be nested", name));
  return settings;
}

class IommuInside : public Part::Inside {
 public:
  IommuInside(const Part& part, const IommuSettings& settings, std::uint16_t devices)
      : Inside(part),
        walks_("tables", events),
        iommu("iommu", context, settings, context_tables_, devices) {
    for (RequesterId device = 0; device < devices; ++device) {
      const auto table = attached.emplace_back(std::make_shared<AttachedTable>());
      iommu.add_device(
          std::to_string(device),
          PageTable(device, std::make_unique<LaidOutTable>(
                                Guarded<const TableLayout>{context.name(), table},
                                std::make_unique<ForeignMemory>(context.name(), walks_.out))));
    }
    iommu.tables.out.bind(dead_end());  // so a device's entry takes only the way to memory
    iommu.fetch_entry = [this](PhysicalAddress entry, EventQueue::Action then) {
      if (entry.value == AttachedTable::no_entry) return then();
      walks_.submit(
          {.address = entry, .data = unused_word_}, [this, entry, then](pcie::BusStatus status) {
            if (status == pcie::BusStatus::done) return events.soon(then);
            events.fail(std::make_exception_ptr(
                uvasim::InputError({}, "the memory refused {}'s read of the entry at {:#x}",
                                   context.name(), entry.value)));
          });
    };
    add_entry("in", {.devices = devices}, iommu.in);
    add_exit(iommu.out);
    add_exit(walks_.out);
  }

 private:
  RangeAllocator context_tables_{0, GiB};
  std::array<std::byte, PageTable::entry_bytes> unused_word_{};
  pcie::Requester walks_;

 public:
  uvasim::Iommu iommu;
  std::vector<std::shared_ptr<AttachedTable>> attached;
};

}  // namespace

Iommu::Iommu(const sc_core::sc_module_name& name, const Settings& settings, std::uint16_t devices)
    : Part(name, [devices, own = iommu_settings(name, settings)](
                     Part& part) { return std::make_unique<IommuInside>(part, own, devices); }),
      in(inside_->entry(0)),
      out(inside_->exit(0)),
      tables(inside_->exit(1)) {}

void Iommu::attach(std::uint16_t device, std::shared_ptr<const TableLayout> table) {
  auto& inside = static_cast<IommuInside&>(*inside_);
  inside.attached.at(device)->table = std::move(table);
  inside.iommu.invalidate(inside.iommu.domain(device), {0}, std::uint64_t{1} << max_address_bits);
}

sc_core::sc_time Iommu::invalidate(std::uint16_t device, std::uint64_t address,
                                   std::uint64_t bytes) {
  auto& inside = static_cast<IommuInside&>(*inside_);
  if (device >= inside.attached.size())
    throw std::out_of_range(fmt::format("{} has no device {}", name(), device));
  constexpr std::uint64_t end = std::uint64_t{1} << max_address_bits;
  if (address < end && bytes > 0)
    inside.iommu.invalidate(inside.iommu.domain(device), {address}, std::min(bytes, end - address));
  return {to_nanoseconds(inside.iommu.queue_invalidation() - inside.events.now()), sc_core::SC_NS};
}

}  // namespace uvasim::api
