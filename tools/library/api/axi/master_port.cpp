#include "tools/library/api/axi/master_port.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace uvasim::api::axi {
namespace {

enum BurstKind : std::uint8_t { fixed, incrementing, wrapping };
constexpr std::uint64_t slave_error = 2;
constexpr std::size_t longest_burst = 256;

bool shakes_hands(Pin valid, Pin ready) { return valid.get() != 0 && ready.get() != 0; }

}  // namespace

Sender::Sender(EventQueue& events)
    : out("dma", events,
          {.on_ready = [this] { drain(); },
           .on_response =
               [](Payload& payload) {
                 Burst& burst = *static_cast<Piece&>(payload).burst;
                 burst.has_failed = burst.has_failed || !payload.is_response_ok();
                 --burst.open_pieces;
                 payload.release();
               }}) {}

void Sender::send(Burst& burst, bool is_write) {
  const auto follows = [&](std::size_t beat) {
    return burst.addresses[beat] == round_down(burst.addresses[beat - 1], burst.size) + burst.size;
  };
  for (std::size_t first = 0, end = 0; first < burst.addresses.size(); first = end) {
    for (end = first + 1; end < burst.addresses.size() && follows(end);) ++end;
    const std::size_t offset = first * burst.size + burst.addresses[first] % burst.size;
    const std::span data = std::span(burst.data).subspan(offset, end * burst.size - offset);
    Piece& piece = pieces_.acquire();
    piece.burst = &burst;
    aim(piece, is_write, {burst.addresses[first]}, std::as_writable_bytes(data));
    piece.set_byte_enable_ptr(is_write ? &burst.enables[offset] : nullptr);
    piece.set_byte_enable_length(is_write ? static_cast<unsigned>(data.size()) : 0);
    ++burst.open_pieces;
    waiting_.push_back(&piece);
  }
  drain();
}

void Sender::drain() {
  for (; out.ready() && !waiting_.empty(); waiting_.pop_front()) out.send(*waiting_.front());
}

Burst MasterPort::take_address(Pin id, Pin address, Pin length, Pin size, Pin kind) const {
  Burst burst{.id = id.get(), .size = size.exists() ? std::uint64_t{1} << size.get() % 8 : width()};
  const std::uint64_t start = address.get();
  const std::uint64_t beats = length.get() + 1;
  const std::uint64_t bytes = beats * burst.size;
  const std::uint64_t how = kind.exists() ? kind.get() : std::uint64_t{incrementing};
  const std::uint64_t aligned = round_down(start, burst.size);
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds)
      throw std::invalid_argument(
          fmt::format("a burst of {} x {} bytes at {:#x} {}", beats, burst.size, start, rule));
  };
  require(burst.size <= width(), "is wider than its bus");
  require(how <= wrapping, "is of the reserved kind");
  require(how != incrementing || aligned % (4 * KiB) + bytes <= 4 * KiB,
          "crosses a multiple of 4 KiB");
  require(how != wrapping ||
              (start == aligned && beats >= 2 && beats <= 16 && std::has_single_bit(beats)),
          "wraps, so it must be aligned and have 2, 4, 8 or 16 beats");
  for (std::uint64_t beat = 0; beat < beats; ++beat) {
    const std::uint64_t next = aligned + beat * burst.size;
    burst.addresses.push_back(how == fixed || beat == 0 ? start
                              : how == wrapping         ? round_down(start, bytes) + next % bytes
                                                        : next);
  }
  burst.data.resize(bytes);
  return burst;
}

