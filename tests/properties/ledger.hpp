#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/base/result/result.hpp"
#include "tests/properties/system.hpp"

namespace uvasim::properties {

struct Traffic {
  std::uint64_t up = 0;
  std::uint64_t down = 0;
};

/// The payload that a program's steps need each link to carry.
class Ledger {
 public:
  explicit Ledger(const System& system);

  /// `holder` is the device whose memory `master` reads or writes, or null for the host.
  void read(const Node& master, const Node* holder, std::uint64_t bytes);
  void write(const Node& master, const Node* holder, std::uint64_t bytes);
  /// A step has traffic that cannot be foreseen, so that the ledger is only a lower bound.
  void allow_more() { is_exact_ = false; }
  /// The statistics were reset, so that the run's bytes say nothing.
  void give_up() { is_void_ = true; }
  bool is_exact() const { return is_exact_; }
  /// Where traffic between devices had to turn round.
  const std::set<std::string>& peer_ways() const { return peer_ways_; }

  /// Adds the FPGAs' doorbells, descriptors and interrupts, and gives a line for each link, switch
  /// and fabric at which the run's bytes do not add up.
  std::string audit(const Result& result);

 private:
  struct Hop {
    std::string link;
    bool is_up = false;
  };

  std::vector<Hop> route(const Node& master, const Node* holder);
  void carry(const std::vector<Hop>& route, bool is_outward, std::uint64_t bytes);
  void add_control_traffic(const Node& fpga, const Result& result);

  const System& system_;
  std::map<std::string, Traffic> needed_;
  std::set<std::string> peer_ways_;
  bool is_exact_ = true;
  bool is_void_ = false;
};

}  // namespace uvasim::properties
