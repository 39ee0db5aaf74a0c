#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/base/units.hpp"
#include "sim/ptx/simt/memory_access.hpp"
#include "sim/transport/flow.hpp"
#include "sim/transport/systemc.hpp"
#include "sim/transport/timed_access.hpp"

namespace uvasim {

using Payload = tlm::tlm_generic_payload;

/// Names a device on the bus.
using RequesterId = std::uint16_t;

/// Names a process whose page table the IOMMU is to use.
using Pasid = std::uint8_t;

/// What a payload carries in place of an access to memory.
enum class Message : std::uint8_t {
  none,
  translation_request,  // a read of 8 bytes: the page as encode_page gives it, or zero
  page_request,         // a read that is answered once the page is there; to write, if not zero
  invalidation,         // a read that a device answers once its translations are gone
  doorbell,             // a write to a device's registers
  snoop,                // with TLM_IGNORE_COMMAND: a cache is to give up what `timed` needs
};

/// A warp's atomic operations on one line, which the memory carries out together.
struct AtomicRequest {
  simt::MemoryAccess* access = nullptr;  // has the operands, and gets the old values
  simt::LaneMask lanes = 0;
  /// Zero if the link has no atomics. A read and a write then stand for them, and the write has no
  /// lanes.
  std::uint32_t operand_bytes = 0;
};

/// The one TLM extension. A target may ignore it; a payload without one gets the defaults.
struct Sideband : tlm::tlm_extension<Sideband> {
  // Written by the initiator.
  RequesterId requester = 0;
  std::optional<Pasid> pasid;
  bool is_translated = false;  // by the device, through ATS
  Message message = Message::none;
  Flow flow = Flow::control;        // these two only tell what work waits for
  std::uint32_t under_way = 1;      // of its initiator's requests
  std::uint32_t max_payload = 128;  // a payload is a burst, which links count in such packets
  std::uint32_t max_read_request = 512;
  std::optional<AtomicRequest> atomic;  // the payload's own data then stays as it is
  bool will_fill = false;               // for DMI: most of what is granted is going to be written
  bool keeps_bytes = false;             // a write that only takes its time
  TimedAccess timed;                    // where no byte is enabled
  bool is_for_cache = false;            // the requester keeps the line
  RequesterId snooped = 0;              // whose cache a snoop from the host is for

  // For b_transport. A hop that declines leaves the response incomplete, and books nothing.
  bool may_decline = false;
  bool is_untimed = false;    // it is only counted
  std::uint32_t repeats = 1;  // so many times
  bool is_trial = false;      // it is to be declined for now, unless a hop declines it for good
  Time latest_start{};        // it is declined for now if it could not leave its device by then
  Time retry_at{};            // set if it is declined for now; Time::max() for once others are over
  Time accepted{};            // when the last hop had taken it
  std::optional<std::uint32_t> answer_bytes;  // of a completion, if not those that were asked for

  // Written by each hop. A burst is passed on with its first packet; the last arrives at `tail`.
  Time sent{};
  Time tail{};
  std::vector<std::uint16_t> return_path;  // routers push the port of entry, and pop it

  tlm_extension_base* clone() const override { return new Sideband(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = static_cast<const Sideband&>(other);
  }
};

inline Sideband& sideband_of(Payload& payload) {
  auto* sideband = payload.get_extension<Sideband>();
  if (sideband == nullptr) {
    sideband = new Sideband;  // the payload owns it
    payload.set_extension(sideband);
  }
  return *sideband;
}

inline bool is_declined(const Payload& payload) {
  return payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE;
}

/// Caches hold only tags, so their reads and writes enable no byte, and only take their time.
inline bool moves_no_bytes(const Payload& payload) {
  const unsigned char* enables = payload.get_byte_enable_ptr();
  return enables != nullptr && payload.get_byte_enable_length() == 1 &&
         *enables == TLM_BYTE_DISABLED;
}

inline bool is_snoop(Payload& payload) {
  return payload.get_command() == tlm::TLM_IGNORE_COMMAND &&
         sideband_of(payload).message == Message::snoop;
}

inline void aim(Payload& payload, bool is_write, PhysicalAddress address,
                std::span<std::byte> data) {
  payload.set_command(is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  payload.set_address(address.value);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(data.data()));
  payload.set_data_length(static_cast<unsigned>(data.size()));
  payload.set_streaming_width(static_cast<unsigned>(data.size()));
  payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

inline std::span<std::byte> data_of(Payload& payload) {
  return {reinterpret_cast<std::byte*>(payload.get_data_ptr()), payload.get_data_length()};
}

inline bool modifies_memory(Payload& payload) {
  return payload.is_write() || sideband_of(payload).atomic.has_value();
}

}  // namespace uvasim
