#pragma once

#include <deque>
#include <map>
#include <queue>

#include "models/hardware/device/bus_interface.hpp"
#include "models/hardware/gpu/memory/line_pieces.hpp"

namespace uvasim::gpu {

/// The SMs' way to other nodes' memory. Their requests wait here in order, one queue for each link.
/// Each is first offered to b_transport, up to `lead` ahead of its time, and is sent by
/// nb_transport only if a hop declines that.
class RemotePort {
 public:
  class Sender;
  /// One request for some of a line.
  struct Piece {
    Sender* sender = nullptr;
    Time ready{};
    std::uint32_t transfer = 0;
    LinePiece part;
    bool is_signal = false;  // others may watch for it, so its bytes must move at their true time
    const std::byte* record = nullptr;  // of the sender, which the host is to fetch in time
  };
  class Sender {
   public:
    virtual ~Sender() = default;
    virtual pcie::BusRequest request_of(std::uint32_t transfer, LinePiece part) = 0;
    virtual void take_answer(std::uint32_t transfer, pcie::BusStatus status, Time time) = 0;
  };

  /// `deliver_by` is told when deliver() next has something to do.
  RemotePort(const Context& gpu, BusInterface& bus, Time lead,
             std::function<void(Time)> deliver_by);

  /// It leaves after the next send().
  void add(PhysicalAddress line, const Piece& piece) {
    ways_[bus_.attachment.link_to(line)].queue.push_back(piece);
  }
  void send();
  /// Hands over the answers of blocking calls that arrive by `time`. Returns when the next one
  /// does.
  Time deliver(Time time);
  /// The shortest so far, while any request is under way; otherwise Time::max().
  Time round_trip() const {
    return answers_.empty() && slow_requests_ == 0 ? Time::max() : shortest_trip_;
  }

  /// Whether nothing that waits or is under way must come before the sender's access to a line.
  bool is_clear(std::size_t link, const Sender& sender, PhysicalAddress on_bus) const {
    const Way& way = ways_[link];
    return way.queue.empty() && !way.slow_lines.contains({&sender, on_bus.value / line_bytes});
  }

 private:
  struct Way {
    pcie::Requester* requester = nullptr;
    std::deque<Piece> queue;
    Time next_try = Time::max();
    // The lines of each sender that are under way by nb_transport, which no later piece may pass.
    std::map<std::pair<const Sender*, std::uint64_t>, std::uint32_t> slow_lines;
  };
  struct Answer {
    Time time;
    Sender* sender;
    std::uint32_t transfer;
    pcie::BusStatus status;

    bool operator>(const Answer& other) const { return time > other.time; }
  };

  void send(Way& way);
  void send_at(Way& way, Time time);
  /// Returns false if the first piece has to wait.
  bool send_first(Way& way);

  EventQueue& events_;
  BusClient bus_;
  bool books_ahead_;
  Time lead_;
  std::function<void(Time)> deliver_by_;
  std::vector<Way> ways_;
  std::uint64_t slow_requests_ = 0;
  Time shortest_trip_ = Time::max();
  std::priority_queue<Answer, std::vector<Answer>, std::greater<>> answers_;
};

}  // namespace uvasim::gpu
