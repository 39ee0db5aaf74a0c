#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "models/driver/terms/observer.hpp"
#include "sim/base/result/result.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/counts.hpp"
#include "tools/uvasim/single_run.hpp"

namespace uvasim::cli {
namespace {

const Option at_most_option{"--at-most", "NAME=VALUE",
                            "Exit with 1 if time_ns or a statistic exceeds this; may be repeated"};

struct UpperLimit {
  std::string name;
  double value = 0;
  SourceLocation where;
};

UpperLimit read_upper_limit(const Word& word) {
  const std::size_t sign = word.text.find('=');
  if (sign == std::string::npos) word.fail("expected NAME=VALUE");
  const std::uint64_t value = read_count({word.text.substr(sign + 1), word.where}, 0,
                                         std::numeric_limits<std::uint64_t>::max());
  return {word.text.substr(0, sign), static_cast<double>(value), word.where};
}

std::optional<double> measure_of(const Result& result, const std::string& name) {
  if (name == "time_ns") return to_nanoseconds(result.time);
  const Statistic* statistic = find_named(result.stats, name);
  if (statistic == nullptr) return std::nullopt;
  return std::visit([](auto value) { return static_cast<double>(value); }, statistic->value);
}

/// A limit counts as one more expectation of the run.
class LimitCheck : public driver::Observer {
 public:
  explicit LimitCheck(std::vector<UpperLimit> limits) : limits_(std::move(limits)) {}

  void on_finish(Result& result) override {
    for (const UpperLimit& limit : limits_) {
      const std::optional<double> measured = measure_of(result, limit.name);
      if (!measured || result.status == Status::fault) continue;
      if (*measured <= limit.value) {
        ++result.expectations_held;
        continue;
      }
      result.status = Status::mismatch;
      result.mismatches.push_back({"", fmt::format("{} is {:.0f}, but should be at most {:.0f}",
                                                   limit.name, std::ceil(*measured), limit.value)});
    }
  }

  /// Which statistics there are is not known before the run.
  void refuse_unknown_names(const Result& result) const {
    for (const UpperLimit& limit : limits_) {
      if (measure_of(result, limit.name)) continue;
      std::vector<std::string> names{"time_ns"};
      for (const Statistic& statistic : result.stats) names.push_back(statistic.name);
      throw InputError(limit.where, "this machine has no statistic '{}'{}", limit.name,
                       did_you_mean(limit.name, names));
    }
  }

 private:
  std::vector<UpperLimit> limits_;
};

AddOn make_limit_check(const Arguments& arguments) {
  std::vector<UpperLimit> limits;
  for (const Word& word : arguments.all(at_most_option)) {
    limits.push_back(read_upper_limit(word));
    if (arguments.has(functional_option) && limits.back().name.ends_with("_ns")) {
      word.fail("a functional run takes no time, so this would always hold");
    }
  }
  if (limits.empty()) return {};
  const auto checker = std::make_shared<LimitCheck>(std::move(limits));
  return {checker, {}, std::bind_front(&LimitCheck::refuse_unknown_names, checker)};
}

const AddOnRegistration at_most_registration({at_most_option}, make_limit_check);

}  // namespace
}  // namespace uvasim::cli
