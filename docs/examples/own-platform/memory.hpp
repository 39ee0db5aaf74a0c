#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <tlm>
#include <vector>

/// A loosely timed memory with two ports, which knows nothing of uvasim.
class Memory : public sc_core::sc_module {
 public:
  Memory(const sc_core::sc_module_name& name, std::size_t size) : sc_module(name), bytes(size) {
    for (auto* port : {&for_data, &for_tables}) {
      port->register_b_transport(this, &Memory::access);
      port->register_transport_dbg(this, &Memory::move);
    }
  }

  tlm_utils::simple_target_socket<Memory> for_data{"for_data"};
  tlm_utils::simple_target_socket<Memory> for_tables{"for_tables"};
  std::vector<unsigned char> bytes;

 private:
  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    delay += sc_core::sc_time(20, sc_core::SC_NS);
    payload.set_response_status(move(payload) > 0 ? tlm::TLM_OK_RESPONSE
                                                  : tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }

  unsigned move(tlm::tlm_generic_payload& payload) {
    const unsigned length = payload.get_data_length();
    if (payload.get_address() + length > bytes.size()) return 0;
    unsigned char* place = &bytes[payload.get_address()];
    std::memcpy(payload.is_write() ? place : payload.get_data_ptr(),
                payload.is_write() ? payload.get_data_ptr() : place, length);
    return length;
  }
};
