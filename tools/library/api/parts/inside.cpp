#include "tools/library/api/parts/inside.hpp"

#include "sim/base/diagnostics.hpp"
#include "sim/formats/scenario/machine/assignments.hpp"

namespace uvasim::api {
namespace {

constexpr std::uint32_t most_transactions = 1024;

}  // namespace

Gate::Gate(const char* name, const Context& part, const Terms& terms, BusTarget& onward)
    : entrance(
          name, part.events(), most_transactions,
          {.transfer = std::bind_front(&Gate::transfer, this),
           .on_violation =
               [part](std::string_view rule) {
                 part.events().fail(std::make_exception_ptr(uvasim::InputError(
                     {}, "a call to {} broke TLM-2.0's base protocol: {}", part.name(), rule)));
               },
           .has_room = [this] { return requester_.is_idle(); },
           .identify = std::bind_front(&Gate::identify, this)}),
      events_(part.events()),
      terms_(terms),
      requester_("requests", events_) {
  entrance.in.on_debug = std::bind_front(&Gate::debug, this);
  requester_.on_idle = [this] { events_.soon([this] { entrance.admit(); }); };
  requester_.out.bind(onward);
}

RequesterId Gate::identify(const Payload& payload) const {
  if (const auto* tag = payload.get_extension<DeviceTag>()) return tag->device;
  const auto* sideband = payload.get_extension<Sideband>();
  return sideband != nullptr ? sideband->requester : terms_.device;
}

Task<tlm::tlm_response_status> Gate::transfer(external::Entrance::Transfer request) {
  if (request.requester >= terms_.devices) co_return tlm::TLM_GENERIC_ERROR_RESPONSE;
  co_await events_.sleep(terms_.latency);
  const std::uint64_t packet = request.is_write ? terms_.write_bytes : terms_.read_bytes;
  pcie::BusStatus status = pcie::BusStatus::done;
  std::vector<Task<>> packets;
  for (const external::Entrance::Run& run : request.runs) {
    for (std::uint64_t done = 0, bytes = 0; done < run.data.size(); done += bytes) {
      bytes = std::min(run.data.size() - done, packet - (run.address.value + done) % packet);
      packets.push_back(send({.is_write = request.is_write,
                              .address = run.address + done,
                              .data = run.data.subspan(done, bytes),
                              .requester = request.requester},
                             status));
    }
  }
  Task<> together = when_all(std::move(packets));
  co_await together;
  if (!request.is_write) co_await events_.sleep(terms_.latency);
  if (status == pcie::BusStatus::done) co_return tlm::TLM_OK_RESPONSE;
  co_return status == pcie::BusStatus::refused_by_iommu ? tlm::TLM_GENERIC_ERROR_RESPONSE
                                                        : tlm::TLM_ADDRESS_ERROR_RESPONSE;
}

Task<> Gate::send(pcie::BusRequest request, pcie::BusStatus& worst) {
  pcie::BusStatus status = pcie::BusStatus::nothing_there;
  if (terms_.serves(request.address))
    status = co_await answer<pcie::BusStatus>([&](auto done) { requester_.submit(request, done); });
  worst = std::max(worst, status);
}

// With a payload of our own, since hops would leave their extension on the caller's.
unsigned Gate::debug(Payload& payload) {
  Payload own;
  const RequesterId device = sideband_of(own).requester = identify(payload);
  if (device >= terms_.devices || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return 0;
  const std::span data = data_of(payload);
  unsigned done = 0;
  for (unsigned moved = 1; moved > 0 && done < data.size(); done += moved) {
    aim(own, payload.is_write(), {payload.get_address() + done}, data.subspan(done));
    moved = terms_.serves({own.get_address()}) ? requester_.out.socket->transport_dbg(own) : 0;
  }
  return done;
}

Part::Inside::Inside(const Part& part)
    : environment{events, {.fidelity = Fidelity::exact}}, context(environment, part.basename()) {
  events.be_guest();
}

GivenSettings read_given(const std::string& part, const Settings& settings, SettingsSchema schema,
                         std::initializer_list<std::string_view> left_out) {
  for (const std::string_view start : left_out)
    std::erase_if(schema, [start](const SettingInfo& setting) {
      return (setting.path + ".").starts_with(std::string(start) + ".");
    });
  GivenSettings given{part};
  scenario::Documents documents;
  for (const auto& [key, text] : settings) {
    const SettingInfo* setting = find_setting(schema, key);
    if (setting == nullptr) {
      std::vector<std::string> keys;
      for (const SettingInfo& each : schema) keys.push_back(each.path);
      throw uvasim::InputError({}, "{} has no setting '{}'{}", part, key, did_you_mean(key, keys));
    }
    const std::string path = part + "." + key;
    const scenario::Yaml& value = documents.argument(path, text).scalar();
    given.values[key] = {scenario::read_setting_value(value, *setting, path, {}), value.where(),
                         static_cast<std::uint32_t>(given.values.size() + 1)};
  }
  return given;
}

BusTarget& Part::Inside::dead_end() {
  const std::size_t index = dead_ends_.size();
  return dead_ends_.emplace_back("dead_end", events, [this, index](Payload& payload) {
    BusTarget& end = dead_ends_[index];
    end.accept();
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    events.soon([&end, &payload] { end.respond(payload); });
  });
}

void Part::Inside::close_unbound() {
  for (Gate& gate : gates_) {
    if (gate.entrance.in.socket.get_base_port().bind_count() == 0)
      idle_sources_.emplace_back("idle", events).bind(gate.entrance.in);
  }
  for (BusInitiator* out : exits_) {
    if (out->socket.bind_count() == 0) out->bind(dead_end());
  }
}

Part::Part(const sc_core::sc_module_name& name,
           const std::function<std::unique_ptr<Inside>(Part&)>& make)
    : sc_module(name), inside_(make(*this)) {}

Part::~Part() = default;

void Part::before_end_of_elaboration() { inside_->close_unbound(); }

std::map<std::string, double> Part::statistics() const {
  std::map<std::string, double> all;
  for (const Statistic& statistic : inside_->environment.statistics.snapshot()) {
    all[statistic.name.substr(inside_->context.name().size() + 1)] =
        std::visit([](auto value) { return static_cast<double>(value); }, statistic.value);
  }
  return all;
}

}  // namespace uvasim::api
