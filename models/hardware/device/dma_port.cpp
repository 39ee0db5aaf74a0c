#include "models/hardware/device/dma_port.hpp"

#include <algorithm>
#include <utility>

namespace uvasim {

void DmaPort::start(bool is_write, PhysicalAddress address, std::span<std::byte> data,
                    pcie::BusMaster::Done done) {
  const TransferIndex index = transfers_.take();
  Transfer& transfer = transfers_[index] = {std::move(done), is_write, address, data};

  if (memory_.bytes().contains(address, data.size())) {
    if (is_write) {
      memory_.bytes().write(address, data);
    } else {
      memory_.bytes().read(address, data);
    }
    memory_.users.note(flow);
    transfer.open_bursts = 1;
    const TimedAccess access{address, static_cast<std::uint32_t>(data.size()),
                             is_write ? AccessType::write : AccessType::read};
    events_.at(memory_.time_among(sharers, access),
               [this, index] { end_burst(index, pcie::BusStatus::done); });
    return;
  }

  const Time now = events_.now();
  Time start = std::max(now, next_start_);
  next_start_ = start + (is_write ? timing_.write_interval : timing_.read_interval);
  if (timing_.data_path)
    next_start_ += timing_.data_path->time_of(static_cast<double>(data.size()));
  busy_ += next_start_ - start;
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
        {data.size(), bus_.burst_bytes(is_write), address.left_in(pcie::request_boundary)});
    ++transfer.open_bursts;
    bus_.submit(client_,
                {.is_write = is_write, .address = address, .data = data.first(bytes), .flow = flow},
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
