#include "models/hardware/pcie/requester.hpp"

#include <utility>

namespace uvasim::pcie {

Requester::Requester(const char* name, EventQueue& events)
    : out(name, events,
          {.on_ready = [this] { send(); },
           .on_response =
               [this](Payload& payload) { take_response(static_cast<Transaction&>(payload)); }}),
      events_(events) {
  terms.may_decline = true;
}

// Through the queue of events, because the caller may be within a backward call on our socket.
void Requester::submit(const BusRequest& request, Done done) {
  queue_.push_back({request, std::move(done)});
  if (!out.ready() || std::exchange(send_pending_, true)) return;
  events_.soon([this] {
    send_pending_ = false;
    send();
  });
}

void Requester::send() {
  while (out.ready() && !queue_.empty()) {
    Transaction& transaction = transactions_.acquire();
    Sideband& sideband = sideband_of(transaction);
    describe(transaction, sideband, queue_.front().request);
    sideband.tail = {};
    transaction.done = std::move(queue_.front().done);
    queue_.pop_front();
    out.send(transaction);
  }
  if (out.ready()) on_idle();
}

void Requester::take_response(Transaction& transaction) {
  const BusStatus status = status_of(transaction);
  const Done done = std::move(transaction.done);
  transaction.release();
  done(status);
}

}  // namespace uvasim::pcie
