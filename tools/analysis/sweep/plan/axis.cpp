#include "tools/analysis/sweep/plan/axis.hpp"

#include <cmath>

#include "sim/base/settings.hpp"
#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/commas.hpp"

namespace uvasim::sweep {
namespace {

using scenario::Number;
using scenario::Quantity;

/// In the unit of `kind`, as the scenario's reader takes it.
std::string spell(const Number& amount, const Quantity& kind) {
  if (kind.is_time()) {
    const double picoseconds = (amount * Number(1'000'000'000'000)).to_double();
    return format_setting(SettingKind::latency, Latency{picoseconds, false});
  }
  if (kind.is_cycles()) return amount.to_string() + " cycles";
  if (kind.is_frequency())
    return format_setting(SettingKind::frequency, Frequency{amount.to_double()});
  if (kind.is_bandwidth())
    return format_setting(SettingKind::bandwidth, Bandwidth{amount.to_double()});
  const std::optional<scenario::Integer> whole =
      (kind.bytes == 1 ? (amount + Number(1, 2)).floor() : amount).to_integer();
  if (kind.bytes == 1 && whole && *whole >= 0 && amount.to_double() < 0x1p63) {
    return format_setting(SettingKind::size, static_cast<std::uint64_t>(*whole));
  }
  // A kernel's argument is a float only if it has a point.
  return amount.to_string() + (whole && kind.has_point ? ".0" : "");
}

/// "FIRST..LAST", "FIRST..LAST:STEP" or "FIRST..LAST:xFACTOR".
class ValueRange {
 public:
  explicit ValueRange(const Text& text) : text_(text) {
    const std::size_t dots = text.text.find("..");
    const std::size_t colon = text.text.find(':', dots);
    kind_ = text.part(0, dots).quantity();
    first_ = kind_.amount;
    last_ = read_alike(text.part(dots + 2, colon - dots - 2));
    if (colon != std::string::npos) {
      read_step(text.part(colon + 1));
    } else if (!kind_.is_number()) {
      text.fail("a range with a unit needs a step or a factor, as in 1us..5us:1us or 1us..8us:x2");
    }
    if (!std::isfinite(first_.to_double()) || !std::isfinite(last_.to_double())) {
      text.fail("a range needs finite ends");
    }
    if (is_geometric_ && (first_.to_double() <= 0 || last_.to_double() <= 0)) {
      text.fail("a range with a factor needs ends above zero");
    }
  }

  void append_to(std::vector<Text>& values) const {
    const bool is_whole = first_.to_integer() && last_.to_integer() && kind_.is_number() &&
                          !kind_.has_point && is_geometric_;
    std::size_t steps = 0;
    for (Number at = first_; !(falls() ? at < last_ : last_ < at); at = after(at)) {
      if (++steps > most_points || values.size() == most_points) {
        text_.fail("this range has more than {} values", most_points);
      }
      std::string value = spell(is_whole ? (at + Number(1, 2)).floor() : at, kind_);
      if (steps > 1 && value == values.back().text) continue;  // rounded to the same
      values.push_back({std::move(value), text_.where});
    }
  }

 private:
  bool falls() const { return last_ < first_; }

  Number after(const Number& at) const {
    if (is_geometric_) return falls() ? at / step_ : at * step_;
    return falls() ? at - step_ : at + step_;
  }

  Number read_alike(const Text& text) {
    const Quantity other = text.quantity();
    const bool both_numbers = other.is_number() && kind_.is_number();
    if (!both_numbers && other.kind() != kind_.kind()) {
      text.fail("this is {}, but the range starts with {}", other.kind(), kind_.kind());
    }
    kind_.bytes = std::max(kind_.bytes, other.bytes);
    kind_.has_point = kind_.has_point || other.has_point;
    return other.amount;
  }

  void read_step(const Text& text) {
    is_geometric_ = text.text.starts_with('x');
    if (is_geometric_) {
      const Quantity factor = text.part(1).quantity();
      step_ = factor.amount;
      if (factor.is_number() && step_.to_double() > 1) return;
      text.fail("the factor must be a number above 1; a range that falls divides by it");
    }
    step_ = read_alike(text);
    if (step_.to_double() > 0) return;
    text.fail("the step must be above zero; a range that falls subtracts it");
  }

  const Text& text_;
  Quantity kind_;
  Number first_;
  Number last_;
  Number step_{1};
  bool is_geometric_ = false;
};

bool is_range(const std::string& path, const std::string& value) {
  if (path == "workload" || path == "platform" || path == "design") return false;
  return contains(value, "..") && !contains(value, "../");
}

}  // namespace

void Axis::add(const Text& item) {
  if (is_range(path.text, item.text)) return ValueRange(item).append_to(values);
  values.push_back(item);
}

void Axis::add_list(const Text& list) {
  if (auto comma = scenario::find_doubtful_comma(list.text)) list.fail(std::move(comma->message));
  for (const Text& item : list.items()) add(item);
}

Axis read_axis(const Text& text) {
  const Setting setting = split_setting(text, "PATH=VALUES, such as gpu0.link.gen=3,4,5");
  Axis axis{setting.path};
  axis.add_list(setting.value);
  return axis;
}

}  // namespace uvasim::sweep
