#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "models/hardware/common/context.hpp"
#include "models/hardware/common/wait_clock.hpp"
#include "models/hardware/pcie/link_settings.hpp"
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
};

/// How a device sends requests. Its clients take turns, each in its own order, and a read waits
/// for a tag for each of its packets.
class BusMaster {
 public:
  using Client = std::size_t;
  /// Called when a read's last byte has arrived, or a write's has landed.
  using Done = std::function<void(BusStatus)>;

  /// `link` is the device's, limited by those above it.
  BusMaster(const Context& device, RequesterId id, const LinkSettings& link,
            std::string_view link_name = "PCIe");

  Client add_client();
  /// The most that one request should move.
  std::uint64_t burst_bytes(bool is_write) const { return is_write ? write_burst_ : read_burst_; }
  std::uint32_t tags() const { return link_.tags; }

  void submit(Client client, const BusRequest& request, Done done);
  /// Requests that it has been given, and that have no answer yet.
  std::uint64_t load() const { return queued_ + under_way_; }
  /// For a client that keeps as many requests under way as there are tags, and so waits for them.
  WaitClock& tag_waits() { return tag_waits_; }

  BusInitiator out;

 private:
  /// Many thousands may wait, so a payload is taken only when one leaves.
  struct Queued {
    BusRequest request;
    Done done;
    std::uint64_t tags = 0;
  };
  struct Transaction : Payload {
    Done done;
    std::uint64_t tags = 0;
    Time sent{};
  };

  void send_soon();
  void send();
  void note_tags(bool are_lacking);
  /// The queue whose first request may go now, if any.
  std::deque<Queued>* next_queue();
  Transaction& prepare(Queued& queued);
  void take_response(Transaction& transaction);
  void finish(Transaction& transaction);

  EventQueue& events_;
  RequesterId id_;
  LinkSettings link_;
  std::uint64_t read_burst_;
  std::uint64_t write_burst_;
  std::uint64_t free_tags_;
  PayloadPool<Transaction> transactions_;
  std::deque<std::deque<Queued>> queues_;  // by client
  std::size_t queued_ = 0;
  Client next_client_ = 0;
  bool send_pending_ = false;
  std::uint32_t under_way_ = 0;
  bool lacks_tags_ = false;

  Users users_;
  Time tags_held_{};
  WaitClock tag_waits_;
  WaitClock round_trips_;
};

}  // namespace uvasim::pcie
