#pragma once

#include <array>
#include <deque>
#include <map>

#include "models/hardware/device/device.hpp"
#include "models/hardware/fpga/descriptor.hpp"
#include "models/hardware/fpga/fpga_settings.hpp"
#include "sim/transport/task_group.hpp"

namespace uvasim::fpga {

/// A card with memory and a scatter-gather DMA engine. A doorbell starts a channel, which fetches
/// its descriptors from the host, carries them out, writes a status word and interrupts.
class Fpga : public Device, private DescriptorLists {
 public:
  Fpga(const sc_core::sc_module_name& name, const Context& context,
       const FpgaSettings& fpga_settings, const Attachment& place);

  DescriptorLists* descriptor_lists() override { return this; }
  DmaEngine& copy_engine(CopyDirection direction) override {
    return channel_for(direction == CopyDirection::outward).engine;
  }

  DmaEngine& traffic_engine(bool is_write, std::uint64_t stream) override;

  const FpgaSettings settings;

 private:
  struct Channel : Queue {
    Channel(const Context& context, const DmaEngine::Parts& parts, std::uint32_t number,
            std::uint64_t most_bytes)
        : Queue{number, most_bytes, {context.events(), 1}},
          engine(sc_core::sc_gen_unique_name("dma_engine"), context, parts),
          control(context.events(), parts.memory, parts.bus) {}

    DmaEngine engine;
    DmaPort control;  // for descriptors and status
  };

  Channel& channel_for(bool is_outward) {
    return is_outward ? channels_.back() : channels_.front();
  }
  Queue& queue_for(bool is_outward) override { return channel_for(is_outward); }

  void on_doorbell(Payload& payload) override;
  Task<> run_list(Doorbell doorbell);
  Task<> carry_out(Channel& channel, Doorbell doorbell);
  Task<> fetch_batch(Channel& channel, Doorbell doorbell, std::uint32_t first, CopyJob& job);

  EventQueue& events_;
  StreamingStage stage_;
  std::array<DmaChannel, 2> starters_;  // by channel
  std::deque<Channel> channels_;
  std::deque<DmaEngine> queues_;                   // for reads and for writes, in turn
  std::map<std::uint64_t, std::size_t> queue_of_;  // by stream
  Users users_;
  Time first_doorbell_{};
  Counter doorbells_ = 0;
  Counter descriptors_ = 0;
  Counter interrupts_ = 0;
  TaskGroup tasks_;
};

}  // namespace uvasim::fpga
