#include <fmt/format.h>

#include <cctype>

#include "tools/analysis/explain/explanation.hpp"

namespace uvasim::explain {
namespace {

// What the other columns leave of a terminal.
constexpr std::size_t event_width = 46;

std::string hex_or_dash(std::optional<std::uint64_t> address) {
  return address ? fmt::format("{:#x}", *address) : "-";
}

view::Section fields_section(const Explanation& explanation) {
  view::Section section{fmt::format("The address {:#x}", explanation.address)};
  if (explanation.table.empty()) {
    section.say("No table translates it: the driver hands the device a bus address.");
    return section;
  }
  if (explanation.table_address != explanation.address) {
    section.say(fmt::format("The driver hands the device the bus address {:#x} for it.",
                            explanation.table_address));
  }
  view::Table table{{{fmt::format("field in the table of {}", explanation.table)},
                     {"bits", true},
                     {"binary", true},
                     {"value", true}}};
  for (const AddressField& field : explanation.fields) {
    table.rows.push_back(
        {{field.name, fmt::format("{}-{}", field.low_bit + field.bits - 1, field.low_bit),
          fmt::format("{:0{}b}", field.value, field.bits), std::to_string(field.value)}});
  }
  section.blocks.emplace_back(std::move(table));
  const auto offset = explanation.fields.rbegin();
  if (offset->bits > std::next(offset)->low_bit) {
    section.say(
        "The last two overlap because this page fills several entries, which all say the same.");
  }
  return section;
}

view::Section attempt_section(const Attempt& attempt) {
  std::string title = fmt::format("{}: {}", attempt.name, format_time(attempt.time()));
  title.front() = static_cast<char>(std::toupper(title.front()));
  if (attempt.hops.empty()) return {title, {view::Paragraph{"The access did not start."}}};
  view::Table table{{{"part"}, {"what happens", false, event_width}, {"time", true}}};
  for (const Hop& hop : attempt.hops) {
    table.rows.push_back(
        {{hop.part, hop.event, hop.time > Time::zero() ? format_time(hop.time) : ""}});
  }
  return {title, {std::move(table)}};
}

view::Section views_section(const Explanation& explanation) {
  view::Table table{
      {{"device"}, {"pointer", true}, {"on the bus", true}, {"physical", true}, {"memory"}}};
  for (const ViewOfByte& each : explanation.views) {
    table.rows.push_back({{each.device, hex_or_dash(each.pointer), hex_or_dash(each.on_bus),
                           hex_or_dash(each.physical), each.memory}});
  }
  return {"The byte as each device addresses it afterwards", {std::move(table)}};
}

}  // namespace

view::Page page_of(const Explanation& explanation) {
  view::Page page{explanation.title};
  if (!explanation.attempts.empty()) page.sections.push_back(fields_section(explanation));
  for (const Attempt& attempt : explanation.attempts)
    page.sections.push_back(attempt_section(attempt));
  if (const std::optional<Fault>& fault = explanation.fault) {
    page.sections.push_back({fmt::format("Fault: {}{}{}", name_of(fault->kind),
                                         fault->device.empty() ? "" : " on " + fault->device,
                                         fault->step.empty() ? "" : ", in step " + fault->step),
                             {view::Paragraph{fault->message}}});
  }
  if (!explanation.views.empty()) page.sections.push_back(views_section(explanation));
  return page;
}

}  // namespace uvasim::explain
