#include "models/driver/flags/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/hardware/common/machine_fault.hpp"
#include "models/hardware/device/dma_port.hpp"

namespace uvasim::driver {
namespace {

class WordAccess : public cpu::AccessStream {
 public:
  WordAccess(VirtualAddress address, bool is_write, std::span<std::byte> word)
      : access_{address, static_cast<std::uint32_t>(word.size()), is_write, true, word.data()} {}

  bool next(cpu::Access& access) override {
    access = access_;
    return !std::exchange(is_made_, true);
  }

 private:
  cpu::Access access_;
  bool is_made_ = false;
};

}  // namespace

Task<> Flags::use(FlagRequest request, cpu::Core& core) {
  if (request.at.address.offset_in(sizeof request.value) != 0) {
    fail(FaultKind::misaligned_address, request, "is not aligned to 4 bytes");
  }
  if (const std::optional<Place> place = memory_.spaces().find(request.at)) {
    observers_.notify(&Observer::on_flag, FlagUse{*place, !request.polling});
  }
  if (request.polling) {
    co_await poll(request, core);
    co_return;
  }
  const ScopeGuard scope = log_.during(request.by ? Activity::dma : Activity::host_access);
  co_await access(request, core, request.value);
}

Task<> Flags::poll(const FlagRequest& request, cpu::Core& core) {
  const ScopeGuard scope = log_.during(Activity::polling);
  log_.longest_poll_interval = std::max(log_.longest_poll_interval, request.polling->interval);
  for (;;) {
    const Time start = events_.now();
    const bool is_last = log_.idle_time() > patience(log_.longest_poll_interval);
    std::uint32_t value = 0;
    co_await access(request, core, value);
    if (value == request.value || (request.polling->takes_more && value > request.value)) co_return;
    if (is_last && log_.idle_time() > patience(log_.longest_poll_interval)) {
      const std::optional<Place> flag = memory_.spaces().find(request.at);
      const bool is_mirrored = flag && flag->allocation->request.is_half;
      fail(FaultKind::deadlock, request,
           fmt::format("holds {}, and no work is left that could make it {}{}{}", value,
                       request.polling->takes_more ? "at least " : "", request.value,
                       is_mirrored ? " (each side has its own half of a mirrored buffer)" : ""));
    }
    co_await events_.until(start + request.polling->interval);
  }
}

Task<> Flags::access(const FlagRequest& request, cpu::Core& core, std::uint32_t& value) {
  const std::span word = std::as_writable_bytes(std::span(&value, 1));
  const bool is_write = !request.polling;
  if (!request.by) {
    WordAccess stream(request.at.address, is_write, word);
    co_await core.execute(memory_, stream);
    co_return;
  }
  const DmaRequest transfer{.device = *request.by, .start = request.at, .window = word.size()};
  const std::optional<Place> place = memory_.spaces().find(request.at);
  Task<> work = place && traffic_.must_bounce(transfer)
                    ? access_bounced(*request.by, *place, is_write, word)
                    : access_by_device(*request.by, request.at, is_write, word);
  try {
    co_await work;
  } catch (MachineFault& error) {
    if (error.fault.device.empty()) {
      error.fault.device = hardware_.name_of(request.by);
      memory_.spaces().explain(request.by, error.fault);
    }
    throw;
  }
}

// The driver passes the word on between low memory and the flag, after an interrupt for a write.
Task<> Flags::access_bounced(DeviceId device, Place flag, bool is_write,
                             std::span<std::byte> word) {
  AllocationPtr& low = low_words_[device];
  if (!low) {
    low = memory_.allocate_low("the driver's flag", base_page_size, system_.lowest_frame_limit());
  }
  system_.count_bounced(word.size());
  const Pointer low_word{std::nullopt, low->address};
  co_await access_by_device(device, low_word, is_write, word);
  if (is_write) co_await events_.sleep(settings_.interrupt_time);
  if (flag.allocation->is_freed) co_return;
  if (is_write) {
    memory_.write(*flag.allocation, flag.offset, word);
  } else {
    memory_.read(*flag.allocation, flag.offset, word);
  }
}

Task<> Flags::access_by_device(DeviceId id, Pointer at, bool is_write, std::span<std::byte> word) {
  Device& device = *hardware_.devices[id];
  DmaPort& port = device.flag_port;
  Paging* paging = device.paging();
  PhysicalAddress target;
  TranslationUses::Ticket ticket = 0;
  if (paging != nullptr) {
    target = co_await paging->engine_mmu().translate(
        memory_.tables().of(id), memory_.spaces().address_for(id, at), is_write);
    ticket = paging->engine_mmu().uses().begin();
  } else {
    target = traffic_.locate(id, at).address;
  }
  const pcie::BusStatus status = co_await port.transfer(is_write, target, word);
  if (paging != nullptr) paging->engine_mmu().uses().end(ticket);
  if (status == pcie::BusStatus::done) co_return;
  throw MachineFault(pcie::fault_kind_of(status), "",
                     fmt::format("an access to the flag at {:#x}, but {}", at.address.value,
                                 pcie::reason_for(status)),
                     at.address.value);
}

void Flags::fail(FaultKind kind, const FlagRequest& request, const std::string& reason) const {
  Fault fault{kind, hardware_.name_of(request.by), request.at.address.value,
              fmt::format("the flag at {:#x} {}", request.at.address.value, reason)};
  memory_.spaces().explain(request.at.side, fault);
  throw MachineFault(fault);
}

}  // namespace uvasim::driver
