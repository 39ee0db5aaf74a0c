#include "sim/ptx/execute/launch_values.hpp"

#include "sim/base/units.hpp"

namespace uvasim::ptx {

LaunchValues::LaunchValues(const Launch& launch)
    : launch_(&launch),
      program_(launch.kernel->program.get()),
      constants_(launch.constants),
      parameters_(launch.parameters),
      launch_bank_(program_->slots_in(Bank::launch)) {
  // The lanes that take no part in a load read its memory's first bytes, so there must be some.
  constants_.resize(program_->constant_bytes + simt::MemoryAccess::max_lane_bytes);
  parameters_.resize(launch.kernel->parameter_bytes);
  for (const Constant& constant : program_->constants_in(Bank::launch)) {
    const std::uint64_t value = value_of(constant.operand);
    fill_constant(launch_bank(), constant, [value](unsigned /*lane*/) { return value; });
  }
  const std::uint64_t warps = ceil_div(launch.block.volume(), simt::warp_size);
  warp_banks_.resize(warps * program_->slots_in(Bank::warp));
  for (unsigned warp = 0; warp < warps; ++warp) {
    for (const Constant& constant : program_->constants_in(Bank::warp)) {
      fill_constant(warp_bank(warp), constant, [&](unsigned lane) {
        return value_of(constant.operand.special(), warp, lane);
      });
    }
  }
}

std::shared_ptr<LaunchValues> LaunchValues::of(const Launch& launch) {
  std::shared_ptr<LaunchValues> values = launch.values.lock();
  if (!values || values->launch_ != &launch) {  // a copy of a launch has values of its own
    values = std::make_shared<LaunchValues>(launch);
    launch.values = values;
  }
  return values;
}

std::byte* LaunchValues::warp_bank(unsigned warp) {
  return reinterpret_cast<std::byte*>(warp_banks_.data() +
                                      std::size_t{warp} * program_->slots_in(Bank::warp));
}

std::uint64_t LaunchValues::reserved_shared_offset() const {
  // The chip, too, allocates shared memory 128 bytes at a time.
  return round_up(std::uint64_t{program_->dynamic_shared_offset} + launch_->dynamic_shared,
                  sizeof(Slot));
}

std::uint64_t LaunchValues::value_of(const Operand& operand) const {
  const auto read = [&](const std::vector<std::byte>& memory) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &memory[operand.value], bytes_of(operand.type));
    return extend(bits, operand.type);
  };
  switch (operand.kind) {
    case Operand::Kind::special: return value_of(operand.special());
    case Operand::Kind::parameter: return read(parameters_);
    case Operand::Kind::constant: return read(constants_);
    case Operand::Kind::image_address:
      if (operand.index == 0) return launch_->image_address + operand.value;
      return launch_->managed_address.value_or(launch_->image_address + program_->managed_offset) +
             operand.value;
    default: return operand.value;
  }
}

std::uint64_t LaunchValues::value_of(Special special) const {
  switch (special) {
    case Special::ntid_x: return launch_->block.x;
    case Special::ntid_y: return launch_->block.y;
    case Special::ntid_z: return launch_->block.z;
    case Special::nctaid_x: return launch_->grid.x;
    case Special::nctaid_y: return launch_->grid.y;
    case Special::nctaid_z: return launch_->grid.z;
    case Special::nclusterid_x: return launch_->clusters().x;
    case Special::nclusterid_y: return launch_->clusters().y;
    case Special::nclusterid_z: return launch_->clusters().z;
    case Special::cluster_nctaid_x: return launch_->cluster_size().x;
    case Special::cluster_nctaid_y: return launch_->cluster_size().y;
    case Special::cluster_nctaid_z: return launch_->cluster_size().z;
    case Special::cluster_nctarank: return launch_->cluster_size().volume();
    case Special::is_explicit_cluster: return launch_->cluster ? 1 : 0;
    case Special::nwarpid: return 64;
    case Special::nsmid: return launch_->sm_count;
    case Special::gridid: return launch_->grid_id;
    case Special::reserved_smem: return reserved_shared_offset();
    case Special::envreg1: return launch_->grid_workspace >> 32;
    case Special::envreg2: return launch_->grid_workspace & 0xFFFF'FFFF;
    case Special::dynamic_smem_size: return launch_->dynamic_shared;
    case Special::total_smem_size: return program_->dynamic_shared_offset + launch_->dynamic_shared;
    default: return 0;  // a clock, which is read as the warp runs
  }
}

std::uint64_t LaunchValues::value_of(Special special, unsigned warp, unsigned lane) const {
  const simt::Dim3 thread = coordinates_of(warp * simt::warp_size + lane, launch_->block);
  const simt::LaneMask own = simt::LaneMask{1} << lane;
  switch (special) {
    case Special::tid_x: return thread.x;
    case Special::tid_y: return thread.y;
    case Special::tid_z: return thread.z;
    case Special::laneid: return lane;
    case Special::warpid: return warp;
    case Special::lanemask_lt: return own - 1;
    case Special::lanemask_le: return own | (own - 1);
    case Special::lanemask_gt: return ~(own | (own - 1));
    case Special::lanemask_ge: return ~(own - 1);
    default: return own;
  }
}

}  // namespace uvasim::ptx
