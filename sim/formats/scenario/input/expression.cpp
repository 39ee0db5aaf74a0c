#include "sim/formats/scenario/input/expression.hpp"

#include <fmt/format.h>

#include <limits>

#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/commas.hpp"
#include "sim/formats/scenario/input/literal.hpp"
#include "sim/formats/scenario/input/names.hpp"

namespace uvasim::scenario {
namespace {

constexpr int deepest_expression = 64;

bool is_function(std::string_view name) {
  return name == "ceil" || name == "floor" || name == "min" || name == "max";
}

std::optional<Quantity> find_constant(std::string_view name) {
  using Limits = std::numeric_limits<double>;
  const std::string lower = lower_case(name);
  if (lower != "inf" && lower != "nan") return std::nullopt;
  const double value = lower == "inf" ? Limits::infinity() : Limits::quiet_NaN();
  return Quantity{.amount = Number::inexact(value), .has_point = true};
}

/// `left` times `right`, or divided by it for a `power` of -1.
Quantity multiply(Quantity left, const Quantity& right, int power) {
  left.amount = power > 0 ? left.amount * right.amount : left.amount / right.amount;
  left.bytes += power * right.bytes;
  left.seconds += power * right.seconds;
  left.cycles += power * right.cycles;
  left.has_point = left.has_point || right.has_point;
  left.is_rough =
      power > 0 && (left.is_rough || right.is_rough || (left.has_point && left.bytes == 1));
  return left;
}

/// Evaluates as it parses, by recursive descent.
class ExpressionReader {
 public:
  ExpressionReader(const Yaml& scalar, const Params& params, std::size_t start)
      : scalar_(&scalar), params_(&params), text_(scalar.text()), at_(start) {}

  Quantity read() {
    const Quantity value = sum();
    if (peek() != '\0') unexpected("an operator");
    return value;
  }

 private:
  Quantity sum() {
    Quantity value = product();
    while (peek() == '+' || peek() == '-') {
      const std::size_t sign = at_++;
      const Quantity term = product();
      const Number total =
          text_[sign] == '+' ? value.amount + term.amount : value.amount - term.amount;
      value = in_common_unit(total, value, term, sign);
    }
    return value;
  }

  Quantity product() {
    Quantity value = signed_factor();
    while (peek() == '*' || peek() == '/' || peek() == '%') {
      const std::size_t sign = at_++;
      const Quantity factor = signed_factor();
      if (text_[sign] != '*' && factor.amount.is_zero()) fail(sign, "division by zero");
      value = text_[sign] == '%' ? in_common_unit(value.amount % factor.amount, value, factor, sign)
                                 : multiply(value, factor, text_[sign] == '*' ? 1 : -1);
      constexpr int largest_power = 64;
      if (std::abs(value.bytes) + std::abs(value.seconds) + std::abs(value.cycles) >
          largest_power) {
        fail(sign, "too many units are multiplied together");
      }
    }
    return value;
  }

  Quantity signed_factor() {
    bool negative = false;
    for (; peek() == '+' || peek() == '-'; ++at_) negative = negative != (text_[at_] == '-');
    Quantity value = with_unit(operand());
    // Only a float has a negative zero.
    if (negative && (value.has_point || !value.amount.is_zero())) value.amount = -value.amount;
    return value;
  }

  Quantity operand() {
    if (accept('(')) {
      const Quantity value = nested_sum();
      expect(')');
      return value;
    }
    if (peek() == '.' && find_constant(leading_name(text_.substr(at_ + 1)))) ++at_;  // YAML's .inf
    if (is_digit(peek()) || (peek() == '.' && is_digit(byte_at(at_ + 1))))
      return read_literal(*scalar_, at_);

    const std::size_t start = at_;
    const std::string_view name = leading_name(text_.substr(at_));
    if (name.empty()) unexpected("a number");
    at_ += name.size();
    if (accept('(')) return call(name, start);
    if (const Quantity* param = params_->find(name)) return *param;
    if (const auto constant = find_constant(name)) return *constant;
    fail(start, fmt::format("expected a number, and there is no param '{}'{}", name,
                            did_you_mean(name, params_->names())));
  }

  Quantity nested_sum() {
    if (++depth_ > deepest_expression) {
      fail(at_, fmt::format("parentheses are nested more than {} deep", deepest_expression));
    }
    const Quantity value = sum();
    --depth_;
    return value;
  }

