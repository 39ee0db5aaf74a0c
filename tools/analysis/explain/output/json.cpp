#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "tools/analysis/explain/explanation.hpp"
#include "tools/analysis/report/json_values.hpp"

namespace uvasim::explain {
namespace {

using Json = nlohmann::ordered_json;

Json address_json(std::optional<std::uint64_t> address) {
  return address ? Json(fmt::format("{:#x}", *address)) : Json();
}

}  // namespace

void write_json(std::ostream& out, const Explanation& explanation) {
  Json json{{"status", explanation.fault ? "fault" : "ok"},
            {"address", address_json(explanation.address)},
            {"fields", Json::array()},
            {"views", Json::object()}};
  for (const AddressField& field : explanation.fields) {
    json["fields"].push_back({{"name", field.name},
                              {"low_bit", field.low_bit},
                              {"bits", field.bits},
                              {"value", field.value}});
  }
  for (const Attempt& attempt : explanation.attempts) {
    Json hops = Json::array();
    for (const Hop& hop : attempt.hops) {
      hops.push_back(
          {{"part", hop.part}, {"event", hop.event}, {"time_ns", to_nanoseconds(hop.time)}});
    }
    json[attempt.name] = {{"time_ns", to_nanoseconds(attempt.time())}, {"hops", hops}};
  }
  if (const std::optional<Fault>& fault = explanation.fault) {
    json["fault"] = {{"kind", name_of(fault->kind)},
                     {"device", fault->device},
                     {"step", fault->step},
                     {"message", fault->message}};
  }
  for (const ViewOfByte& view : explanation.views) {
    json["views"][view.device] = {{"pointer", address_json(view.pointer)},
                                  {"bus", address_json(view.on_bus)},
                                  {"physical", address_json(view.physical)},
                                  {"memory", view.memory}};
  }
  report::write_document(out, json);
}

}  // namespace uvasim::explain
