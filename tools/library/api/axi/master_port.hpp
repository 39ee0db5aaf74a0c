#pragma once

#include <deque>
#include <list>
#include <uvasim/axi.hpp>

#include "sim/transport/bus_socket.hpp"
#include "sim/transport/payload_pool.hpp"

namespace uvasim::api::axi {

struct Burst {
  std::uint64_t id = 0;
  std::vector<std::uint64_t> addresses;  // of its beats
  std::uint64_t size = 0;                // of a beat
  std::vector<unsigned char> data;       // `size` bytes for each beat
  std::vector<unsigned char> enables;
  std::size_t beats_done = 0;  // on the pins
  std::size_t open_pieces = 0;
  bool has_failed = false;
};

/// The device's DMA socket, which all masters share.
class Sender {
 public:
  explicit Sender(EventQueue& events);

  /// Each run of its beats whose addresses follow each other is one transaction.
  void send(Burst& burst, bool is_write);

  BusInitiator out;

 private:
  struct Piece : Payload {
    Burst* burst = nullptr;
  };

  void drain();

  PayloadPool<Piece> pieces_;
  std::deque<Piece*> waiting_;
};

/// The slave that answers one of the model's masters.
class MasterPort {
 public:
  MasterPort(const AxiPins& pins, unsigned most_bursts, Sender& sender)
      : pins_(pins), most_bursts_(most_bursts), sender_(sender) {}

  /// Before a rising edge. Throws std::invalid_argument for a burst that AXI does not allow.
  void sample();
  /// After it.
  void drive();

 private:
  using Bursts = std::list<Burst>;
  struct Beat {
    std::vector<unsigned char> data;
    std::vector<unsigned char> strobes;
    bool is_last = false;
  };

  Burst take_address(Pin id, Pin address, Pin length, Pin size, Pin kind) const;
  void fill_writes();
  void drive_read_beat();
  /// The oldest of the first `sent` that is over, and has none of its ID before it.
  static std::optional<Bursts::iterator> next_answer(Bursts& bursts, std::size_t sent);
  std::size_t width() const { return std::max(pins_.wdata.bytes(), pins_.rdata.bytes()); }

  AxiPins pins_;
  std::size_t most_bursts_;
  Sender& sender_;
  Bursts reads_;
  Bursts writes_;
  std::deque<Burst*> unfilled_;  // the last of the writes
  std::deque<Beat> beats_;       // which may come before their address
  std::optional<Bursts::iterator> answered_read_;
  std::optional<Bursts::iterator> answered_write_;
};

}  // namespace uvasim::api::axi