  Quantity call(std::string_view name, std::size_t start) {
    if (!is_function(name)) {
      const std::vector<std::string> functions{"ceil", "floor", "min", "max"};
      fail(start, fmt::format("unknown function '{}'{}", name, suggest_one_of(name, functions)));
    }
    const std::size_t first_argument = at_;
    Quantity value = nested_sum();
    if (name == "ceil" || name == "floor") {
      if (!value.is_number() && !value.is_cycles()) {
        fail(start, fmt::format("{} needs a plain number, not {}", name, value.kind()));
      }
      value.amount = name == "ceil" ? value.amount.ceil() : value.amount.floor();
      value.has_point = value.is_rough = false;
    } else {
      while (accept(',')) {
        const Quantity next = nested_sum();
        const bool wins = name == "min" ? next.amount < value.amount : value.amount < next.amount;
        value = in_common_unit(wins ? next.amount : value.amount, value, next, start);
      }
      const auto comma = find_doubtful_comma(text_.substr(first_argument, at_ - first_argument));
      if (comma) fail(start, comma->message);
    }
    expect(')');
    return value;
  }

  Quantity with_unit(const Quantity& value) {
    const auto is_in_unit = [](char byte) {
      return is_letter(byte) || static_cast<unsigned char>(byte) >= 0x80;
    };
    if (!is_in_unit(peek())) return value;
    const std::size_t start = at_;
    while (is_in_unit(byte_at(at_))) ++at_;
    if (byte_at(at_) == '/' && lower_case(leading_name(text_.substr(at_ + 1))) == "s") at_ += 2;

    const std::string_view name = text_.substr(start, at_ - start);
    const std::optional<Quantity> unit = find_unit(name);
    if (!unit && may_be_bits_or_bytes(name)) {
      fail(start, fmt::format("'{}' could be bits or bytes; letter case tells them apart, as in "
                              "Gb/s and GB/s",
                              name));
    }
    if (!unit) {
      fail(start, fmt::format("unknown unit '{}'; units are written as in 4 KiB, 10 ns, 33 cycles, "
                              "2 GHz and 25 GB/s",
                              name));
    }
    Quantity scaled = multiply(value, *unit, 1);
    scaled.is_rough = scaled.is_number() && (scaled.is_rough || value.has_point);
    scaled.has_point = false;  // 1.5 KiB is a whole number
    return scaled;
  }

  /// `amount` in the unit that `a` and `b` must share. A plain zero goes with any unit.
  Quantity in_common_unit(const Number& amount, const Quantity& a, const Quantity& b,
                          std::size_t where) const {
    const auto is_plain_zero = [](const Quantity& q) {
      return q.is_number() && q.amount.is_zero();
    };
    if (a.kind() != b.kind() && !(a.is_number() && b.is_number()) && !is_plain_zero(a) &&
        !is_plain_zero(b)) {
      fail(where, fmt::format("cannot combine {} with {}", a.kind(), b.kind()));
    }
    Quantity result = a.is_number() && (!b.is_number() || a.bytes == 0) ? b : a;
    result.amount = amount;
    result.has_point = a.has_point || b.has_point;
    result.is_rough = a.is_rough || b.is_rough;
    return result;
  }

  char byte_at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }

  /// Skips spaces, and returns the byte after them.
  char peek() {
    while (byte_at(at_) == ' ' || byte_at(at_) == '\t' || byte_at(at_) == '\n') ++at_;
    return byte_at(at_);
  }

  bool accept(char wanted) {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  void expect(char wanted) {
    if (!accept(wanted)) unexpected(fmt::format("'{}'", wanted));
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    if (at_ >= text_.size()) fail(at_, fmt::format("expected {} after '{:.60}'", wanted, text_));
    const std::string_view rest = text_.substr(at_);
    const bool parts_digits =
        is_digit(rest.front()) || (rest.find_first_of(",.'") == 0 && is_digit(byte_at(at_ + 1)));
    fail(at_, fmt::format("expected {}, but found '{:.20}'{}", wanted, rest,
                          parts_digits ? number_advice : ""));
  }

  [[noreturn]] void fail(std::size_t offset, std::string message) const {
    scalar_->fail_at(offset, std::move(message));
  }

  const Yaml* scalar_;
  const Params* params_;
  std::string_view text_;
  std::size_t at_;
  int depth_ = 0;
};

}  // namespace

Quantity evaluate(const Yaml& scalar, const Params& params, std::size_t start) {
  return ExpressionReader(scalar, params, start).read();
}

bool is_builtin_name(std::string_view name) { return is_function(name) || find_constant(name); }

}  // namespace uvasim::scenario
