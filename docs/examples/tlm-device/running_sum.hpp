#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <systemc>
#include <tlm>
#include <vector>

/// A loosely timed accelerator in plain TLM-2.0. It reads 32-bit words by DMA, and writes their
/// running sums.
class RunningSum : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(RunningSum);

  RunningSum(const sc_core::sc_module_name& name, std::size_t burst_words)
      : sc_module(name), burst_words_(burst_words) {
    registers.register_b_transport(this, &RunningSum::access);
    SC_THREAD(work);
  }

  tlm_utils::simple_target_socket<RunningSum> registers{"registers"};
  tlm_utils::simple_initiator_socket<RunningSum, 128> dma{"dma"};
  std::uint64_t words_added = 0;

 private:
  enum State : std::uint32_t { idle, busy, done, failed };

  struct RegisterFile {
    std::uint64_t source = 0;    // at 0x00
    std::uint64_t target = 0;    // 0x08
    std::uint32_t words = 0;     // 0x10
    std::uint32_t state = idle;  // 0x14; writing `busy` starts it
    std::uint32_t total = 0;     // 0x18
  };

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (payload.get_address() + payload.get_data_length() > sizeof file_) {
      payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
      return;
    }
    unsigned char* place = reinterpret_cast<unsigned char*>(&file_) + payload.get_address();
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), place, payload.get_data_length());
    if (payload.is_write()) std::memcpy(place, payload.get_data_ptr(), payload.get_data_length());
    delay += cycle_;
    if (payload.is_write() && file_.state == busy) started_.notify(delay);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void work() {
    for (;;) {
      wait(started_);
      file_.state = add_up() ? done : failed;
    }
  }

  bool add_up() {
    file_.total = 0;
    std::vector<std::uint32_t> burst;
    for (std::uint64_t first = 0; first < file_.words; first += burst.size()) {
      burst.resize(std::min(burst_words_, file_.words - first));
      const std::uint64_t offset = first * sizeof(std::uint32_t);
      if (!transfer(tlm::TLM_READ_COMMAND, file_.source + offset, burst)) return false;
      for (std::uint32_t& word : burst) word = file_.total += word;
      words_added += burst.size();
      wait(cycle_ * static_cast<double>(burst.size()));
      if (!transfer(tlm::TLM_WRITE_COMMAND, file_.target + offset, burst)) return false;
    }
    return true;
  }

  bool transfer(tlm::tlm_command command, std::uint64_t address, std::vector<std::uint32_t>& data) {
    const auto bytes = static_cast<unsigned>(data.size() * sizeof(std::uint32_t));
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(data.data()));
    payload.set_data_length(bytes);
    payload.set_streaming_width(bytes);
    sc_core::sc_time delay;
    dma->b_transport(payload, delay);
    wait(delay);
    return payload.is_response_ok();
  }

  const sc_core::sc_time cycle_{1, sc_core::SC_NS};
  const std::uint64_t burst_words_;
  RegisterFile file_;
  sc_core::sc_event started_;
};
