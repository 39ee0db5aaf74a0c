#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "sim/base/result/result.hpp"
#include "sim/base/statistics.hpp"
#include "sim/formats/scenario/scenario.hpp"

namespace uvasim {

/// Which parts of its machine a finished run has used. A name that starts with a dot is one of
/// `owner`'s, and one that starts with a star is any node's or link's.
class RunEvidence {
 public:
  RunEvidence(const scenario::Scenario& scenario, const Result& result,
              const Statistics& statistics, bool had_managed);

  /// Whether no statistic that starts with one of these ever counted, not even in a warm-up.
  bool is_idle(std::initializer_list<std::string_view> prefixes) const;
  /// Whether a setting has this value, as a user would write it.
  bool is(std::string_view path, std::string_view value) const;
  /// The same for a prefix of each node below the owner.
  bool is_idle_below(const char* prefix) const;
  bool is_on_coherent_link() const;
  bool joins_cpu() const;
  bool has_peers() const { return platform_.devices().size() > 1; }
  std::string_view kind_of_owner() { return kinds_[owner]; }

  std::string owner;
  bool is_functional;
  bool had_managed_memory;
  bool may_ask_gpus;  // for their properties

 private:
  std::string in_full(std::string_view name) const;
  bool has_counted(const std::string& prefix) const;

  const scenario::Platform& platform_;
  std::set<std::string> counted_;  // each also with a star for its owner
  std::map<std::string_view, const ResolvedSetting*> settings_;
  std::map<std::string, std::string_view> kinds_;
};

}  // namespace uvasim
