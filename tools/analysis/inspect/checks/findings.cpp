#include "tools/analysis/inspect/checks/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/base/text.hpp"

namespace uvasim::inspect {
namespace {

constexpr std::size_t most_findings = 100;

constexpr std::array<std::string_view, 6> problem_names{"out_of_bounds",      "use_after_free",
                                                        "uninitialised_read", "race",
                                                        "in_flight",          "divergent_barrier"};

}  // namespace

std::string describe_offset(const WatchedMemory& buffer, std::uint64_t offset) {
  return fmt::format("offset {} of buffer '{}'", static_cast<std::int64_t>(offset), buffer.name);
}

Findings::Site Findings::site_of(const Stamp& stamp) const {
  const Agent& agent = agents_.of(stamp.group);
  if (agent.kernel != nullptr) return {agent.kernel, stamp.instruction};
  return {&agent, stamp.instruction << 1 | (stamp.writes() ? 1 : 0)};
}

std::string Findings::line_of(const Stamp& stamp) const {
  const Agent& agent = agents_.of(stamp.group);
  if (agent.kernel == nullptr)
    return fmt::format("{} {}", agent.describe(stamp), stamp.instruction);
  return fmt::format("{} {} {}", agent.kernel->kernel().name,
                     agent.kernel->line_of(stamp.instruction), stamp.writes());
}

void Findings::add(Problem problem, const Stamp& one, const Stamp& other, const Text& message) {
  const auto [site, is_new_site] = by_sites_.try_emplace({problem, site_of(one), site_of(other)});
  if (is_new_site) {
    const auto [first, second] = std::minmax({line_of(one), line_of(other)});
    const auto [lines, is_new] = by_lines_.try_emplace({problem, first, second}, by_lines_.size());
    site->second = lines->second;
    if (is_new && findings_.size() < most_findings) {
      findings_.push_back(
          {std::string(problem_names.at(static_cast<std::size_t>(problem))), message(), 0});
    }
  }
  if (site->second < findings_.size()) ++findings_[site->second].count;
}

void Findings::add_access(Problem problem, const Stamp& access, std::uint64_t bytes,
                          const Text& what) {
  add(problem, access, access, [&] {
    return fmt::format("{} {}\n  {}", count_of(bytes, "byte"), what(),
                       agents_.of(access.group).describe(access));
  });
}

void Findings::add_overrun(const Stamp& access, std::uint64_t offset, std::uint64_t bytes,
                           std::uint64_t size, const Text& name) {
  add_access(Problem::out_of_bounds, access, bytes, [&] {
    return fmt::format("at offset {} of {}, which has {}", static_cast<std::int64_t>(offset),
                       name(), count_of(size, "byte"));
  });
}

void Findings::add_stray(const Stamp& access, std::uint64_t offset, std::uint64_t bytes,
                         const WatchedMemory& buffer) {
  if (!buffer.is_freed) {
    return add_overrun(access, offset, bytes, buffer.bytes,
                       [&] { return fmt::format("buffer '{}'", buffer.name); });
  }
  add_access(Problem::use_after_free, access, bytes, [&] {
    return fmt::format("at {}, which has been freed", describe_offset(buffer, offset));
  });
}

void Findings::add_race(const Stamp& earlier, const Stamp& later, const Text& place,
                        const Text& hint) {
  const Agent& first = agents_.of(earlier.group);
  const Agent& second = agents_.of(later.group);
  const bool is_in_flight = first.device.has_value() != second.device.has_value();
  add(is_in_flight ? Problem::in_flight : Problem::race, earlier, later, [&] {
    std::string text = is_in_flight
                           ? fmt::format("the host uses {} without waiting for work on it", place())
                           : fmt::format("nothing orders two accesses to {}", place());
    if (const std::string why = hint ? hint() : ""; !why.empty()) text += "; " + why;
    return fmt::format("{}\n  {}\n  {}", text, first.describe(earlier), second.describe(later));
  });
}

bool Findings::has(Problem problem) const {
  return std::ranges::any_of(
      by_lines_, [&](const auto& entry) { return std::get<0>(entry.first) == problem; });
}

void Findings::report(Result& result) const {
  result.findings.insert(result.findings.end(), findings_.begin(), findings_.end());
  if (by_lines_.size() == findings_.size()) return;
  result.notes.push_back(fmt::format("--check-memory lists the first {} of {} findings.",
                                     findings_.size(), by_lines_.size()));
}

}  // namespace uvasim::inspect
