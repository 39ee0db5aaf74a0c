#pragma once

#include "models/hardware/expander/expander.hpp"
#include "models/hardware/iommu/iommu.hpp"
#include "models/hardware/pcie/fabric.hpp"
#include "models/hardware/pcie/root_complex.hpp"

namespace uvasim {

struct SocketSettings {
  ExpanderSettings local;  // of which the link is not used
  pcie::DirectLinkSettings link{.latency = 70ns};

  void declare(SettingsDeclarer& declarer) {
    declarer.bandwidth("link.bandwidth", link.bandwidth,
                       "To the first socket, each way, with packet headers");
    declarer.time("link.latency", link.latency, "Of that link, one way");
    local.declare_memory(declarer);
  }
};

/// A further socket: its memory, and a root complex and an IOMMU like those of the first. Whatever
/// lies elsewhere is across its link.
struct Socket {
  struct Twin {
    Context context;
    const pcie::RootComplexSettings& root;
    Context iommu_context;
    const IommuSettings& iommu;
  };

  Socket(const Twin& of, Expander& own, std::size_t children, std::size_t devices)
      : root(sc_core::sc_gen_unique_name("uvasim:root"), of.context, {children, 2, 1}, of.root),
        iommu(sc_core::sc_gen_unique_name("uvasim:iommu"), of.iommu_context, of.iommu,
              own.memory.table_frames, devices) {
    root.to_iommu().bind(iommu.in);
    iommu.out.bind(root.from_iommu());
    iommu.tables.out.bind(root.from_side(1));
    own.to_host.out.bind(root.from_side(0));
    root.to_side(0).bind(own.memory.bus);
    root.beside.add(own.memory.extent().address.value, own.memory.extent().bytes, 0);
  }

  pcie::RootComplex root;
  Iommu iommu;
};

}  // namespace uvasim
