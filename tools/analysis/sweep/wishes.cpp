#include "tools/analysis/sweep/wishes.hpp"

#include <algorithm>
#include <cmath>

#include "sim/base/text.hpp"
#include "tools/analysis/sweep/formula.hpp"

namespace uvasim::sweep {
namespace {

/// Two formulas and a comparison, or an axis of words and one of those.
class Condition {
 public:
  Condition(const Text& text, const Table& table) {
    const std::size_t at = text.text.find_first_of("<>=!");
    if (at == std::string::npos)
      text.fail("expected a comparison, such as 'time_ns <= 1.05 * best(time_ns)'");
    sign_ = text.text.substr(at, text.text.find_first_not_of("<>=!", at) - at);
    if (sign_ == "=") sign_ = "==";
    if (!is_among(sign_, std::array{"<", "<=", ">", ">=", "==", "!="}))
      text.fail("'{}' is none of <, <=, >, >=, == and !=", sign_);
    const Text left = text.part(0, at);
    const Text right =
        text.part(std::min(text.text.find_first_not_of("<>=!", at), text.text.size()));
    if (left.text.empty() || right.text.empty())
      text.fail("a comparison needs something on each side");
    if (left.text == "status") left.fail("only points that ended ok are chosen, so leave this out");
    const auto axis = std::ranges::find(table.axes, left.text, &Table::Axis::path);
    const auto place = static_cast<std::size_t>(axis - table.axes.begin());
    const bool is_word =
        !table.rows.empty() && axis != table.axes.end() && !table.rows[0].values[place].number;
    if (is_word && (sign_ == "==" || sign_ == "!=")) {
      word_ = {place, right.text};
    } else {
      sides.emplace_back(left, table);
      sides.emplace_back(right, table);
    }
  }

  bool holds_at(const Table::Row& row) const {
    if (word_) return (row.values[word_->first].label == word_->second) == (sign_ == "==");
    const std::partial_ordering order = sides[0].at(row) <=> sides[1].at(row);
    if (order == std::partial_ordering::unordered) return false;
    if (sign_ == "!=") return std::is_neq(order);
    return contains(sign_, std::is_lt(order) ? "<" : std::is_gt(order) ? ">" : "=");
  }

  std::vector<Formula> sides;

 private:
  std::string sign_;
  std::optional<std::pair<std::size_t, std::string>> word_;
};

void for_each_formula(const Wishes& wishes, const Table& table, void (Formula::*action)() const) {
  for (const Text& text : wishes.objectives) (Formula(text, table).*action)();
  for (const Text& text : wishes.conditions) {
    const Condition condition(text, table);
    for (const Formula& side : condition.sides) (side.*action)();
  }
}

// In this order, no point is beaten by a later one.
void mark_front(std::vector<Table::Row*> feasible) {
  std::ranges::sort(feasible, {}, &Table::Row::costs);
  std::vector<const Table::Row*> front;
  for (Table::Row* row : feasible) {
    row->is_optimal = std::ranges::none_of(front, [row](const Table::Row* other) {
      return other->costs != row->costs &&
             std::ranges::equal(other->costs, row->costs, std::less_equal<>());
    });
    if (row->is_optimal && (front.empty() || front.back()->costs != row->costs))
      front.push_back(row);
  }
}

}  // namespace

void Wishes::check() const {
  for (const Text& text : objectives) {
    if (text.text.find_first_of("<>=") != std::string::npos)
      text.fail("this is a condition; give it to --require");
  }
  for_each_formula(*this, {}, &Formula::check);
}

void Wishes::judge(Table& table) const {
  std::vector<Formula> costs;
  std::vector<Condition> tests;
  for (const Text& text : objectives) {
    table.objectives.push_back(text.text);
    costs.emplace_back(text, table);
  }
  for (const Text& text : conditions) {
    table.conditions.push_back(text.text);
    tests.emplace_back(text, table);
  }
  if (!table.has_wishes()) return;
  std::vector<Table::Row*> feasible;
  for (Table::Row& row : table.rows) {
    for (const Formula& cost : costs) row.costs.push_back(row.is_conclusive() ? cost.at(row) : NAN);
    row.is_feasible =
        row.is_conclusive() &&
        std::ranges::none_of(row.costs, [](double cost) { return std::isnan(cost); }) &&
        std::ranges::all_of(tests, [&](const Condition& test) { return test.holds_at(row); });
    if (row.is_feasible) feasible.push_back(&row);
  }
  mark_front(std::move(feasible));
}

void Wishes::require_columns(const Table& table) const {
  if (std::ranges::any_of(table.rows, &Table::Row::is_conclusive))
    for_each_formula(*this, table, &Formula::require_columns);
}

}  // namespace uvasim::sweep
