#include "sim/formats/cuda/fat_binary.hpp"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "sim/base/units.hpp"
#include "sim/formats/cuda/elf_file.hpp"

namespace uvasim::cuda {
namespace {

constexpr std::uint32_t fat_binary_magic = 0xBA55ED50;
constexpr std::uint64_t largest_image = 2 * GiB - 1;

constexpr std::uint16_t ptx_entry = 1;
constexpr std::uint16_t cubin_entry = 2;
constexpr std::uint64_t lz4_flag = 0x2000;
constexpr std::uint64_t zstd_flag = 0x8000;

struct EntryHeader {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t payload_bytes;  // with padding
  std::uint32_t packed_bytes;
  std::uint32_t options;
  std::uint32_t code_version;
  std::uint32_t architecture;
  std::uint64_t name;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t unpacked_bytes;
};

}  // namespace

// The cubin's attributes are records of a format, a tag, a length and then that many bytes.
void add_register_counts(const ElfFile& cubin, std::map<std::string, std::uint32_t>& counts) {
  constexpr std::uint8_t with_length = 4;
  constexpr std::uint8_t register_count = 0x2F;
  const std::vector<ElfFile::Symbol> symbols = cubin.symbols(".symtab");
  const std::string_view records = cubin.section(".nv.info").value_or("");
  for (std::uint64_t offset = 0; offset < records.size(); offset += 4) {
    if (value_at<std::uint8_t>(records, offset) != with_length) continue;
    if (value_at<std::uint8_t>(records, offset + 1) == register_count) {
      const auto symbol = value_at<std::uint32_t>(records, offset + 4);
      if (symbol >= symbols.size()) throw DamagedBinary("its machine code lacks a symbol");
      counts[std::string(symbols[symbol].name)] = value_at<std::uint32_t>(records, offset + 8);
    }
    offset += value_at<std::uint16_t>(records, offset + 2);
  }
}

std::uint64_t FatBinary::size_from(std::string_view header) {
  if (value_at<std::uint32_t>(header, 0) != fat_binary_magic) {
    throw DamagedBinary("it does not start as a fat binary does");
  }
  const auto body_bytes = value_at<std::uint64_t>(header, 8);
  if (body_bytes > largest_image) throw DamagedBinary("it claims to be larger than 2 GiB");
  return value_at<std::uint16_t>(header, 6) + body_bytes;
}

FatBinary::FatBinary(std::string_view bytes) {
  bytes = part_of(bytes, 0, size_from(bytes));
  for (std::uint64_t offset = value_at<std::uint16_t>(bytes, 6); offset < bytes.size();) {
    const auto header = value_at<EntryHeader>(bytes, offset);
    if (header.header_bytes < sizeof header) throw DamagedBinary("an entry's header is too short");
    entries_.push_back({header.kind, header.architecture, bytes.substr(offset),
                        part_of(bytes, offset + header.header_bytes, header.payload_bytes)});
    offset += header.header_bytes + header.payload_bytes;
  }
}

std::string FatBinary::Entry::contents() const {
  const auto fields = value_at<EntryHeader>(header, 0);
  if ((fields.flags & (lz4_flag | zstd_flag)) == 0) return std::string(payload);
  if (fields.unpacked_bytes > largest_image) {
    throw DamagedBinary("an entry claims to be larger than 2 GiB");
  }
  const std::string_view packed = part_of(payload, 0, fields.packed_bytes);
  // Left unwritten, so that a false length costs no memory.
  const auto room = std::make_unique_for_overwrite<char[]>(fields.unpacked_bytes);  // NOLINT
  const std::uint64_t length =
      (fields.flags & zstd_flag) != 0
          ? ZSTD_decompress(room.get(), fields.unpacked_bytes, packed.data(), packed.size())
          : static_cast<std::uint64_t>(
                LZ4_decompress_safe(packed.data(), room.get(), static_cast<int>(packed.size()),
                                    static_cast<int>(fields.unpacked_bytes)));
  if (length > fields.unpacked_bytes) throw DamagedBinary("an entry cannot be decompressed");
  return {room.get(), length};
}

std::optional<FatBinary::Ptx> FatBinary::ptx_for(std::uint32_t architecture) const {
  const auto distance = [architecture](const Entry& entry) {
    const bool is_newer = entry.architecture > architecture;
    return std::pair(is_newer, is_newer ? entry.architecture : architecture - entry.architecture);
  };
  const Entry* best = nullptr;
  for (const Entry& entry : entries_) {
    if (entry.kind == ptx_entry && (best == nullptr || distance(entry) < distance(*best))) {
      best = &entry;
    }
  }
  if (best == nullptr) return std::nullopt;
  std::string text = best->contents();
  text.resize(std::min(text.find('\0'), text.size()));
  return Ptx{std::move(text), best->architecture};
}

std::map<std::string, std::uint32_t> FatBinary::registers_on(std::uint32_t architecture) const {
  std::map<std::string, std::uint32_t> counts;
  for (const Entry& entry : entries_) {
    if (entry.kind != cubin_entry || entry.architecture != architecture) continue;
    const std::string cubin = entry.contents();
    if (ElfFile::is_one(cubin)) add_register_counts(ElfFile(cubin), counts);
  }
  return counts;
}

}  // namespace uvasim::cuda
