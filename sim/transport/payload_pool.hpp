#pragma once

#include <deque>
#include <vector>

#include "sim/transport/systemc.hpp"

namespace uvasim {

/// The memory manager that non-blocking transport asks of an initiator. `Transaction` is a generic
/// payload, and keeps its members and extensions between uses.
template <class Transaction>
class PayloadPool : private tlm::tlm_mm_interface {
 public:
  /// It comes back with its last release().
  Transaction& acquire() {
    if (free_.empty()) {
      free_.push_back(&storage_.emplace_back());
      free_.back()->set_mm(this);
    }
    Transaction& transaction = *free_.back();
    free_.pop_back();
    transaction.acquire();
    return transaction;
  }

 private:
  void free(tlm::tlm_generic_payload* payload) override {
    payload->reset();
    free_.push_back(static_cast<Transaction*>(payload));
  }

  std::deque<Transaction> storage_;
  std::vector<Transaction*> free_;
};

}  // namespace uvasim
