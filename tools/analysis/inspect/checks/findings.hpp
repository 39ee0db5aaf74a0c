#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "sim/base/result/result.hpp"
#include "tools/analysis/inspect/checks/agents.hpp"
#include "tools/analysis/inspect/checks/watched_memory.hpp"

namespace uvasim::inspect {

enum class Problem : std::uint8_t {
  out_of_bounds,
  use_after_free,
  uninitialised_read,
  race,
  in_flight,
  divergent_barrier,
};

/// Keeps one finding for each problem and pair of lines, and counts the others like it.
class Findings {
 public:
  using Text = std::function<std::string()>;  // most are never needed

  explicit Findings(const Agents& agents) : agents_(agents) {}

  /// `message` is a whole sentence, which names both.
  void add(Problem problem, const Stamp& one, const Stamp& other, const Text& message);
  /// `what` follows "4 bytes".
  void add_access(Problem problem, const Stamp& access, std::uint64_t bytes, const Text& what);
  /// An access that is not within something of `size` bytes, or within a live buffer.
  void add_overrun(const Stamp& access, std::uint64_t offset, std::uint64_t bytes,
                   std::uint64_t size, const Text& name);
  void add_stray(const Stamp& access, std::uint64_t offset, std::uint64_t bytes,
                 const WatchedMemory& buffer);
  /// `hint` may give nothing.
  void add_race(const Stamp& earlier, const Stamp& later, const Text& place, const Text& hint = {});

  bool has(Problem problem) const;
  void report(Result& result) const;

 private:
  using Site = std::pair<const void*, std::uint32_t>;

  Site site_of(const Stamp& stamp) const;
  std::string line_of(const Stamp& stamp) const;

  const Agents& agents_;
  std::vector<Finding> findings_;
  std::map<std::tuple<Problem, Site, Site>, std::size_t> by_sites_;
  std::map<std::tuple<Problem, std::string, std::string>, std::size_t> by_lines_;
};

/// "offset 8 of buffer 'a'".
std::string describe_offset(const WatchedMemory& buffer, std::uint64_t offset);

}  // namespace uvasim::inspect
