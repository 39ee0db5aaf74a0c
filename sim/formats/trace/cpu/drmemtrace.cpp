// One thread's file of DynamoRIO's drmemtrace, after its own conversion from the raw form.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "sim/formats/trace/cpu/readers.hpp"

namespace uvasim::trace {
namespace {

struct DrEntry {
  static constexpr std::size_t bytes = 12;
  enum Type : std::uint16_t {
    read = 0,
    write = 1,
    bundle = 17,
    thread = 22,
    header = 25,
    footer = 26,
    marker = 28,
    beyond_any = 128
  };

  explicit DrEntry(std::string_view packed) {
    std::memcpy(&type, packed.data(), sizeof type);
    std::memcpy(&size, packed.data() + 2, sizeof size);
    std::memcpy(&address, packed.data() + 4, sizeof address);
  }
  bool is_instruction() const {
    return (type >= 10 && type < bundle) || (type >= 29 && type <= 31) || type == 48 || type == 49;
  }

  std::uint16_t type = 0;
  std::uint16_t size = 0;
  std::uint64_t address = 0;
};

class DrReader final : public CpuReader {
 public:
  using CpuReader::CpuReader;

 private:
  bool read_record() override {
    const std::string_view bytes = input_.peek(DrEntry::bytes);
    if (bytes.empty() && is_closed_) return false;
    if (bytes.size() < DrEntry::bytes) refuse("the file ends before its footer: it was cut");
    const DrEntry entry(bytes);
    if (entries_ == 0 && entry.type != DrEntry::header) refuse("expected drmemtrace's header");
    if (entry.type >= DrEntry::beyond_any)
      refuse(fmt::format("there is no type {}; the file is damaged, or of a 32-bit program",
                         entry.type));
    is_closed_ = entry.type == DrEntry::footer;
    replay(entry);
    input_.consume(DrEntry::bytes);
    ++entries_;
    return true;
  }

  void replay(const DrEntry& entry) {
    constexpr std::uint16_t most_in_bundle = 8;
    if (entry.type == DrEntry::bundle && entry.size > most_in_bundle)
      refuse("a bundle has at most 8 instructions");
    const int instructions = entry.type == DrEntry::bundle ? entry.size
                             : entry.is_instruction()      ? 1
                                                           : 0;
    for (int each = 0; each < instructions && !reading_.is_full(); ++each) {
      if (reading_.take()) add_instruction();
    }
    if (entry.type > DrEntry::write || !reading_.take()) return;
    for (std::uint32_t done = 0; done < entry.size; done += CpuAccess::most_bytes)
      add(entry.address + done, std::min(entry.size - done, CpuAccess::most_bytes),
          entry.type == DrEntry::write);
  }

  [[noreturn]] void refuse(std::string_view why) const {
    input_.fail_file(
        fmt::format("entry {}, at byte {}: {}", entries_ + 1, entries_ * DrEntry::bytes, why));
  }

  void finish() override {
    reading_.finish(input_, "record");
    reading_.note("Prefetches and flushes are left out, and a thread does not wait for others.");
  }

  std::uint64_t entries_ = 0;
  bool is_closed_ = false;
};

}  // namespace

std::unique_ptr<CpuReader> open_drmemtrace(Source& source, Reading& reading) {
  return std::make_unique<DrReader>(source, reading);
}

bool looks_like_drmemtrace(std::string_view head) {
  constexpr std::uint64_t beyond_versions = 100;
  if (head.size() < 2 * DrEntry::bytes) return false;
  const DrEntry first(head);
  const DrEntry second(head.substr(DrEntry::bytes));
  return first.type == DrEntry::header && first.size == 0 && first.address < beyond_versions &&
         (second.type == DrEntry::marker || second.type == DrEntry::thread);
}

}  // namespace uvasim::trace
