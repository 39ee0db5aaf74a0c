#pragma once

#include <tlm_utils/peq_with_cb_and_phase.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <deque>
#include <systemc>
#include <tlm>

namespace uvasim::testing {

/// An approximately timed device in plain TLM-2.0, with all four phases and no threads. Once
/// started it reads all of its pieces at once, and writes each as it comes.
class Mover : public sc_core::sc_module,
              tlm::tlm_fw_transport_if<>,
              tlm::tlm_bw_transport_if<>,
              tlm::tlm_mm_interface {
 public:
  enum Register : std::uint8_t { source, target, pieces, start, moved, errors, register_count };
  enum Quirk : std::uint8_t {
    none,
    ignores_exclusion,
    leaves_status_unset,
    uses_byte_enables,
    blocks_in_method,
    reports_error,
    ends_early,
  };
  using Payload = tlm::tlm_generic_payload;

  SC_HAS_PROCESS(Mover);
  Mover(const sc_core::sc_module_name& name, Quirk quirk, sc_core::sc_time pause)
      : sc_module(name), quirk_(quirk), pause_(pause) {
    bar.bind(*this);
    dma.bind(*this);
    SC_METHOD(begin);
    sensitive << started_;
    dont_initialize();
  }

  tlm::tlm_target_socket<64> bar{"bar"};
  tlm::tlm_initiator_socket<> dma{"dma"};
  std::uint64_t requests = 0;

 private:
  static constexpr unsigned piece_bytes = 256;

  struct Piece : Payload {
    std::array<unsigned char, piece_bytes> bytes{};
    std::uint64_t offset = 0;
  };

  static sc_core::sc_time nanoseconds(double count) { return {count, sc_core::SC_NS}; }

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    if (phase != tlm::BEGIN_REQ) return tlm::TLM_COMPLETED;
    accesses_.notify(payload, tlm::BEGIN_RESP, delay + nanoseconds(10));
    return tlm::TLM_ACCEPTED;
  }

  void answer(Payload& payload, const tlm::tlm_phase& due) {
    const std::uint64_t index = payload.get_address() / 8;
    if (index < register_count) {
      void* place = &registers_.at(index);
      void* data = payload.get_data_ptr();
      std::memcpy(payload.is_write() ? place : data, payload.is_write() ? data : place,
                  payload.get_data_length());
      if (payload.is_write() && index == start) started_.notify(pause_);
    }
    if (quirk_ != leaves_status_unset) {
      payload.set_response_status(index < register_count ? tlm::TLM_OK_RESPONSE
                                                         : tlm::TLM_GENERIC_ERROR_RESPONSE);
    }
    tlm::tlm_phase phase = due;
    sc_core::sc_time delay;
    bar->nb_transport_bw(payload, phase, delay);
  }

  void begin() {
    if (quirk_ == reports_error) SC_REPORT_ERROR("mover", "out of order");
    for (std::uint64_t index = 0; index < registers_[pieces]; ++index) {
      queue(tlm::TLM_READ_COMMAND, index * piece_bytes);
    }
    send();
  }

  Piece& queue(tlm::tlm_command command, std::uint64_t offset) {
    Piece& piece = storage_.emplace_back();
    piece.offset = offset;
    piece.set_mm(this);
    piece.acquire();
    piece.set_command(command);
    piece.set_address(registers_[piece.is_read() ? source : target] + offset);
    piece.set_data_ptr(piece.bytes.data());
    piece.set_data_length(piece_bytes);
    piece.set_streaming_width(piece_bytes);
    if (quirk_ == uses_byte_enables && piece.is_write()) {
      piece.set_byte_enable_ptr(all_but_third_.data());
      piece.set_byte_enable_length(all_but_third_.size());
    }
    waiting_.push_back(&piece);
    return piece;
  }

  void send() {
    while (!waiting_.empty() && (offered_ == nullptr || quirk_ == ignores_exclusion)) {
      offered_ = waiting_.front();
      waiting_.pop_front();
      ++requests;
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      sc_core::sc_time delay = nanoseconds(1);
      if (quirk_ == blocks_in_method) dma->b_transport(*offered_, delay);
      if (dma->nb_transport_fw(*offered_, phase, delay) != tlm::TLM_ACCEPTED) {
        replies_.notify(*offered_, phase, delay);
      }
    }
  }

  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    replies_.notify(payload, phase, delay + nanoseconds(2));
    return quirk_ == ends_early && payload.is_write() ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
  }

  void take_reply(Payload& payload, const tlm::tlm_phase& reply) {
    if (&payload == offered_) offered_ = nullptr;
    if (reply == tlm::BEGIN_RESP) {
      const auto& piece = static_cast<Piece&>(payload);
      if (!piece.is_response_ok()) {
        ++registers_[errors];
      } else if (piece.is_read()) {
        queue(tlm::TLM_WRITE_COMMAND, piece.offset).bytes = piece.bytes;
      } else {
        ++registers_[moved];
      }
      tlm::tlm_phase phase = tlm::END_RESP;
      sc_core::sc_time delay;
      dma->nb_transport_fw(payload, phase, delay);
      payload.release();
    }
    send();
  }

  void free(Payload* /*payload*/) override {}
  void b_transport(Payload& /*payload*/, sc_core::sc_time& /*delay*/) override {}
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(Payload& /*payload*/) override { return 0; }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) override {}

  std::array<unsigned char, 4> all_but_third_{0xff, 0xff, 0, 0xff};
  Quirk quirk_;
  sc_core::sc_time pause_;
  std::array<std::uint64_t, register_count> registers_{};
  sc_core::sc_event started_;
  tlm_utils::peq_with_cb_and_phase<Mover> accesses_{"accesses", this, &Mover::answer};
  tlm_utils::peq_with_cb_and_phase<Mover> replies_{"replies", this, &Mover::take_reply};
  std::deque<Piece> storage_;
  std::deque<Piece*> waiting_;
  Piece* offered_ = nullptr;
};

}  // namespace uvasim::testing
