#include "models/driver/terms/driver_settings.hpp"

#include "models/hardware/translation/translation.hpp"

namespace uvasim::driver {

void MappingSettings::declare(SettingsDeclarer& declarer) {
  declarer.time("call_time", call_time,
                "For a program to reserve or free addresses, or to map frames there");
  declarer.time("create_time", create_time,
                "To create a GPU's frames, or to release them before they are cleared");
  declarer.time("create_page_time", create_page_time, "What each 2 MiB adds to creating them");
  declarer.time("access_time", access_time,
                "To change the rights to mappings, or to open another process's buffer");
  declarer.time("access_page_time", access_page_time, "What each 2 MiB adds to that");
  declarer.time("unmap_time", unmap_time, "To take mappings away, with the GPU's shootdown");
  declarer.time("unmap_page_time", unmap_page_time, "What each 2 MiB adds to that");
}

void DmaApiSettings::declare(SettingsDeclarer& declarer) {
  declarer.time("direct_time", direct_time, "Of a `map` or an `unmap` that needs no translation");
  declarer.time("call_time", call_time, "Of one that does, without its invalidation");
  declarer.time("page_time", page_time, "What each of its pages adds");
  declarer.time("iova_time", iova_time, "What it adds if the core's cache has no IOVA of the size");
}

void DriverSettings::declare(SettingsDeclarer& declarer) {
  declarer.choice("address_space", address_space, {"separate", "unified"},
                  "Whether each device has pointers of its own, or all share the CPU's range");
  declarer.flag("share_page_tables", share_page_tables,
                "Devices reach pageable memory through the process's own table, by PASID");
  declarer.choice("default_memory", default_memory, {"mirrored", "pinned", "pageable", "managed"},
                  "What a buffer without `memory` is");
  declarer.choice("mirror_memory", mirror_memory, {"pageable", "pinned"},
                  "What the host's half of a mirrored buffer is");
  declarer.choice("peer_copies", peer_copies, {"auto", "direct", "staged"},
                  "How GPUs copy to each other; auto is direct after `peer` or `register`");
  declarer.choice("pinned_zone", pinned_zone, {"any", "low"},
                  "`low` puts pinned buffers where the narrowest device can address them");
  declarer.size("bounce.size", bounce_size, {0, GiB},
                "The pool in low memory for devices that cannot address a buffer");
  declare_page_size(declarer, "pinned_page_size", pinned_page_size,
                    "Of pinned buffers; 0 is the CPU's page size", true);
  declarer.size("staging.size", staging_size, {4 * KiB, GiB},
                "Of each pinned buffer through which a staged copy passes");
  declarer.size("staging.peer_size", peer_staging_size, {0, GiB},
                "The same between two devices; 0 is `staging.size`");
  declarer.size(
      "staging.cached_size", cached_source_size, {0, 16 * GiB},
      "A source of up to this size is taken to be in L3, as the program has just written it");
  declarer.count("staging.buffers", staging_buffers, {1, 64},
                 "Such buffers for a copy; with two or more, its halves overlap");
  declarer.count("queue_depth", queue_depth, {1, 1 << 20},
                 "Unfinished commands at which the host has to wait");

  declarer.time("launch_time", launch_time, "The host's time to queue a kernel");
  declarer.time("call_time", call_time, "The host's time for any other call");
  declarer.time("submit_latency", submit_latency, "From a call's end until its device sees it");
  declarer.time("completion_latency", completion_latency,
                "From a command's end until a waiting host goes on");
  declarer.time("allocation_time", allocation_time,
                "The host's time to allocate, free, register or unregister what a device maps");
  declarer.time("page_time", page_time, "What each page that is mapped adds to that");
  declarer.time("pin_time", pin_time,
                "What each 4 KiB of the host adds that is pinned or unpinned");
  declarer.time("pinned_page_time", pinned_page_time,
                "What each of the OS's pages adds to allocating pinned memory, and to freeing it");
  declarer.time("page_fault_time", page_fault_time, "To give a page its frame, without zeroing it");
  declarer.time("page_release_time", page_release_time, "To take a page's frame back");
  declarer.bandwidth("zeroing_bandwidth", zeroing_bandwidth, "At which the OS clears host frames");
  declarer.time("rdma_pin_time", rdma_pin_time,
                "What registering a device's buffer for another device adds");
  declarer.time("interrupt_time", interrupt_time,
                "From a card's interrupt to the end of its command or step");
  declarer.time("page_request_time", page_request_time,
                "From a device's request for a page until the OS starts on its batch");
  declarer.count("page_request_threads", page_request_threads, {1, 1024},
                 "That fault such pages in side by side");
  declarer.count("flush.entries", flush_entries, {1, 1 << 20},
                 "Lazy unmappings of a device on one core at which the IOTLB is invalidated");
  declarer.time("flush.period", flush_period, "The longest that a lazy unmapping waits for that");
  declarer.group("mappings", mappings);
  declarer.group("dma", dma);
  declarer.group("fragmentation", fragmentation);
  paging.declare(declarer);
}

}  // namespace uvasim::driver
