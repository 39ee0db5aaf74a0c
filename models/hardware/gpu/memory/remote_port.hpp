#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "models/hardware/device/bus_interface.hpp"
#include "models/hardware/device/direct_port.hpp"
#include "models/hardware/gpu/memory/line_pieces.hpp"
#include "sim/base/fetch_early.hpp"
#include "sim/base/spread.hpp"
#include "sim/base/zeroed_array.hpp"
#include "sim/transport/fifo.hpp"
#include "sim/transport/pool.hpp"
#include "sim/transport/time_line.hpp"

namespace uvasim::gpu {

/// The SMs' way to other nodes' memory. For each link, reads wait in one queue and writes in
/// another, unless they must follow a request for their line. Each is first offered to b_transport,
/// up to `lead` ahead of its time, and is sent by nb_transport only if a hop declines that.
class RemotePort {
 public:
  class Sender;
  /// One request for some of a line.
  struct Piece {
    Sender* sender = nullptr;
    const Sender* sm = nullptr;  // whose requests for a line stay in order
    Time ready{};
    std::uint32_t transfer = 0;
    LinePiece part;
    bool is_write = false;
    bool moves_bytes = false;
    bool is_signal = false;  // others may watch for it, so its bytes must move at their true time
    const std::byte* record = nullptr;  // of the sender, which the host is to fetch in time
    PhysicalAddress line;               // the port sets these two
    std::uint32_t hash = 0;
  };
  class Sender {
   public:
    virtual ~Sender() = default;
    virtual pcie::BusRequest request_of(std::uint32_t transfer, LinePiece part) = 0;
    virtual void take_answer(std::uint32_t transfer, pcie::BusStatus status, Time time) = 0;
    /// Has the host fetch what the answer will touch.
    virtual void foresee_answer(std::uint32_t /*transfer*/) {}
  };

  /// `deliver_by` is told when deliver() next has something to do.
  RemotePort(const Context& gpu, const RemoteSettings& settings, BusInterface& bus,
             DirectPort& direct, Time lead, std::function<void(Time)> deliver_by);

  /// Whether the line is reached over PCIe.
  bool is_over_pcie(PhysicalAddress line) const { return attachment_.link_to(line) == 0; }
  bool has_atomics_for(PhysicalAddress line) const {
    return settings_.pcie_atomics || !is_over_pcie(line);
  }
  /// Calls `visit(part, ready)` for each request that writes these bytes, from `time` on.
  void cut(PhysicalAddress line, ByteMask bytes, Time time, auto visit) {
    const bool is_slow = has_gaps(bytes) && is_over_pcie(line);
    for_each_piece(bytes, [&](LinePiece part) {
      if (is_slow)
        time = fragments_free_ = std::max(fragments_free_, time) + settings_.fragment_interval;
      visit(part, time);
      return true;
    });
  }

  /// Has the host fetch what add() will look up.
  void warm(PhysicalAddress line) {
    if (auto& open = ways_[attachment_.link_to(line)].open) fetch_early(&(*open)[hash_of(line)]);
  }
  /// It leaves after the next send().
  void add(PhysicalAddress line, const Piece& piece) {
    Way& way = ways_[attachment_.link_to(line)];
    const std::uint32_t hash = hash_of(line);
    if (!way.open) way.open.emplace(hashes, Usage::dense);
    const std::int32_t open = (*way.open)[hash];
    Queue& queue = (open == 0 ? piece.is_write : open < 0) ? way.writes : way.reads;
    Piece& added = queue.pieces.add() = piece;
    added.line = line;
    added.hash = hash;
    (*way.open)[hash] += queue.sign;
  }
  void send();
  /// Hands over the answers of blocking calls that arrive by `time`.
  void deliver(Time time);
  Time next_answer() const { return answers_.empty() ? Time::max() : answers_.top().time; }
  /// The shortest so far, while any request is under way; otherwise Time::max().
  Time round_trip() const {
    return answers_.empty() && slow_pieces_.lent() == 0 ? Time::max() : shortest_trip_;
  }

 private:
  static constexpr std::uint32_t hashes = 1 << 20;

  using LineOfSm = std::pair<const Sender*, std::uint64_t>;
  struct HashOfLine {
    std::size_t operator()(const LineOfSm& key) const noexcept {
      return std::hash<const Sender*>{}(key.first) + key.second;
    }
  };
  struct SlowRequests {
    std::uint32_t all = 0;
    std::uint32_t reads = 0;
  };
  struct Queue {
    std::int32_t sign = 0;
    pcie::Requester* requester = nullptr;
    Fifo<Piece> pieces;
    // The lines of each SM that are under way by nb_transport, which no later piece may pass.
    std::unordered_map<LineOfSm, SlowRequests, HashOfLine> slow_lines;

    bool may_send() const { return !pieces.empty() && requester->is_idle(); }
  };
  struct Way {
    Queue reads{1};
    Queue writes{-1};
    // The pieces that wait or are slow, by a hash of their line and with their queue's sign.
    std::optional<ZeroedArray<std::int32_t>> open;  // from the first on
    Time next_try = Time::max();
  };
  struct Answer {
    Time time;
    Sender* sender;
    const std::byte* record;
    std::uint32_t transfer;
    pcie::BusStatus status;

    bool operator<(const Answer& other) const { return time < other.time; }
  };
  struct SlowPiece {
    Piece piece;
    Way* way = nullptr;
    Queue* queue = nullptr;
    std::pair<const LineOfSm, SlowRequests>* line = nullptr;
  };

  static std::uint32_t hash_of(PhysicalAddress line) {
    const std::uint64_t number = line.value / line_bytes;
    return static_cast<std::uint32_t>((number + spread(number / hashes, hashes)) % hashes);
  }
  void send(Way& way);
  void send_at(Way& way, Time time);
  /// Returns false if the first piece has to wait, and lowers `retry` if it is known until when.
  bool send_first(Way& way, Queue& queue, Time latest_start, Time& retry);
  void send_slowly(Way& way, Queue& queue, const pcie::BusRequest& request);
  void take_slow_answer(Pool<SlowPiece>::Index index, pcie::BusStatus status);

  EventQueue& events_;
  DirectPort& direct_;
  const RemoteSettings& settings_;
  const Attachment& attachment_;
  BusClient for_reads_;
  BusClient for_writes_;
  bool books_ahead_;
  Time lead_;
  std::function<void(Time)> deliver_by_;
  std::vector<Way> ways_;
  Time fragments_free_{};
  Pool<SlowPiece> slow_pieces_;
  Time books_from_ = Time::max();
  Time shortest_trip_ = Time::max();
  TimeLine<Answer> answers_;
};

}  // namespace uvasim::gpu
