#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/base/units.hpp"
#include "sim/ptx/simt/atomic.hpp"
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
  page_request,         // a read that is answered once the page is there
  invalidation,         // a read that a device answers once its translations are gone
  doorbell,             // a write to a device's registers
};

struct AtomicRequest {
  simt::Atomic atomic;
  std::array<std::byte, 16> expected{};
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
  std::optional<AtomicRequest> atomic;  // on a read, whose data is then the operand as well
  TimedAccess timed;                    // on TLM_IGNORE_COMMAND

  // Written by each hop. A burst is passed on with its first packet; the last arrives at `tail`.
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

inline bool modifies_memory(Payload& payload) {
  return payload.is_write() || sideband_of(payload).atomic.has_value();
}

}  // namespace uvasim