void MasterPort::sample() {
  const AxiPins& pins = pins_;
  if (shakes_hands(pins.arvalid, pins.arready))
    sender_.send(reads_.emplace_back(
                     take_address(pins.arid, pins.araddr, pins.arlen, pins.arsize, pins.arburst)),
                 false);
  if (shakes_hands(pins.awvalid, pins.awready))
    unfilled_.push_back(&writes_.emplace_back(
        take_address(pins.awid, pins.awaddr, pins.awlen, pins.awsize, pins.awburst)));
  if (shakes_hands(pins.wvalid, pins.wready)) {
    beats_.push_back({{pins.wdata.data(), pins.wdata.data() + width()},
                      {pins.wstrb.data(), pins.wstrb.data() + pins.wstrb.bytes()},
                      pins.wlast.get() != 0});
  }
  fill_writes();
  if (answered_read_ && pins.rready.get() != 0 &&
      ++(*answered_read_)->beats_done == (*answered_read_)->addresses.size())
    reads_.erase(*std::exchange(answered_read_, std::nullopt));
  if (answered_write_ && pins.bready.get() != 0)
    writes_.erase(*std::exchange(answered_write_, std::nullopt));
}

void MasterPort::fill_writes() {
  for (; !unfilled_.empty() && !beats_.empty(); beats_.pop_front()) {
    Burst& burst = *unfilled_.front();
    const Beat& beat = beats_.front();
    const std::size_t first_lane =
        round_down(burst.addresses[burst.beats_done], burst.size) % width();
    std::copy_n(&beat.data[first_lane], burst.size, &burst.data[burst.beats_done * burst.size]);
    for (std::size_t lane = first_lane; lane < first_lane + burst.size; ++lane) {
      const bool is_enabled =
          beat.strobes.empty() || (beat.strobes.at(lane / 8) >> lane % 8 & 1) != 0;
      burst.enables.push_back(is_enabled ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED);
    }
    const bool is_whole = ++burst.beats_done == burst.addresses.size();
    if (pins_.wlast.exists() && beat.is_last != is_whole) {
      throw std::invalid_argument(fmt::format("wlast is {} at beat {} of {} of the write at {:#x}",
                                              beat.is_last ? "high" : "low", burst.beats_done,
                                              burst.addresses.size(), burst.addresses.front()));
    }
    if (!is_whole) continue;
    unfilled_.pop_front();
    sender_.send(burst, true);
  }
}

std::optional<MasterPort::Bursts::iterator> MasterPort::next_answer(Bursts& bursts,
                                                                    std::size_t sent) {
  for (auto burst = bursts.begin(); sent-- > 0; ++burst) {
    if (burst->open_pieces == 0 && std::ranges::find(bursts, burst->id, &Burst::id) == burst)
      return burst;
  }
  return std::nullopt;
}

void MasterPort::drive() {
  pins_.arready.set(reads_.size() < most_bursts_ ? 1 : 0);
  pins_.awready.set(writes_.size() < most_bursts_ ? 1 : 0);
  pins_.wready.set(beats_.size() < longest_burst ? 1 : 0);
  if (!answered_read_) answered_read_ = next_answer(reads_, reads_.size());
  if (!answered_write_) answered_write_ = next_answer(writes_, writes_.size() - unfilled_.size());
  pins_.rvalid.set(answered_read_ ? 1 : 0);
  pins_.bvalid.set(answered_write_ ? 1 : 0);
  if (answered_read_) drive_read_beat();
  if (!answered_write_) return;
  pins_.bid.set((*answered_write_)->id);
  pins_.bresp.set((*answered_write_)->has_failed ? slave_error : 0);
}

void MasterPort::drive_read_beat() {
  const Burst& burst = **answered_read_;
  const std::size_t first_lane =
      round_down(burst.addresses[burst.beats_done], burst.size) % width();
  std::fill_n(pins_.rdata.data(), width(), 0);
  std::copy_n(&burst.data[burst.beats_done * burst.size], burst.size,
              pins_.rdata.data() + first_lane);
  pins_.rid.set(burst.id);
  pins_.rresp.set(burst.has_failed ? slave_error : 0);
  pins_.rlast.set(burst.beats_done + 1 == burst.addresses.size() ? 1 : 0);
}

}  // namespace uvasim::api::axi
