#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "sim/base/fault.hpp"
#include "sim/transport/bus_socket.hpp"
#include "sim/transport/payload_pool.hpp"

namespace uvasim::pcie {

enum class BusStatus : std::uint8_t { done, refused_by_iommu, nothing_there };

/// For a request that was not done.
constexpr FaultKind fault_kind_of(BusStatus status) {
  return status == BusStatus::refused_by_iommu ? FaultKind::iommu_fault
                                               : FaultKind::illegal_address;
}
constexpr std::string_view reason_for(BusStatus status) {
  return status == BusStatus::refused_by_iommu ? "the IOMMU has no mapping for it"
                                               : "nothing on the bus has its address";
}

/// No request crosses a multiple of this.
inline constexpr std::uint64_t request_boundary = 4 * KiB;

struct BusRequest {
  bool is_write = false;
  PhysicalAddress address;    // on the bus, so an IOVA where the IOMMU translates
  std::span<std::byte> data;  // the caller's, until the request is done
  std::optional<AtomicRequest> atomic;
  std::optional<Pasid> pasid;
  bool is_translated = false;
  Message message = Message::none;
  Flow flow = Flow::control;
  RequesterId requester = 0;  // unless a bus master puts in its own
  bool keeps_bytes = false;
};

/// Sends requests through its socket in order, as fast as they are taken.
class Requester {
 public:
  /// Called when a read's last byte has arrived, or a write's has landed.
  using Done = std::function<void(BusStatus)>;

  Requester(const char* name, EventQueue& events);

  void submit(const BusRequest& request, Done done);
  /// Whether all of its requests have been taken.
  bool is_idle() const { return queue_.empty() && out.ready(); }

  /// Offers a request to b_transport, on the terms in `terms`. Nothing if that declines it.
  std::optional<BusStatus> try_blocking(const BusRequest& request, Time& time) {
    describe(blocking_, terms, request);
    terms.retry_at = {};
    const Time done = out.transport(blocking_, time);
    if (is_declined(blocking_)) return std::nullopt;
    time = done;
    return status_of(blocking_);
  }

  BusInitiator out;
  std::function<void()> on_idle = [] {};

 private:
  /// Many thousands may wait, so a payload is taken only when one leaves.
  struct Queued {
    BusRequest request;
    Done done;
  };
  struct Transaction : Payload {
    Done done;
  };

  static void describe(Payload& payload, Sideband& sideband, const BusRequest& request) {
    aim(payload, request.is_write, request.address, request.data);
    sideband.requester = request.requester;
    // Copied whole, what has just been written in parts would stall the host.
    request.atomic ? void(sideband.atomic = *request.atomic) : sideband.atomic.reset();
    request.pasid ? void(sideband.pasid = *request.pasid) : sideband.pasid.reset();
    sideband.is_translated = request.is_translated;
    sideband.message = request.message;
    sideband.flow = request.flow;
    sideband.keeps_bytes = request.keeps_bytes;
  }
  static BusStatus status_of(const Payload& payload) {
    if (payload.is_response_ok()) return BusStatus::done;
    return payload.get_response_status() == tlm::TLM_GENERIC_ERROR_RESPONSE
               ? BusStatus::refused_by_iommu
               : BusStatus::nothing_there;
  }
  void send();
  void take_response(Transaction& transaction);

  EventQueue& events_;
  PayloadPool<Transaction> transactions_;
  std::deque<Queued> queue_;
  bool send_pending_ = false;
  Payload blocking_;

 public:
  Sideband& terms = sideband_of(blocking_);
};

}  // namespace uvasim::pcie
