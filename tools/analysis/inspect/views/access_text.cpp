#include "tools/analysis/inspect/views/access_text.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <set>

#include "models/hardware/gpu/kernels/bank_conflicts.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "tools/analysis/inspect/views/lane_text.hpp"

namespace uvasim::inspect {
namespace {

using gpu::bank_bytes;
using gpu::bank_count;

std::string describe_place(const AccessShape& access) {
  RegisterValue offsets{{}, ptx::Type::s64, access.lanes, access.addresses};
  for (std::uint64_t& offset : offsets.bits) offset -= access.mapping.buffer_start;
  return fmt::format(
      "{} {} of {} B at {}{}", name_of(access.space), name_of(access.kind), access.lane_bytes,
      access.mapping.buffer.empty() ? "" : access.mapping.buffer + " + ", format_value(offsets));
}

std::string describe_sectors(const AccessShape& access) {
  std::set<std::uint64_t> distinct;
  for_each_bit(access.lanes, [&](unsigned lane) { distinct.insert(access.addresses[lane]); });
  return fmt::format("{} in {}, {}; uses {} of {} bytes", count_of(access.sectors, "sector"),
                     count_of(access.lines.size(), "line"),
                     access.mapping.page_size == 0
                         ? "where nothing is mapped"
                         : fmt::format("on {} of {}", count_of(access.pages, "page"),
                                       format_bytes(access.mapping.page_size)),
                     distinct.size() * access.lane_bytes, access.sectors * gpu::sector_bytes);
}

std::string describe_line(const AccessShape::Line& line) {
  std::string sectors = "....";
  for_each_bit(unsigned{line.sectors}, [&](unsigned sector) { sectors[sector] = '#'; });
  return fmt::format("  page {:#x} + {:#07x}  sectors {}  {}", line.page, line.address - line.page,
                     sectors, format_lanes(line.lanes));
}

struct Bank {
  std::set<std::uint64_t> words;
  simt::LaneMask lanes = 0;
};

std::map<std::uint64_t, Bank> banks_of(const AccessShape& access) {
  std::map<std::uint64_t, Bank> banks;
  for_each_bit(access.lanes, [&](unsigned lane) {
    for (unsigned done = 0; done < access.lane_bytes; done += bank_bytes) {
      const std::uint64_t word = (access.addresses[lane] + done) / bank_bytes;
      banks[word % bank_count].words.insert(word);
      banks[word % bank_count].lanes |= 1U << lane;
    }
  });
  return banks;
}

}  // namespace

std::string_view name_of(simt::Space space) {
  constexpr std::array<std::string_view, 4> names{"global", "local", "shared", "constant"};
  return names.at(static_cast<std::size_t>(space));
}

std::string_view name_of(simt::AccessKind kind) {
  constexpr std::array<std::string_view, 5> names{"load", "store", "atomic", "atomic", "prefetch"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<std::string> describe_access(const AccessShape& access, bool with_details) {
  std::vector<std::string> lines{describe_place(access)};
  std::vector<std::string> details;
  if (access.space == simt::Space::global) {
    lines.push_back(describe_sectors(access));
    for (const AccessShape::Line& line : access.lines) details.push_back(describe_line(line));
  } else if (access.space == simt::Space::shared) {
    const std::map<std::uint64_t, Bank> banks = banks_of(access);
    std::size_t most = 0;
    for (const auto& [number, bank] : banks) {
      most = std::max(most, bank.words.size());
      if (bank.words.size() == 1) continue;
      details.push_back(fmt::format("  bank {:2}  {} words  {}", number, bank.words.size(),
                                    format_lanes(bank.lanes)));
    }
    lines.push_back(fmt::format("{}: {}, with at most {} in each", count_of(access.passes, "pass"),
                                count_of(banks.size(), "bank"), count_of(most, "word")));
  }
  if (access.space == simt::Space::shared && name_of(access.kind) == "atomic" &&
      access.passes > 1) {
    lines.back() += "; atomics on one word take turns";
  } else if (access.passes > 1 && access.lane_bytes > bank_bytes) {
    lines.back() += "; wide lanes go in groups";
  }
  if (!with_details) return lines;
  constexpr std::size_t most_details = 8;
  if (const std::size_t count = details.size(); count > most_details + 1) {
    details.resize(most_details);
    details.push_back(fmt::format("  and {} more", count - most_details));
  }
  lines.insert(lines.end(), details.begin(), details.end());
  return lines;
}

}  // namespace uvasim::inspect
