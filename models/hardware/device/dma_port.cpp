#include "models/hardware/device/dma_port.hpp"

#include <algorithm>
#include <utility>

namespace uvasim {

DmaPort::DmaPort(EventQueue& events, MemorySystem& memory, BusInterface& bus,
                 const EngineTiming& timing)
    : events_(events),
      own_(memory.extent()),
      memory_("to_memory", events),
      bus_(events, bus),
      to_host_(bus.to_host()),
      timing_(timing) {
  memory_.out.bind(memory.add_port());
}

void DmaPort::start(bool is_write, PhysicalAddress address, std::span<std::byte> data,
                    pcie::Requester::Done done) {
  const TransferIndex index = transfers_.take();
  Transfer& transfer = transfers_[index] = {std::move(done), is_write, address, data};

  if (is_own(address, data.size())) {
    memory_.sideband.flow = flow;
    memory_.sideband.under_way = static_cast<std::uint32_t>(sharers);
    transfer.open_bursts = 1;
    events_.at(memory_.transfer(is_write, address, data, events_.now()),
               [this, index] { end_burst(index, pcie::BusStatus::done); });
    return;
  }

  if (timing_.for_reads == nullptr) return book(index);
  waiting_.push_back(index);
  if (waiting_.size() == 1) book_waiting();
}

// One at a time, so that other engines' transfers can come between.
void DmaPort::book_waiting() {
  while (!waiting_.empty()) {
    if (turn_ends_ > events_.now()) return events_.at(turn_ends_, [this] { book_waiting(); });
    book(waiting_.front());
    waiting_.pop_front();
  }
}

void DmaPort::book(TransferIndex index) {
  const bool is_write = transfers_[index].is_write;
  const std::span<const std::byte> data = transfers_[index].data;
  DmaChannel& channel = is_write ? for_writes_ : for_reads_;
  const Time now = events_.now();
  Time start = std::max(now, channel.next_start);
  turn_ends_ = start + (is_write ? timing_.write_interval : timing_.read_interval);
  if (timing_.data_path) turn_ends_ += timing_.data_path->time_of(static_cast<double>(data.size()));
  if (timing_.write_path && is_write)
    turn_ends_ += timing_.write_path->time_of(static_cast<double>(data.size()));
  channel.next_start = turn_ends_;
  channel.busy += turn_ends_ - start;
  start += timing_.latency;
  if (timing_.buffering) start += timing_.buffering->time_of(static_cast<double>(data.size()));
  if (start == now) {
    send_bursts(index);
  } else {
    events_.at(start, [this, index] { send_bursts(index); });
  }
}

void DmaPort::send_bursts(TransferIndex index) {
  Transfer& transfer = transfers_[index];
  const bool is_write = transfer.is_write;
  PhysicalAddress address = transfer.address;
  for (std::span data = transfer.data; !data.empty();) {
    const std::size_t bytes = std::min(
        {data.size(), to_host_.burst_bytes(is_write), address.left_in(pcie::request_boundary)});
    ++transfer.open_bursts;
    bus_.submit({.is_write = is_write, .address = address, .data = data.first(bytes), .flow = flow},
                [this, index](pcie::BusStatus status) { end_burst(index, status); });
    address = address + bytes;
    data = data.subspan(bytes);
  }
}

void DmaPort::end_burst(TransferIndex index, pcie::BusStatus status) {
  Transfer& transfer = transfers_[index];
  if (status != pcie::BusStatus::done) transfer.status = status;
  if (--transfer.open_bursts > 0) return;
  const Transfer ended = std::move(transfer);
  transfers_.give_back(index);
  ended.done(ended.status);
}

}  // namespace uvasim
