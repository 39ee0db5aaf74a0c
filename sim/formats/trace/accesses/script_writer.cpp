#include "sim/formats/trace/accesses/script_writer.hpp"

#include <fmt/format.h>

#include "sim/base/units.hpp"

namespace uvasim::trace {
namespace {

// A region keeps its offset in a large page, and is taken to go on across two untouched ones.
constexpr std::uint64_t large_page_pages = 2 * MiB / page_bytes;
constexpr std::uint64_t widest_gap_pages = 3 * large_page_pages;

}  // namespace

std::unique_ptr<PhaseWriter> ScriptWriter::open(Phase phase, std::string_view name) {
  phase.order = next_order();
  phase.name = {script_->spool.append(name), name.size()};
  return std::make_unique<PhaseWriter>(*this, phase);
}

void ScriptWriter::add(const Phase& phase) {
  const auto writer = open(phase);
  if (phase.kind == Phase::Kind::copy) {
    writer->touch(PageRange::around(phase.source, phase.bytes), false);
  }
  const PageRange pages = PageRange::around(phase.address, phase.bytes);
  if (phase.kind == Phase::Kind::map || phase.kind == Phase::Kind::unmap) {
    mapped_.add(pages);
    touched_[phase.processor].add(pages);
  } else {
    writer->touch(pages, true);
  }
  writer->close();
}

bool ScriptWriter::declare(Region buffer) {
  buffer.is_declared = true;
  for (auto after = regions_.lower_bound(buffer.pages.end); after != regions_.begin();) {
    const Region& other = std::prev(after)->second;
    if (other.pages.end <= buffer.pages.first) break;
    if (other.memory != buffer.memory) return false;
    buffer.pages = {std::min(buffer.pages.first, other.pages.first),
                    std::max(buffer.pages.end, other.pages.end)};
    buffer.is_input = buffer.is_input || other.is_input;
    regions_.erase(std::prev(after));
  }
  regions_[buffer.pages.first] = buffer;
  return true;
}

void ScriptWriter::add_undeclared_regions() {
  Pages loose;
  for (const Pages& pages : touched_) {
    for (const PageRange range : pages.ranges()) loose.add(range);
  }
  Pages declared;
  for (const auto& entry : regions_) declared.add(entry.second.pages);

  for (PageRange cluster : loose.ranges(widest_gap_pages)) {
    cluster.first = round_down(cluster.first, large_page_pages);
    for (const PageRange part : declared.absent(cluster)) {
      const std::vector<PageRange> used = loose.present(part);
      if (!used.empty()) regions_[part.first] = {{part.first, used.back().end}};
    }
  }
}

std::unique_ptr<Script> ScriptWriter::finish() {
  add_undeclared_regions();
  for (auto& entry : regions_) {
    Region& region = entry.second;
    if (region.name.empty())
      region.name = fmt::format("{}{:#x}", region_prefix, region.pages.address());
    for (Processors::Index user = 0; user < touched_.size(); ++user) {
      if (!touched_[user].present(region.pages).empty()) region.users.push_back(user);
    }
    region.is_mapped = !mapped_.present(region.pages).empty();
    script_->regions.push_back(std::move(region));
  }
  return std::move(script_);
}

}  // namespace uvasim::trace
