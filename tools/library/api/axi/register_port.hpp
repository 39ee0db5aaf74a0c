#pragma once

#include <uvasim/axi.hpp>

#include "sim/transport/bus_socket.hpp"

namespace uvasim::api::axi {

/// The master that takes accesses to the BAR to the model's slave, one word at a time.
class RegisterPort {
 public:
  RegisterPort(EventQueue& events, const AxiPins& pins, unsigned address_bits)
      : in("registers", events, [](Payload& /*waits for the clock*/) {}),
        pins_(pins),
        address_bits_(address_bits) {}

  /// Before a rising edge.
  void sample();
  /// After it.
  void drive();

  BusTarget in;

 private:
  void start_word();
  void end_word(bool is_good);
  std::uint64_t address() const { return access_->get_address() + done_; }
  std::size_t width() const { return pins_.rdata.bytes(); }
  std::size_t lane() const { return address() % width(); }
  std::size_t word_bytes() const {
    return std::min<std::size_t>(width() - lane(), access_->get_data_length() - done_);
  }

  AxiPins pins_;
  unsigned address_bits_;
  Payload* access_ = nullptr;
  std::size_t done_ = 0;  // of its bytes
  bool is_in_word_ = false;
  bool offers_address_ = false;
  bool offers_data_ = false;
};

}  // namespace uvasim::api::axi
