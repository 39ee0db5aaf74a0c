#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/formats/trace/accesses/warp_records.hpp"

namespace uvasim::trace {

class ScriptWriter;

/// A phase that is still being read. Its warps' records may come in any mixture.
class PhaseWriter {
 public:
  PhaseWriter(ScriptWriter& script, const Phase& start) : phase(start), script_(script) {}

  Phase phase;

  /// Global addresses are aligned to the instruction's width.
  void add(std::uint64_t block, std::uint64_t warp, WarpRecord& record);
  void add(const AccessRun& run);
  void add(const FootprintRow& row);
  void touch(PageRange pages, bool is_write);
  /// Enters it in the script.
  void close();

 private:
  using WarpKey = std::pair<std::uint64_t, std::uint64_t>;

  std::string& pending_of(WarpKey warp);
  void flush();
  void measure_kernel();

  ScriptWriter& script_;
  std::map<WarpKey, std::string> pending_;
  std::pair<const WarpKey, std::string>* last_ = nullptr;
  std::size_t pending_bytes_ = 0;
  std::vector<Chunk> chunks_;
  std::vector<FootprintRow> footprint_;
  Pages reads_;
  Pages writes_;
};

/// What the readers of traces with addresses build a script with.
class ScriptWriter {
 public:
  explicit ScriptWriter(const Processors& given) : processors(given), touched_(given.all.size()) {}

  const Processors& processors;

  Script& script() { return *script_; }
  /// The phase is replayed in the order of this call.
  std::unique_ptr<PhaseWriter> open(Phase phase, std::string_view name = {});
  std::uint64_t next_order() { return orders_++; }
  /// Any phase but a kernel or accesses.
  void add(const Phase& phase);

  /// The number of the instruction that `key` stands for. `make` is called if it is new.
  template <class Make>
  std::uint32_t instruction_for(std::string_view key, Make make) {
    const auto known = instruction_numbers_.find(key);
    if (known != instruction_numbers_.end()) return known->second;
    script_->instructions.push_back(make());
    return instruction_numbers_[std::string(key)] =
               static_cast<std::uint32_t>(script_->instructions.size() - 1);
  }

  /// False if it shares a page with a buffer in other memory.
  bool declare(Region buffer);
  std::unique_ptr<Script> finish();

 private:
  friend class PhaseWriter;
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  void add_undeclared_regions();

  std::unique_ptr<Script> script_ = std::make_unique<Script>();
  std::uint64_t orders_ = 0;
  std::unordered_map<std::string, std::uint32_t, TextHash, std::equal_to<>> instruction_numbers_;
  std::vector<Pages> touched_;  // by processor
  Pages mapped_;
  std::map<std::uint64_t, Region> regions_;  // by first page
};

}  // namespace uvasim::trace
