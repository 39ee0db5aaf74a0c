#pragma once

#include <cstdint>

#include "models/hardware/device/device_settings.hpp"
#include "models/hardware/device/streaming_stage.hpp"
#include "models/hardware/memory/dram.hpp"

namespace uvasim::fpga {

struct DmaSettings {
  std::uint32_t channels = 2;
  std::uint32_t queues = 8;
  std::uint64_t buffer = 32 * KiB;
  std::uint64_t descriptor_size = 256 * KiB;
  std::uint32_t descriptor_batch = 16;
  Latency read_interval = Latency::of_cycles(2);
  Latency write_interval = Latency::of_cycles(2);
  Bandwidth channel_bandwidth{16e9};
  Latency latency = Latency::of_cycles(20);
  Bandwidth buffer_bandwidth{16e9};

  void declare(SettingsDeclarer& declarer) {
    declarer.count("channels", channels, {1, 2}, "With two, copies in and out can overlap");
    declarer.count("queues", queues, {1, 256},
                   "Over which streams are spread, whose `dma` steps then go side by side");
    declarer.size("buffer", buffer, {4 * KiB, 16 * MiB}, "Data that a copy can have under way");
    declarer.size("descriptor_size", descriptor_size, {64, GiB}, "Most data of one descriptor");
    declarer.count("descriptor_batch", descriptor_batch, {1, 128}, "Descriptors fetched at once");
    declarer.latency("read_interval", read_interval, "What a channel takes to start each read");
    declarer.latency("write_interval", write_interval, "What a channel takes to start each write");
    declarer.bandwidth("channel_bandwidth", channel_bandwidth, "At which it then handles the data");
    declarer.latency("latency", latency, "What the engine adds to each transfer");
    declarer.bandwidth("buffer_bandwidth", buffer_bandwidth,
                       "Each transfer also takes the time to pass a buffer at this rate");
  }
};

struct FpgaSettings : DeviceSettings {
  Frequency clock{250e6};
  MemorySettings memory{.size = 4 * GiB, .bandwidth = {12.8e9}, .channels = 1};
  DmaSettings dma;
  StageSettings stage;

  void declare(SettingsDeclarer& declarer) {
    declarer.frequency("clock", clock, "Of the DMA engine");
    declarer.group("memory", memory);
    declarer.require(memory.size > 0, {"memory.size"}, "an FPGA needs memory of its own");
    declarer.group("dma", dma);
    declarer.group("stage", stage);
    declarer.group("driver", calls);
    DeviceSettings::declare(declarer);
  }
};

}  // namespace uvasim::fpga
