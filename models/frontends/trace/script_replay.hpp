#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "models/frontends/trace/regions.hpp"
#include "models/frontends/trace/replay.hpp"
#include "models/frontends/trace/trace_kernel.hpp"
#include "models/hardware/gpu/kernels/footprint.hpp"

namespace uvasim::frontend {

/// Replays a trace of Accel-Sim, NVBit or uvasim, phase by phase.
class ScriptReplay final : public Replay {
 public:
  using Replay::Replay;

 private:
  Task<> issue() override;
  Task<> end_lifetime() override;
  void describe(Result& result, view::Section& section) const override;

  // script_replay.cpp
  Task<> perform(const trace::Phase& phase);
  std::vector<Regions::Part> parts_of(const trace::Phase& phase) const;
  void note_ended();
  driver::Operands operands_for(const trace::Phase& phase);
  driver::Operands::OnCopy mirror_follower(IssuedWork::OnEnd on_end = {});
  /// Readies the phase's pages. It does not need the old contents of those `overwritten`.
  Task<> add_pages(driver::Operands& operands, const trace::Phase& phase,
                   driver::Ranges overwritten = {});
  Task<> make_reachable(const Regions::Part& part, driver::DeviceId device);
  Task<> launch(const trace::Phase& phase);
  Task<> upload(const trace::Phase& phase);
  Task<> copy_or_fill(const trace::Phase& phase);

  // script_footprints.cpp
  gpu::Footprint footprint_of(const trace::Phase& phase, const Relocation& relocation);
  double share_of_kin(const trace::Phase& phase);
  Task<> touch_by_cpu(const trace::Phase& phase);
  /// For a copy between the two ends of a pair, where the design has one buffer serve as both.
  Task<bool> leave_out_if_needless(const trace::Phase& phase, driver::BufferOffset from,
                                   driver::BufferOffset to, std::uint64_t bytes);

  // script_accesses.cpp
  Task<> access_by_cpu(const trace::Phase& phase);
  Task<> access_by_dma(const trace::Phase& phase);
  Task<> change_mapping(const trace::Phase& phase);

  std::unique_ptr<trace::Script> script_;
  std::optional<Regions> regions_;
  std::map<std::vector<char>, double> fetched_by_kernel_;
  std::string stream_;  // of the current phase
  // By stream, and then by buffer: the last command that has used it, and the last that has
  // `ended`.
  using LastUses = std::map<std::string, std::map<const trace::Region*, driver::CommandPtr>>;
  LastUses issued_;
  LastUses ended_;
  std::uint64_t needless_copies_ = 0;
};

}  // namespace uvasim::frontend
