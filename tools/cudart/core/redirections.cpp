// Some functions are too short for a jump to any address. So each starts with a near jump to an
// island that has one, in the body of a function that will never run again.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "tools/cudart/core/core.hpp"
#include "tools/cudart/core/loaded_object.hpp"

namespace uvasim::cudart {
namespace {

constexpr std::size_t island_bytes = 32;
constexpr std::size_t before_islands = 16;

template <class... Parts>
void put(std::byte* at, const Parts&... parts) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression)
  ((std::memcpy(at, &parts, sizeof parts), at += sizeof parts), ...);
}

#if defined(__x86_64__)
constexpr std::size_t jump_bytes = 5;

void write_jump(std::byte* entry, std::byte* island, void* target, const void* label) {
  constexpr std::uint16_t load_r9 = 0xB949;
  constexpr std::uint16_t jump_through_next = 0x25FF;
  if (label != nullptr) put(island, load_r9, label);
  put(island + (label != nullptr ? 10 : 0), jump_through_next, std::int32_t{0}, target);
  put(entry, std::uint8_t{0xE9}, static_cast<std::int32_t>(island - (entry + jump_bytes)));
}
#else
constexpr std::size_t jump_bytes = 4;

void write_jump(std::byte* entry, std::byte* island, void* target, const void* label) {
  constexpr std::uint32_t nothing = 0xD503'201F;
  constexpr std::uint32_t load_x5 = 0x5800'00C5;   // from 24 bytes on
  constexpr std::uint32_t load_x16 = 0x5800'0070;  // from 12 bytes on
  constexpr std::uint32_t jump_to_x16 = 0xD61F'0200;
  put(island, label != nullptr ? load_x5 : nothing, load_x16, jump_to_x16, nothing, target, label);
  put(entry, 0x1400'0000U | (static_cast<std::uint32_t>((island - entry) / 4) & 0x03FF'FFFFU));
}
#endif

}  // namespace

Redirections::Redirections(std::size_t most)
    : entries_(static_cast<Entry*>(std::calloc(most + 1, sizeof(Entry)))) {
  if (entries_ == nullptr) give_up();
}

Redirections::~Redirections() { std::free(entries_); }

void Redirections::add(const LoadedObject::Function& function, void* target, const void* label) {
  if (function.bytes >= jump_bytes)
    entries_[count_++] = {function.entry, function.bytes, target, label};
}

bool Redirections::apply() {
  if (count_ == 0) return true;
  std::span all(entries_, count_);
  std::ranges::sort(all, {}, &Entry::entry);
  const auto repeats = std::unique(
      all.begin(), all.end(), [](const Entry& a, const Entry& b) { return a.entry == b.entry; });
  all = all.first(static_cast<std::size_t>(repeats - all.begin()));
  std::byte* const start = all.front().entry - reinterpret_cast<std::uintptr_t>(all.front().entry) %
                                                   static_cast<std::uintptr_t>(getpagesize());
  std::byte* const end = all.back().entry + all.back().bytes;
  const auto length = static_cast<std::size_t>(end - start);
  if (mprotect(start, length, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) return false;
  auto host = all.begin();
  std::size_t used = before_islands;
  for (const Entry& each : all) {
    for (; host != all.end() && used + island_bytes > host->bytes; ++host) used = before_islands;
    if (host == all.end()) break;
    write_jump(each.entry, host->entry + used, each.target, each.label);
    used += island_bytes;
  }
  __builtin___clear_cache(reinterpret_cast<char*>(start), reinterpret_cast<char*>(end));
  return mprotect(start, length, PROT_READ | PROT_EXEC) == 0 && host != all.end();
}

}  // namespace uvasim::cudart
