#include "models/hardware/translation/tlb.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace uvasim {

void TlbSettings::declare(SettingsDeclarer& declarer) {
  declarer.count("entries", entries, {1, most_entries}, "Translations held, of any page size");
  declarer.count("ways", ways, {0, most_entries}, "Entries in a set; 0 is fully associative");
  declarer.count("entries_2m", entries_2m, {0, most_entries},
                 "For pages of 2 MiB alone, and at most `entries`; with 0 those share the others");
  declarer.count("entries_1g", entries_1g, {0, most_entries}, "The same for pages of 1 GiB");
  declare_page_size(declarer, "largest_page", largest_page, "It holds none that is larger");
  declarer.latency("latency", latency, "What a look-up adds to an access");
  declarer.choice("replacement", replacement, ReplacementPolicies::names(),
                  "Which entry leaves a full set");
  declarer.flag("miss_curve", miss_curve,
                "Also counts the misses that every other size would have");
  declarer.require(ways == 0 || entries % ways == 0, {"entries", "ways"},
                   "the entries must be a multiple of the ways");
}

std::array<Tlb::Part, 3> Tlb::parts_of(const TlbSettings& settings, std::uint32_t ways) {
  const Part shared{0, settings.entries / ways};
  std::uint32_t end = shared.sets;
  const auto part_for = [&](std::uint32_t entries) {
    const auto sets =
        static_cast<std::uint32_t>(ceil_div(std::min(entries, settings.entries), ways));
    return sets == 0 ? shared : Part{std::exchange(end, end + sets), sets};
  };
  return {shared, part_for(settings.entries_2m), part_for(settings.entries_1g)};
}

Tlb::Tlb(const TlbSettings& settings, std::uint64_t seed)
    : ways_(settings.ways == 0 ? settings.entries : settings.ways),
      parts_(parts_of(settings, ways_)),
      sets_(std::max(parts_[1].first + parts_[1].sets, parts_[2].first + parts_[2].sets)),
      largest_page_(settings.largest_page),
      keys_(std::size_t{sets_} * ways_),
      entries_(std::size_t{sets_} * ways_),
      policy_(ReplacementPolicies::make(settings.replacement, {sets_, ways_, seed})) {}

Tlb::Tlb(const Context& context, const TlbSettings& settings, unsigned copy)
    : Tlb(settings, context.seed() + copy) {
  witness = Witness(context);
  if (settings.miss_curve) curve_ = std::make_unique<MissCurve>(context);
}

Tlb::Slot Tlb::locate(SpaceId space, VirtualAddress address) const {
  if (address.value >> max_address_bits != 0) return {};
  for (std::uint64_t sizes = page_sizes_held_; sizes != 0; sizes &= sizes - 1) {
    const auto page_bits = static_cast<unsigned>(std::countr_zero(sizes));
    const std::uint64_t key = page_key(space, address, page_bits);
    const std::uint32_t set = set_of(address, page_bits);
    if (const std::uint32_t way = way_of(set, key); way != ways_) return {key, set, way};
  }
  return {};
}

const Tlb::Entry* Tlb::search(SpaceId space, VirtualAddress address) {
  const Slot slot = locate(space, address);
  if (slot.key == 0) return nullptr;
  policy_->on_hit(slot.set, slot.way);
  if (curve_) curve_->use(slot.key);
  last_ = slot;
  return last_hit_ = &entries_[std::size_t{slot.set} * ways_ + slot.way];
}

const Tlb::Entry* Tlb::peek(SpaceId space, VirtualAddress address) const {
  const Slot slot = locate(space, address);
  return slot.key != 0 ? &entries_[std::size_t{slot.set} * ways_ + slot.way] : nullptr;
}

void Tlb::set_key(std::uint64_t& slot, std::uint64_t key) {
  if (slot != 0 && --held_[slot % 64] == 0) page_sizes_held_ &= ~(std::uint64_t{1} << slot % 64);
  if (key != 0 && held_[key % 64]++ == 0) page_sizes_held_ |= std::uint64_t{1} << key % 64;
  slot = key;
}

void Tlb::insert(SpaceId space, VirtualAddress address, const Entry& entry, bool is_prefetch) {
  if (entry.translation.page_size() > largest_page_) return;
  const unsigned page_bits = entry.translation.page_bits;
  const std::uint64_t key = page_key(space, address, page_bits);
  const std::uint32_t set = set_of(address, page_bits);
  std::uint32_t way = way_of(set, key);
  if (way == ways_) {
    way = way_of(set, 0);
    if (way == ways_) way = policy_->victim(set);
    policy_->on_fill(set, way);
  }
  set_key(keys_[std::size_t{set} * ways_ + way], key);
  entries_[std::size_t{set} * ways_ + way] = entry;
  page_sizes_seen_ |= entry.translation.page_size();
  if (curve_ && !is_prefetch) curve_->use(key);
  last_hit_ = nullptr;
}

void Tlb::invalidate(SpaceId space, VirtualAddress address, std::uint64_t bytes) {
  last_hit_ = nullptr;
  for (std::uint64_t sizes = curve_ ? page_sizes_seen_ : page_sizes_held_; sizes != 0;
       sizes &= sizes - 1) {
    const auto page_bits = static_cast<unsigned>(std::countr_zero(sizes));
    const std::uint64_t first = page_key(space, address, page_bits);
    const std::uint64_t last = page_key(space, address + (bytes - 1), page_bits);
    if (curve_) curve_->forget(first, last);
    const std::uint64_t pages = ((last - first) >> page_bits) + 1;
    for (std::uint64_t page = 0; page < std::min<std::uint64_t>(pages, part_of(page_bits).sets);
         ++page) {
      const std::uint32_t set = set_of(address + (page << page_bits), page_bits);
      for (std::uint32_t way = 0; way < ways_; ++way) {
        std::uint64_t& key = keys_[std::size_t{set} * ways_ + way];
        if (key >= first && key <= last && key % base_page_size == page_bits) set_key(key, 0);
      }
    }
  }
}

std::uint32_t Tlb::set_of(VirtualAddress address, unsigned page_bits) const {
  if (sets_ == 1) return 0;
  const Part& part = part_of(page_bits);
  return part.first + static_cast<std::uint32_t>((address.value >> page_bits) % part.sets);
}

std::uint32_t Tlb::way_of(std::uint32_t set, std::uint64_t key) const {
  const std::uint64_t* first = &keys_[std::size_t{set} * ways_];
  return static_cast<std::uint32_t>(std::find(first, first + ways_, key) - first);
}

}  // namespace uvasim
