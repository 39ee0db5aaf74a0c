#include "uvasim/result.hpp"

#include <fmt/format.h>

#include <sstream>
#include <stdexcept>
#include <utility>

#include "sim/base/lookup.hpp"
#include "tools/analysis/report/json.hpp"
#include "tools/analysis/report/summary.hpp"

namespace uvasim::api {

Result::Result(std::shared_ptr<const uvasim::Result> whole)
    : status(whole->status == uvasim::Status::ok         ? Status::ok
             : whole->status == uvasim::Status::mismatch ? Status::mismatch
                                                         : Status::fault),
      time_ns(to_nanoseconds(whole->time)),
      whole_(std::move(whole)) {
  for (const StepResult& each : whole_->steps) {
    steps.push_back({each.name, each.index, each.op, to_nanoseconds(each.start),
                     to_nanoseconds(each.end), to_nanoseconds(each.end - each.start), each.bytes,
                     each.detail, each.value});
  }
  for (const uvasim::Fault& each : whole_->faults) {
    faults.push_back(
        {std::string(name_of(each.kind)), each.device, each.address, each.step, each.message});
  }
  for (const Statistic& each : whole_->stats) {
    stats[each.name] =
        std::visit([](auto value) { return static_cast<double>(value); }, each.value);
  }
}

const uvasim::Result& Result::whole() const {
  static const uvasim::Result empty;
  return whole_ ? *whole_ : empty;
}

const Step& Result::step(const std::string& name, std::uint64_t index) const {
  for (const Step& each : steps) {
    if (each.name == name && each.index == index) return each;
  }
  throw std::out_of_range(fmt::format("the result has no step '{}' of index {}", name, index));
}

const std::vector<std::byte>& Result::bytes_of(const std::string& buffer) const {
  if (const auto* bytes = find_in(contents, buffer)) return *bytes;
  throw std::out_of_range(
      fmt::format("'{}' was not kept by the workload, or was not allocated at its end", buffer));
}

std::string Result::json() const {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  report::write_json(text, whole());
  return text.str();
}

std::string Result::summary() const { return report::format_summary(whole()); }

std::string Result::problems() const { return report::format_problems(whole()); }

}  // namespace uvasim::api
